package berth.work;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The result of one piece of parallel work, with what it has to say, to be reported in order. */
public record Attempt<T>(Optional<T> result, List<Diagnostic> diagnostics) {
  public static <T> Attempt<T> of(Supplier<T> work) {
    try {
      return new Attempt<>(Optional.of(work.get()), List.of());
    } catch (Failure failure) {
      return new Attempt<>(Optional.empty(), failure.diagnostics());
    }
  }

  public Optional<T> report(Diagnostics to) {
    to.addAll(diagnostics);
    return result;
  }

  /** Goes on with the result, if there is one. */
  public <R> Attempt<R> then(Function<T, R> work) {
    return result.isEmpty()
        ? new Attempt<>(Optional.empty(), diagnostics)
        : of(() -> work.apply(result.get()));
  }
}
