package berth.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.work.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Runs the real {@code git} in one repository, with no hook and no question on the terminal. */
public final class GitProgram {
  /** Long enough for a person to unlock a key. */
  private static final int MOST_SECONDS = 120;

  /** What a hook or a script may have set for other purposes, and names that CI left empty. */
  private static final Pattern UNWANTED =
      Pattern.compile(
          "(?s)GIT_(INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|CONFIG|\\w+_PATHSPECS)=.*"
              + "|GIT_(AUTHOR|COMMITTER)_\\w+=\\s*");

  /** How a run ended. Not a record, whose toString would print credentials. */
  static final class Completed {
    final int status;
    final String output;
    final String errors;

    private Completed(int status, String output, String errors) {
      this.status = status;
      this.output = output;
      this.errors = errors;
    }

    /** The output, unless the run failed. Status 1 is how a query says that it found nothing. */
    String found() {
      return status == 1 ? output : succeeded();
    }

    String succeeded() {
      if (status != 0) {
        throw new Failure(
            Code.GIT_FAILED,
            "git failed: " + reason(),
            "Mend what it names; `git status` may say more.");
      }
      return output;
    }

    String reason() {
      return Words.printable(errors.strip().replaceAll("\\s*\n\\s*", "; "));
    }
  }

  private final Path gitFolder;
  private final Path workTree;
  private final Map<String, String> environment;
  private final List<String> settings;

  private GitProgram(
      Path gitFolder, Path workTree, Map<String, String> environment, List<String> settings) {
    this.gitFolder = gitFolder;
    this.workTree = workTree;
    this.environment = environment;
    this.settings = settings;
  }

  public static GitProgram in(Checkout checkout, Map<String, String> environment) {
    Map<String, String> wanted = new HashMap<>(environment);
    wanted
        .entrySet()
        .removeIf(one -> UNWANTED.matcher(one.getKey() + "=" + one.getValue()).matches());
    return new GitProgram(checkout.gitFolder(), checkout.workTree(), wanted, List.of())
        .withVariable("GIT_TERMINAL_PROMPT", "0")
        .withSetting("core.hooksPath", "/dev/null")
        .withSetting("core.fsmonitor", "");
  }

  /** The same program in another repository. */
  GitProgram at(Path otherGitFolder, Path otherWorkTree) {
    return new GitProgram(otherGitFolder, otherWorkTree, environment, settings);
  }

  GitProgram withVariable(String name, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(name, value);
    return new GitProgram(gitFolder, workTree, more, settings);
  }

  GitProgram withSetting(String key, String value) {
    List<String> more = new ArrayList<>(settings);
    more.addAll(List.of("-c", key + "=" + value));
    return new GitProgram(gitFolder, workTree, environment, more);
  }

  Path gitFolder() {
    return gitFolder;
  }

  Path workTree() {
    return workTree;
  }

  Map<String, String> environment() {
    return environment;
  }

  /** The records of output that {@code -z} asked for. */
  static List<String> records(String output) {
    List<String> records = List.of(output.split("\0", -1));
    return records.subList(0, records.size() - 1);
  }

  Completed run(String... arguments) {
    return feed("", arguments);
  }

  Completed feed(String input, String... arguments) {
    return feed(input.getBytes(UTF_8), arguments);
  }

  /** The input goes through a file, so that Git gets all of it even if berth is killed. */
  Completed feed(byte[] input, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("git", "--git-dir=" + gitFolder, "--work-tree=" + workTree));
    command.addAll(settings);
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(workTree.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    try (ScratchFolder folder = ScratchFolder.create()) {
      Path errors = folder.path().resolve("errors");
      builder.redirectInput(Files.write(folder.path().resolve("input"), input).toFile());
      Process process = start(builder.redirectError(errors.toFile()));
      String output = outputOf(process, arguments[0]);
      return new Completed(
          process.exitValue(), output, new String(Files.readAllBytes(errors), UTF_8));
    } catch (IOException e) {
      throw Checkout.failure(e);
    }
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new Failure(
          Code.MISSING_PROGRAM,
          "publishing needs `git`: " + Words.printable(String.valueOf(e.getMessage())),
          "Install Git, and put it on PATH.");
    }
  }

  private static String outputOf(Process process, String name) throws IOException {
    FutureTask<byte[]> output = new FutureTask<>(process.getInputStream()::readAllBytes);
    Thread reader = new Thread(output);
    reader.setDaemon(true);
    reader.start();
    try {
      byte[] bytes = output.get(MOST_SECONDS, TimeUnit.SECONDS);
      process.waitFor();
      return new String(bytes, UTF_8);
    } catch (TimeoutException e) {
      process.descendants().forEach(ProcessHandle::destroy);
      throw new Failure(
          Code.TIMED_OUT,
          "`git " + name + "` took over " + MOST_SECONDS + " seconds",
          "A credential helper, a filter or a signing program may be waiting for an answer.");
    } catch (ExecutionException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    } finally {
      process.destroy();
    }
  }
}
