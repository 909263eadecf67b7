package berth.cli;

import berth.diagnostic.Words;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Consumer;

/** One line on a terminal that says what a run is busy with, once it has taken a second. */
final class Progress implements Consumer<String>, AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";
  private static final int QUIET_MILLIS = 1000;
  private static final int REFRESH_MILLIS = 200;
  private static final int WIDEST = 70;

  private final Console console;
  private String activity = "reading the policies";
  private boolean shown;
  private boolean closed;

  Progress(Console console) {
    this.console = console;
    if (console.showsProgress()) {
      new Timer(true)
          .schedule(
              new TimerTask() {
                @Override
                public void run() {
                  if (!show()) {
                    cancel();
                  }
                }
              },
              QUIET_MILLIS,
              REFRESH_MILLIS);
    }
  }

  @Override
  public synchronized void accept(String now) {
    activity = now;
  }

  private synchronized boolean show() {
    if (!closed) {
      String line = Words.printable(activity);
      console
          .err()
          .print(ERASE_LINE + "berth: " + line.substring(0, Math.min(line.length(), WIDEST)));
      shown = true;
    }
    return !closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (shown) {
      console.err().print(ERASE_LINE);
    }
  }
}
