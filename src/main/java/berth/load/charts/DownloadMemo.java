package berth.load.charts;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.work.Attempt;
import berth.work.Memo;
import java.util.List;
import java.util.function.Supplier;

/** Tries each download once, so that a server that hangs is not waited for by every release. */
final class DownloadMemo<T> {
  private final Memo<List<Object>, Attempt<T>> attempts = new Memo<>();

  /** A failure is reported at each place that asks. */
  T get(List<Object> key, Position at, Supplier<T> download) {
    Attempt<T> attempt = attempts.get(key, () -> Attempt.of(download));
    return attempt
        .result()
        .orElseThrow(
            () -> new Failure(attempt.diagnostics().stream().map(one -> moved(one, at)).toList()));
  }

  private static Diagnostic moved(Diagnostic error, Position at) {
    return new Diagnostic(
        error.code(),
        error.message(),
        at,
        List.of(),
        error.notes(),
        error.remedy(),
        List.of(),
        List.of());
  }
}
