package berth.publish.forge;

import static berth.publish.forge.ForgeTest.failure;
import static berth.publish.forge.MockForge.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.publish.forge.MockForge.Answer;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that redirect, fail or are no forge at all. */
class ApiTest {
  private static final Proposal PROPOSAL = new Proposal("berth", "main", "Title", "Body");

  @AutoClose private final MockGitHub forge = new MockGitHub();

  @Test
  void followsARenamedRepository() {
    forge.scripted.add(new Answer(301, "{}", Map.of("Location", MockGitHub.PULLS)));
    forge.add("berth", "main", false);
    assertThat(forge.client().closeIfOpen("berth", "main")).isPresent();
  }

  @Test
  void followsNoRedirectToAnotherOrigin() {
    try (MockForge elsewhere = new MockGitHub()) {
      forge.scripted.add(
          new Answer(307, "{}", Map.of("Location", elsewhere.origin() + MockGitHub.PULLS)));
      assertThat(fault().message()).contains("redirects to " + elsewhere.origin());
      assertThat(elsewhere.requests).isEmpty();
    }
  }

  @Test
  void endsALoopOfRedirects() {
    always(new Answer(302, "{}", Map.of("Location", "/again")));
    assertThat(fault().message()).endsWith("keeps redirecting");
  }

  @Test
  void keepsAnEchoedTokenAndEscapesOutOfMessages() {
    forge.scripted.add(Answer.error(400, "\u001b[2J" + "x".repeat(380) + TOKEN + " " + TOKEN));
    assertThat(fault().toString()).contains("***").doesNotContain("token-", "\u001b");
  }

  @Test
  void triesAnOutageFourTimes() {
    always(new Answer(503, "Down"));
    assertThat(fault().message()).contains("HTTP 503");
    assertThat(forge.pauses).extracting(Duration::toSeconds).containsExactly(1L, 2L, 4L);
  }

  @Test
  void reportsAServerThatHasStopped() {
    forge.close();
    assertThat(fault().message()).startsWith("no answer came from " + forge.origin());
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>Sign in</html>", "{}", "null", "[{", " "})
  void opensNothingWhenTheListIsNoList(String body) {
    forge.scripted.add(new Answer(200, body));
    assertThat(fault().message()).endsWith("does not answer as a forge's API does");
    assertThat(forge.pulls).isEmpty();
  }

  @Test
  void refusesAPullRequestWithoutANumber() {
    forge.afterCreating = answer -> new Answer(201, "{}");
    assertThat(fault().code()).isEqualTo(Code.FORGE_FAILED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          X-RateLimit-Reset | 1000000042                    | 42
          X-RateLimit-Reset | 999999000                     | 1
          Retry-After       | Sun, 09 Sep 2001 01:46:50 GMT | 10
          Retry-After       | soon                          | 60
          Retry-After       | -5                            | 60
          """)
  void readsWaitsByTheServersClock(String header, String value, long seconds) {
    Map<String, List<String>> headers =
        Map.of(
            "Date",
            List.of("Sun, 09 Sep 2001 01:46:40 GMT"),
            "X-RateLimit-Remaining",
            List.of("0"),
            header,
            List.of(value));
    assertThat(RateLimit.of(429, HttpHeaders.of(headers, (name, text) -> true), ""))
        .contains(Duration.ofSeconds(seconds));
  }

  private void always(Answer answer) {
    IntStream.range(0, 20).forEach(i -> forge.scripted.add(answer));
  }

  private Diagnostic fault() {
    return failure(() -> forge.client().openOrUpdate(PROPOSAL));
  }

  @Test
  void givesUpOnASilentServerOnceTheTimeoutIsOver() {
    CompletableFuture<Void> over = new CompletableFuture<>();
    forge.timeout = Duration.ofSeconds(1);
    forge.beforeCreating = over::join;
    try {
      assertThatThrownBy(() -> forge.client().openOrUpdate(PROPOSAL))
          .hasMessageEndingWith("gave no answer in 1 second");
    } finally {
      over.complete(null);
    }
    assertThat(forge.pauses).isEmpty();
  }
}
