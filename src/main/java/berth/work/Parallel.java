package berth.work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;

/** Spreads independent work over the cores. A single piece starts no thread. */
public final class Parallel {
  /** Two results of different types. */
  public record Both<A, B>(A first, B second) {}

  private Parallel() {}

  /** As {@link #map}, for two pieces of work. */
  public static <A, B> Both<A, B> both(Supplier<A> first, Supplier<B> second) {
    List<A> firsts = new ArrayList<>();
    List<B> seconds = new ArrayList<>();
    map(
        List.<Supplier<Boolean>>of(() -> firsts.add(first.get()), () -> seconds.add(second.get())),
        Supplier::get);
    return new Both<>(firsts.get(0), seconds.get(0));
  }

  /**
   * The results, in order. The first exception, in that order, is thrown once all work has ended.
   */
  public static <T, R> List<R> map(List<T> inputs, Function<T, R> work) {
    List<FutureTask<R>> tasks = new ArrayList<>();
    for (T input : inputs) {
      tasks.add(new FutureTask<>(() -> work.apply(input)));
    }
    // A task runs once, so each thread can simply try them all.
    Runnable worker = () -> tasks.forEach(FutureTask::run);
    List<Thread> threads = new ArrayList<>();
    for (int i = 1; i < Math.min(tasks.size(), Runtime.getRuntime().availableProcessors()); i++) {
      Thread thread = new Thread(worker);
      thread.start();
      threads.add(thread);
    }
    worker.run();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
      List<R> results = new ArrayList<>();
      for (FutureTask<R> task : tasks) {
        results.add(task.get());
      }
      return results;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
