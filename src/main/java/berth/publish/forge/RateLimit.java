package berth.publish.forge;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;

/** Reads how long a forge wants a client to wait. */
final class RateLimit {
  // GitHub's advice for a limit that names no time.
  private static final long USUAL_SECONDS = 60;

  private RateLimit() {}

  /** Empty when the answer is not about a rate limit. */
  static Optional<Duration> of(int status, HttpHeaders headers, String body) {
    boolean spent = number(headers, "X-RateLimit-Remaining").equals(Optional.of(0L));
    // GitHub also says it with 403, and a secondary limit may show in the message alone.
    boolean limited =
        status == 429
            || (status == 403
                && (spent
                    || headers.firstValue("Retry-After").isPresent()
                    || body.toLowerCase(Locale.ROOT).contains("rate limit")));
    if (!limited) {
      return Optional.empty();
    }
    Optional<Long> end =
        time(headers, "Retry-After")
            .or(() -> number(headers, spent ? "X-RateLimit-Reset" : "RateLimit-Reset"));
    // By the server's clock, from which this machine's may differ.
    Optional<Long> untilEnd = time(headers, "Date").flatMap(now -> end.map(then -> then - now));
    long seconds = number(headers, "Retry-After").or(() -> untilEnd).orElse(USUAL_SECONDS);
    return Optional.of(Duration.ofSeconds(Math.max(1, seconds)));
  }

  private static Optional<Long> number(HttpHeaders headers, String name) {
    return headers.firstValue(name).filter(text -> text.matches("\\d{1,18}")).map(Long::valueOf);
  }

  private static Optional<Long> time(HttpHeaders headers, String name) {
    try {
      return headers
          .firstValue(name)
          .map(text -> ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME))
          .map(ZonedDateTime::toEpochSecond);
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
