package berth.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs a real program: {@code Programs.command("git", "status").in(folder).output()}. A program
 * that is missing or outlasts its limit fails the test.
 */
public final class Programs {
  private final List<String> command;
  private final Map<String, String> environment = new HashMap<>(TestCache.variables());
  private Path folder = Path.of("").toAbsolutePath();
  private String stdin = "";
  private Duration limit = Duration.ofMinutes(3);

  public record Result(int status, String stdout, String stderr) {}

  private Programs(List<String> command) {
    this.command = command;
  }

  /** The program is a name on PATH or a path. Arguments are turned into text by toString. */
  public static Programs command(String program, Object... arguments) {
    return command(Stream.concat(Stream.of(program), Stream.of(arguments)).toList());
  }

  public static Programs command(List<?> words) {
    List<String> command = new ArrayList<>(words.stream().map(Object::toString).toList());
    command.set(0, find(command.get(0)).toString());
    return new Programs(command);
  }

  public static Path find(String program) {
    Stream<Path> candidates =
        program.contains("/")
            ? Stream.of(Path.of(program))
            : Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, program));
    return candidates
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst()
        .orElseThrow(
            () -> new AssertionError(program + " is not on PATH; .ci/install-tools installs it"))
        .toAbsolutePath();
  }

  public Programs in(Path folder) {
    this.folder = folder;
    return this;
  }

  /** Adds to the test's own environment. A null value removes the variable. */
  public Programs env(String name, Object value) {
    environment.put(name, value == null ? null : value.toString());
    return this;
  }

  public Programs env(Map<String, ?> variables) {
    variables.forEach(this::env);
    return this;
  }

  public Programs stdin(String text) {
    this.stdin = text;
    return this;
  }

  public Programs limit(Duration limit) {
    this.limit = limit;
    return this;
  }

  /** Runs the program to its end, whatever its status. */
  public Result run() {
    // Files, unlike pipes, neither fill up nor stay open when a grandchild outlives the program.
    try (Scratch streams = new Scratch("berth-run")) {
      Path out = streams.resolve("out");
      Path err = streams.resolve("err");
      Process process =
          builder()
              .redirectInput(streams.write("in", stdin).toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile())
              .start();
      if (!endsWithin(process, limit)) {
        kill(process);
        throw new AssertionError(command + " ran for over " + limit + "\n" + text(err));
      }
      return new Result(process.exitValue(), text(out), text(err));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the program, which has to succeed, and returns its stdout. */
  public String output() {
    Result result = run();
    if (result.status() != 0) {
      throw new AssertionError(
          command + " exited with " + result.status() + "\n" + result.stdout() + result.stderr());
    }
    return result.stdout();
  }

  /** For a test that manages the process itself. */
  public ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    environment.forEach((name, value) -> builder.environment().compute(name, (n, old) -> value));
    return builder;
  }

  public static boolean isRoot() {
    return command("id", "-u").output().strip().equals("0");
  }

  static boolean endsWithin(Process process, Duration limit) {
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  static void kill(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  static String text(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
