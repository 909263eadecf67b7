package berth.benchmark;

import berth.testbed.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;

/** Times cold processes. */
final class Stopwatch {
  private Stopwatch() {}

  /** The median seconds of several runs, each after its own preparation. Every run must succeed. */
  static double median(int runs, Runnable prepare, Programs program) {
    double[] seconds = new double[runs];
    for (int i = 0; i < runs; i++) {
      prepare.run();
      seconds[i] = once(program);
    }
    Arrays.sort(seconds);
    return seconds[runs / 2];
  }

  static double median(int runs, Programs program) {
    return median(runs, () -> {}, program);
  }

  static double once(Programs program) {
    ProcessBuilder builder =
        program.builder().redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD);
    try {
      long start = System.nanoTime();
      int status = builder.start().waitFor();
      long end = System.nanoTime();
      if (status != 0) {
        throw new IllegalStateException(builder.command() + " failed:\n" + program.run().stderr());
      }
      return (end - start) / 1e9;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
