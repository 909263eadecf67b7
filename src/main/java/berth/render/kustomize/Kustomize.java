package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import berth.work.Program;
import berth.work.ScratchFolder;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.YamlReader;
import berth.yaml.YamlWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the real {@code kustomize build}, or {@code kubectl kustomize}, with no plugins. */
public final class Kustomize {
  static final String TIMEOUT_VARIABLE = "BERTH_KUSTOMIZE_TIMEOUT";

  private final Map<String, String> environment;

  public Kustomize(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The objects of the base with these entries of {@code patches} applied, if there are any. */
  List<Node> build(
      ProjectFiles project, BaseTree tree, List<Map<String, Object>> patches, Position at) {
    String subject = "the base `" + tree.path() + "`";
    try (ScratchFolder scratch = ScratchFolder.create()) {
      Path copy = scratch.path().resolve("copy");
      Path folder = tree.usesHelm() ? HelmCharts.stage(project, tree, copy) : tree.folder();
      if (!patches.isEmpty()) {
        Path wrapper = scratch.path().resolve("wrapper");
        List<String> resources = List.of(wrapper.relativize(folder).toString());
        scratch.write(
            "wrapper/kustomization.yaml",
            YamlWriter.write(Nodes.map("resources", resources, "patches", patches)));
        folder = wrapper;
      }
      return build(folder, tree, scratch, List.of(copy, project.root()), subject, at);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Builds a folder that stands for the tree. */
  List<Node> build(
      Path folder,
      BaseTree tree,
      ScratchFolder scratch,
      List<Path> roots,
      String subject,
      Position at) {
    List<String> arguments = new ArrayList<>();
    if (tree.usesHelm()) {
      String helm = find("helm").orElseThrow(() -> missing("helm", subject, at)).file();
      arguments.addAll(List.of("--enable-helm", "--helm-command", helm));
    }
    arguments.add(folder.toString());
    String output = run(arguments, scratch, roots, subject, at);
    return YamlReader.documents(Source.derivedFrom(tree.kustomization().position().file(), output));
  }

  /** Builds Helm's output under a kustomization that names no file. */
  public String postRender(String manifests, Map<String, Object> kustomization, Position at) {
    try (ScratchFolder scratch = ScratchFolder.create()) {
      Map<String, Object> whole = new LinkedHashMap<>(kustomization);
      whole.put("resources", List.of("helm-output.yaml"));
      scratch.write("helm-output.yaml", manifests);
      scratch.write("kustomization.yaml", YamlWriter.write(whole));
      return run(List.of("."), scratch, List.of(scratch.path()), "a post-renderer", at);
    }
  }

  private Optional<Program> find(String name) {
    return Program.find(name, environment, TIMEOUT_VARIABLE);
  }

  private static Failure missing(String program, String subject, Position at) {
    return new Failure(
        Code.MISSING_PROGRAM,
        at,
        subject + " needs " + program + ", which is not on PATH",
        "Install it. Only a base that does nothing but list local `resources` is read without it.");
  }

  /** {@code roots} are left out of the paths in an error. */
  private String run(
      List<String> arguments,
      ScratchFolder scratch,
      List<Path> roots,
      String subject,
      Position at) {
    Optional<Program> own = find("kustomize");
    Program program =
        own.or(() -> find("kubectl"))
            .orElseThrow(() -> missing("kustomize (or kubectl)", subject, at));
    List<String> all = new ArrayList<>(List.of(own.isPresent() ? "build" : "kustomize"));
    all.addAll(arguments);
    Program.Result result = program.run(all, Map.of(), scratch.path(), "build " + subject, at);
    if (result.status() == 0) {
      return result.output();
    }
    String said = result.errors();
    for (Path root : roots) {
      said = said.replace(root + "/", "");
    }
    throw new Failure(
        Diagnostic.of(
                Code.KUSTOMIZE_FAILED,
                at,
                "Kustomize cannot build " + subject,
                "Mend it. `kustomize build` shows the whole error, which may quote Secrets.")
            .note(KustomizeErrors.withoutSecrets(said)));
  }
}
