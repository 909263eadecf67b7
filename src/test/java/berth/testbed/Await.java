package berth.testbed;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for a state. The limit only ends a test that would hang; it measures nothing. */
public final class Await {
  private static final Duration LIMIT = Duration.ofMinutes(4);
  private static final long PAUSE_MILLIS = 250;

  private Await() {}

  /** Returns the first value that is as wanted, or fails and shows the last one. */
  public static <T> T until(String what, Supplier<T> probe, Predicate<T> wanted) {
    long start = System.nanoTime();
    while (true) {
      T value = probe.get();
      if (wanted.test(value)) {
        return value;
      }
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        throw new AssertionError("Gave up waiting for " + what + ". Last seen: " + value);
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("Interrupted while waiting for " + what, e);
      }
    }
  }
}
