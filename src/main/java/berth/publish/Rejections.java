package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.util.Objects;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a rejected push is worth another. Servers word a lost race in many ways, so it
 * goes by whether the branch moved. One that did not may have been locked by a push in progress,
 * which earns one more try.
 */
final class Rejections {
  private final PushRoute route;
  private final int mostAttempts;
  private int count;
  private @Nullable ObjectId lastTip;

  Rejections(PushRoute route, int mostAttempts) {
    this.route = route;
    this.mostAttempts = mostAttempts;
  }

  /** Pauses before the next attempt, or fails. */
  void endure(String branch, @Nullable ObjectId tip, String reason) {
    boolean unmoved = count > 0 && Objects.equals(tip, lastTip);
    lastTip = tip;
    count++;
    if (unmoved || count >= mostAttempts) {
      throw new Failure(
          Code.PUSH_REJECTED,
          "cannot push to %s of %s in %s: %s"
              .formatted(
                  Words.printable(branch),
                  route.target.address,
                  Words.count(count, "attempt"),
                  reason),
          unmoved
              ? "Check that the credentials may write there. For a protected branch, pass"
                  + " --pull-request."
              : "If others keep pushing, run again or pass more --attempts.");
    }
    PushLimits.pauseAfter(count);
  }
}
