package berth.publish;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How long to keep trying a remote.
 *
 * @param attempts the most pushes
 * @param silence how long the remote may send nothing
 */
public record PushLimits(int attempts, Duration silence) {
  private static final long FIRST_PAUSE_MILLIS = 200;
  private static final int MOST_DOUBLINGS = 5;

  /** Sleeps for a random time that grows, so that publishers that collided drift apart. */
  static void pauseAfter(int attempt) {
    long most = FIRST_PAUSE_MILLIS << Math.min(attempt - 1, MOST_DOUBLINGS);
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(most / 4, most));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
