package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.model.scheduling.Requirement;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import berth.yaml.YamlWriter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/** Runs the real {@code kustomize build}, or {@code kubectl kustomize}, with no plugins. */
final class Kustomize {
  private static final String TIMEOUT_VARIABLE = "BERTH_KUSTOMIZE_TIMEOUT";
  private static final long DEFAULT_TIMEOUT_SECONDS = 120;

  private final ProjectFiles project;
  private final Map<String, String> environment;

  Kustomize(ProjectFiles project, Map<String, String> environment) {
    this.project = project;
    this.environment = environment;
  }

  /** The objects of the base with these entries of {@code patches} applied, if there are any. */
  List<Node> build(BaseTree tree, List<Map<String, Object>> patches, Position at) {
    List<String> command = command(tree, at);
    Path scratch = null;
    try {
      scratch = Files.createTempDirectory("berth-").toRealPath();
      Path folder =
          tree.usesHelm()
              ? HelmCharts.stage(project, tree, scratch.resolve("copy"))
              : tree.folder();
      if (!patches.isEmpty()) {
        Path wrapper = Files.createDirectory(scratch.resolve("wrapper"));
        List<String> resources = List.of(wrapper.relativize(folder).toString());
        Files.writeString(
            wrapper.resolve("kustomization.yaml"),
            YamlWriter.write(Nodes.map("resources", resources, "patches", patches)));
        folder = wrapper;
      }
      command.add(folder.toString());
      String file = tree.kustomization().position().file();
      return YamlReader.documents(Source.derivedFrom(file, run(command, scratch, tree, at)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      FileUtils.deleteQuietly(scratch == null ? null : scratch.toFile());
    }
  }

  private List<String> command(BaseTree tree, Position at) {
    List<String> command =
        new ArrayList<>(
            onPath("kustomize")
                .map(program -> List.of(program, "build"))
                .or(() -> onPath("kubectl").map(program -> List.of(program, "kustomize")))
                .orElseThrow(() -> missing("kustomize (or kubectl)", tree, at)));
    if (tree.usesHelm()) {
      String helm = onPath("helm").orElseThrow(() -> missing("helm", tree, at));
      command.addAll(List.of("--enable-helm", "--helm-command", helm));
    }
    return command;
  }

  private Optional<String> onPath(String program) {
    for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      for (String suffix : List.of("", ".exe")) {
        File file = new File(folder, program + suffix);
        if (!folder.isEmpty() && file.isFile() && file.canExecute()) {
          return Optional.of(file.getAbsolutePath());
        }
      }
    }
    return Optional.empty();
  }

  private static Failure missing(String program, BaseTree tree, Position at) {
    return new Failure(
        Code.MISSING_PROGRAM,
        at,
        "the base `" + tree.path() + "` needs " + program + ", which is not on PATH",
        "Install it. Only a base that does nothing but list local `resources` is read without it.");
  }

  private String run(List<String> command, Path scratch, BaseTree tree, Position at)
      throws IOException {
    Path output = scratch.resolve("stdout");
    Path errors = scratch.resolve("stderr");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
    Map<String, String> variables = builder.environment();
    variables.putAll(environment);
    // A short build spends nearly half its time in Go's collector.
    variables.putIfAbsent("GOGC", "400");
    variables.put("GIT_TERMINAL_PROMPT", "0");
    variables.put("GIT_ALLOW_PROTOCOL", "https:http:ssh:git");
    Process process = builder.start();
    process.getOutputStream().close();
    await(process, tree, at);
    if (process.exitValue() != 0) {
      String said =
          new String(TextFiles.bytes(errors, "kustomize's error"), StandardCharsets.UTF_8);
      String local =
          said.replace(scratch.resolve("copy") + "/", "").replace(project.root() + "/", "");
      throw new Failure(
          Diagnostic.of(
                  Code.KUSTOMIZE_FAILED,
                  at,
                  "Kustomize cannot build the base `" + tree.path() + "`",
                  "Mend the base. `kustomize build` shows the whole error, which may quote"
                      + " Secrets.")
              .note(KustomizeErrors.withoutSecrets(local)));
    }
    String name = "the build of " + tree.path();
    return TextFiles.decode(TextFiles.bytes(output, name), name);
  }

  private void await(Process process, BaseTree tree, Position at) {
    long seconds =
        Requirement.integer(environment.getOrDefault(TIMEOUT_VARIABLE, ""))
            .orElse(DEFAULT_TIMEOUT_SECONDS);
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
        "Kustomize did not build the base `" + tree.path() + "` within " + seconds + " s",
        "Check that its remote resources can be reached, or raise " + TIMEOUT_VARIABLE + ".");
  }
}
