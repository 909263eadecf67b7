package berth.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.yaml.TextFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.math.NumberUtils;

/** A program on {@code PATH}, run with a time limit and no input. */
public final class Program {
  private static final long DEFAULT_SECONDS = 120;

  /** Regions and their releases are both worked on in parallel. */
  private static final Semaphore CORES = new Semaphore(Runtime.getRuntime().availableProcessors());

  /** How a run ended. */
  public record Result(int status, String output, String errors) {}

  private final String file;
  private final Map<String, String> environment;
  private final String limitVariable;

  private Program(String file, Map<String, String> environment, String limitVariable) {
    this.file = file;
    this.environment = environment;
    this.limitVariable = limitVariable;
  }

  /** {@code limitVariable} is the variable that sets the seconds which a run may take. */
  public static Optional<Program> find(
      String name, Map<String, String> environment, String limitVariable) {
    for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      for (String suffix : List.of("", ".exe")) {
        File file = new File(folder, name + suffix);
        if (!folder.isEmpty() && file.isFile() && file.canExecute()) {
          return Optional.of(new Program(file.getAbsolutePath(), environment, limitVariable));
        }
      }
    }
    return Optional.empty();
  }

  public String file() {
    return file;
  }

  /** The environment that it runs in. */
  Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.putAll(environment);
    return variables;
  }

  /**
   * Runs it in a scratch folder of the caller's. Throws a {@link Failure} if it takes too long.
   *
   * @param task what it does, as in "build the base x"
   */
  public Result run(
      List<String> arguments, Map<String, String> more, Path scratch, String task, Position at) {
    List<String> command = new ArrayList<>(List.of(file));
    command.addAll(arguments);
    Path output = scratch.resolve("stdout");
    Path errors = scratch.resolve("stderr");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    Map<String, String> variables = builder.environment();
    variables.putAll(environment);
    // A short run spends nearly half its time in Go's collector.
    variables.putIfAbsent("GOGC", "400");
    variables.put("GIT_TERMINAL_PROMPT", "0");
    variables.put("GIT_ALLOW_PROTOCOL", "https:http:ssh:git");
    variables.putAll(more);
    CORES.acquireUninterruptibly();
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      await(process, task, at);
      String name = "what " + new File(file).getName() + " printed to " + task;
      return new Result(
          process.exitValue(),
          TextFiles.decode(TextFiles.bytes(output, name), name),
          new String(TextFiles.bytes(errors, name), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      CORES.release();
    }
  }

  private void await(Process process, String task, Position at) {
    long seconds = NumberUtils.toLong(environment.get(limitVariable), DEFAULT_SECONDS);
    try {
      if (process.waitFor(seconds, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    throw new Failure(
        Code.TIMED_OUT,
        at,
        new File(file).getName() + " did not " + task + " within " + seconds + " s",
        "Check that what it downloads can be reached, or raise " + limitVariable + ".");
  }
}
