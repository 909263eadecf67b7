package berth.cli;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.util.List;

/** Turns whatever ended a run into diagnostics, by whose problem it is. */
final class Crashes {
  private static final int FRAMES = 12;

  private Crashes() {}

  static List<Diagnostic> describe(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure.diagnostics();
    }
    if (thrown instanceof UncheckedIOException io) {
      Throwable cause = io.getCause() == null ? io : io.getCause();
      String what =
          cause instanceof AccessDeniedException
              ? "permission denied"
              : cause.getClass().getSimpleName();
      return List.of(
          Diagnostic.of(
              Code.IO_FAILED,
              "reading or writing failed: " + cause.getMessage() + " (" + what + ")",
              "Check the permissions and the free space, and run berth again. No file is left half"
                  + " written."));
    }
    if (thrown instanceof InvalidPathException) {
      return List.of(
          Diagnostic.of(
              Code.IO_FAILED,
              "a path does not fit this system's locale",
              "Use a UTF-8 locale, such as LC_ALL=C.UTF-8."));
    }
    if (thrown instanceof OutOfMemoryError) {
      return List.of(
          Diagnostic.of(
              Code.OUT_OF_MEMORY,
              "berth ran out of memory",
              "Give it more with BERTH_JAVA_OPTS=-Xmx2g, or compile fewer regions with"
                  + " `--region`."));
    }
    // The exception's message is left out: it may quote a Secret.
    Diagnostic bug =
        Diagnostic.of(
            Code.INTERNAL_ERROR,
            "berth has a bug: " + thrown.getClass().getName(),
            "Please report it, with these notes and the policy.");
    StackTraceElement[] frames = thrown.getStackTrace();
    for (int i = 0; i < Math.min(FRAMES, frames.length); i++) {
      bug = bug.note("at " + frames[i]);
    }
    return List.of(bug);
  }
}
