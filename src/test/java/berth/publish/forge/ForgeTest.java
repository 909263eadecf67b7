package berth.publish.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.publish.forge.MockForge.Answer;
import berth.publish.forge.MockForge.Pull;
import berth.publish.forge.MockForge.Received;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class ForgeTest {
  // With characters that mean something in a query.
  private static final String HEAD = "berth/a+b&c";
  private static final String BASE = "release/1+2#3";
  private static final Proposal FIRST =
      new Proposal(HEAD, BASE, "Update overlays", "| caf\u00e9 | \"x\" |");
  private static final Proposal SECOND = new Proposal(HEAD, BASE, "Update two regions", "More");

  static Diagnostic failure(Runnable action) {
    return catchThrowableOfType(Failure.class, action::run).diagnostics().get(0);
  }

  abstract static class AnyForge<F extends MockForge> {
    @AutoClose final F forge;

    AnyForge(F forge) {
      this.forge = forge;
    }

    @Test
    void opensOnceAndThenUpdates() {
      PullRequest opened = forge.client().openOrUpdate(FIRST);
      assertThat(opened.created()).isTrue();
      assertThat(opened.url().toString()).startsWith(forge.origin() + "/acme/").endsWith("/1");
      assertThat(forge.pulls.get(0).body).isEqualTo(FIRST.markdownBody());

      assertThat(forge.client().openOrUpdate(SECOND))
          .isEqualTo(new PullRequest(1, opened.url(), false));
      assertThat(forge.pulls)
          .extracting(p -> p.title + ": " + p.body)
          .containsExactly("Update two regions: More");
    }

    @Test
    void writesNothingWhenTheTextIsTheSame() {
      forge.client().openOrUpdate(FIRST);
      forge.requests.clear();
      forge.client().openOrUpdate(FIRST);
      assertThat(forge.requests).extracting(Received::method).containsExactly("GET");
    }

    @Test
    void leavesForksOtherBranchesAndClosedOnesAlone() {
      List<Pull> others =
          List.of(
              forge.add(HEAD, BASE, true),
              forge.add(HEAD, BASE, true),
              forge.add(HEAD, "other", false),
              forge.add("other", BASE, false));
      forge.add(HEAD, BASE, false).open = false;

      assertThat(forge.client().closeIfOpen(HEAD, BASE)).isEmpty();
      assertThat(forge.client().openOrUpdate(FIRST).number()).isEqualTo(6);
      assertThat(forge.client().closeIfOpen(HEAD, BASE)).map(PullRequest::number).contains(6L);
      assertThat(forge.pulls.get(5).open).isFalse();
      assertThat(others).allMatch(pull -> pull.open && pull.title.equals("Theirs"));
    }

    @Test
    void findsItsOwnOnALaterPageWithoutFollowingLinksElsewhere() {
      IntStream.range(0, 250).forEach(i -> forge.add(HEAD, BASE, true));
      forge.add(HEAD, BASE, false);
      try (MockForge elsewhere = new MockGitHub()) {
        forge.linkOrigin = elsewhere.origin();
        assertThat(forge.client().openOrUpdate(FIRST).number()).isEqualTo(251);
        assertThat(elsewhere.requests).isEmpty();
      }
    }

    @Test
    void updatesTheOneThatAnotherRunOpenedMeanwhile() {
      forge.beforeCreating = () -> forge.add(HEAD, BASE, false);
      assertThat(forge.client().openOrUpdate(FIRST).created()).isFalse();
      assertThat(forge.pulls).extracting(pull -> pull.title).containsExactly(FIRST.title());
    }

    @Test
    void keepsTheOldestWhenTheForgeTookTwo() {
      forge.afterCreating =
          answer -> {
            forge.add(HEAD, BASE, false);
            return answer;
          };
      assertThat(forge.client().openOrUpdate(FIRST).number()).isEqualTo(1);
      assertThat(forge.pulls).extracting(pull -> pull.open).containsExactly(true, false);
    }

    @Test
    void opensNoSecondWhenTheAnswerIsLost() {
      forge.afterCreating = answer -> new Answer(502, "<html>Bad gateway</html>");
      assertThat(forge.client().openOrUpdate(FIRST).number()).isEqualTo(1);
      assertThat(forge.pulls).hasSize(1);
    }

    @Test
    void keepsAReviewersDraftMark() {
      forge.add(HEAD, BASE, false).title = "Draft: Update overlays";
      forge.client().openOrUpdate(SECOND);
      assertThat(forge.pulls.get(0).title).isEqualTo("Draft: Update two regions");
    }

    @Test
    void cutsLongTextBetweenCharactersAndSaysSo() {
      String ship = "\ud83d\udea2";
      forge.client().openOrUpdate(new Proposal(HEAD, BASE, ship.repeat(300), ship.repeat(600_000)));
      assertThat(forge.pulls.get(0).title).endsWith(ship + "...");
      assertThat(forge.pulls.get(0).body).contains(ship + "\n\n(Cut short.");
    }

    @Test
    void saysWhyTheForgeRefused() {
      Diagnostic fault =
          failure(() -> forge.client().openOrUpdate(new Proposal("main", "main", "t", "b")));
      assertThat(fault.message()).startsWith("could not open a pull request").contains("422");
      assertThat(fault.notes().get(0).text())
          .containsAnyOf("No commits between", "same project/branch");
    }

    @Test
    void reportsAWrongTokenAtOnce() {
      assertThat(failure(() -> forge.client("wrong").openOrUpdate(FIRST)).code())
          .isEqualTo(Code.FORGE_DENIED);
      assertThat(forge.requests).hasSize(1);
    }

    @Test
    void takesATokenThatEndsInALineBreak() {
      assertThat(forge.client(MockForge.TOKEN + "\n").openOrUpdate(FIRST).created()).isTrue();
    }
  }

  @Nested
  class OnGitHub extends AnyForge<MockGitHub> {
    OnGitHub() {
      super(new MockGitHub());
    }

    @Test
    void waitsOutSecondaryLimits() {
      forge.scripted.add(new Answer(403, "{}", Map.of("Retry-After", "7")));
      forge.scripted.add(Answer.error(403, "You have exceeded a secondary rate limit."));
      assertThat(forge.client().openOrUpdate(FIRST).created()).isTrue();
      assertThat(forge.pauses).containsExactly(Duration.ofSeconds(7), Duration.ofSeconds(60));
    }

    @Test
    void doesNotWaitForADistantReset() {
      String reset = "" + Instant.now().plusSeconds(3600).getEpochSecond();
      forge.scripted.add(
          new Answer(403, "{}", Map.of("X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset)));
      assertThat(failure(() -> forge.client().openOrUpdate(FIRST)).code())
          .isEqualTo(Code.FORGE_RATE_LIMITED);
      assertThat(forge.pauses).isEmpty();
    }

    @Test
    void tellsMissingRightsFromARateLimit() {
      forge.scripted.add(
          new Answer(
              403,
              Map.of("message", "Resource not accessible by integration"),
              Map.of("X-RateLimit-Remaining", "4999")));
      assertThat(failure(() -> forge.client().openOrUpdate(FIRST)).remedy())
          .contains("Pull requests: write");
      assertThat(forge.pauses).isEmpty();
    }
  }

  @Nested
  class OnGitLab extends AnyForge<MockGitLab> {
    OnGitLab() {
      super(new MockGitLab());
    }

    @Test
    void quickActionsStayText() {
      for (String body : List.of("/merge\n", "a/b\r\n/close\n\r/approve\n```\n/merge")) {
        forge.client().openOrUpdate(new Proposal(HEAD, BASE, "Title", body));
      }
      assertThat(forge.quickActions).isEmpty();
      assertThat(forge.pulls.get(0).body).isEqualTo("a/b\n\\/close\n\\/approve\n```\n\\/merge");
    }

    @Test
    void givesUpOnARateLimitThatStays() {
      IntStream.range(0, 9)
          .forEach(
              i -> forge.scripted.add(new Answer(429, "Retry later", Map.of("Retry-After", "30"))));
      assertThat(failure(() -> forge.client().openOrUpdate(FIRST)).code())
          .isEqualTo(Code.FORGE_RATE_LIMITED);
      assertThat(forge.pauses).hasSize(3).containsOnly(Duration.ofSeconds(30));
    }
  }
}
