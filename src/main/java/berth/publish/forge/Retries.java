package berth.publish.forge;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The patience for one request: a few tries, and a bounded time asleep. */
final class Retries {
  private static final int MOST_RETRIES = 3;
  private static final Duration MOST_SLEEP = Duration.ofMinutes(3);

  private final Consumer<Duration> sleep;
  private int retries;
  private Duration slept = Duration.ZERO;

  Retries(Consumer<Duration> sleep) {
    this.sleep = sleep;
  }

  /** Whether to send the request again, the pause being over. */
  boolean waitedAfter(ForgeReply reply) {
    Optional<Duration> asked = reply.rateLimit();
    if (asked.isEmpty()) {
      return reply.isOutage() && waitedAfterOutage();
    }
    if (!waited(asked.get())) {
      throw new Failure(
          Code.FORGE_RATE_LIMITED,
          "the forge's rate limit holds for another "
              + Words.count(asked.get().toSeconds(), "second"),
          "Run again after that, or give berth a token that other jobs do not use.");
    }
    return true;
  }

  boolean waitedAfterOutage() {
    return waited(Duration.ofSeconds(1L << retries));
  }

  private boolean waited(Duration pause) {
    if (retries == MOST_RETRIES || pause.compareTo(MOST_SLEEP.minus(slept)) > 0) {
      return false;
    }
    retries++;
    slept = slept.plus(pause);
    sleep.accept(pause);
    return true;
  }

  static void sleep(Duration pause) {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      // The next request sees the flag and gives up.
      Thread.currentThread().interrupt();
    }
  }
}
