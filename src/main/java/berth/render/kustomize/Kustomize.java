package berth.render.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import berth.work.Memo;
import berth.work.Program;
import berth.work.RenderCache;
import berth.work.ScratchFolder;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.PackedNodes;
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
import java.util.function.Supplier;

/** Runs the real {@code kustomize build}, or {@code kubectl kustomize}, with no plugins. */
public final class Kustomize {
  static final String TIMEOUT_VARIABLE = "BERTH_KUSTOMIZE_TIMEOUT";

  private final Map<String, String> environment;
  private final RenderCache cache;
  private final Memo<String, Optional<Program>> programs = new Memo<>();

  public Kustomize(Map<String, String> environment) {
    this.environment = environment;
    this.cache = new RenderCache(environment);
  }

  /** The objects of the base with these entries of {@code patches} applied, if there are any. */
  List<Node> build(
      FileSnapshots files, BaseTree tree, List<Map<String, Object>> patches, Position at) {
    ProjectFiles project = files.project();
    String subject = "the base `" + tree.path() + "`";
    if (tree.selfContained() && cache.keeps(program(subject, at), at)) {
      String top = project.name(tree.folder());
      try {
        return kept(
            List.of("base", top, files.digests(tree), patches),
            tree,
            subject,
            at,
            () -> {
              try (ScratchFolder scratch = ScratchFolder.create()) {
                Path copy = scratch.path().resolve("copy");
                files.copy(tree, new ScratchFolder(copy));
                Path folder = wrapped(copy.resolve(top), patches, scratch);
                return documents(folder, tree, scratch, List.of(copy), subject, at);
              }
            });
      } catch (Failure failure) {
        // The copy lacks a file if Kustomize reads one that the walk does not know of.
        if (!failure.is(Code.KUSTOMIZE_FAILED)) {
          throw failure;
        }
      }
    }
    try (ScratchFolder scratch = ScratchFolder.create()) {
      Path copy = scratch.path().resolve("copy");
      Path folder = tree.usesHelm() ? HelmCharts.stage(project, tree, copy) : tree.folder();
      return documents(
          wrapped(folder, patches, scratch),
          tree,
          scratch,
          List.of(copy, project.root()),
          subject,
          at);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path wrapped(
      Path folder, List<Map<String, Object>> patches, ScratchFolder scratch) {
    if (patches.isEmpty()) {
      return folder;
    }
    Path wrapper = scratch.path().resolve("wrapper");
    List<String> resources = List.of(wrapper.relativize(folder).toString());
    scratch.write(
        "wrapper/kustomization.yaml",
        YamlWriter.write(Nodes.map("resources", resources, "patches", patches)));
    return wrapper;
  }

  /** Builds a copy of the tree, which is in the scratch folder. */
  List<Node> buildCopy(
      ScratchFolder copy, BaseTree tree, ScratchFolder scratch, String subject, Position at) {
    Supplier<List<Node>> build =
        () ->
            documents(
                copy.path().resolve(tree.path()), tree, scratch, List.of(copy.path()), subject, at);
    return tree.selfContained()
        ? kept(List.of("copy", tree.path(), copy.digests()), tree, subject, at, build)
        : build.get();
  }

  private List<Node> kept(
      Object inputs, BaseTree tree, String subject, Position at, Supplier<List<Node>> build) {
    byte[] packed =
        cache.get(program(subject, at), inputs, at, () -> PackedNodes.pack(build.get()));
    return PackedNodes.unpack(packed, outputOf(tree, "").start());
  }

  private static Source outputOf(BaseTree tree, String text) {
    return Source.derivedFrom(tree.kustomization().position().file(), text);
  }

  private List<Node> documents(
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
    return YamlReader.documents(outputOf(tree, run(arguments, scratch, roots, subject, at)));
  }

  /** Builds Helm's output under a kustomization that names no file. */
  public String postRender(String manifests, Map<String, Object> kustomization, Position at) {
    String subject = "a post-renderer";
    Supplier<byte[]> build =
        () -> {
          try (ScratchFolder scratch = ScratchFolder.create()) {
            Map<String, Object> whole = new LinkedHashMap<>(kustomization);
            whole.put("resources", List.of("helm-output.yaml"));
            scratch.write("helm-output.yaml", manifests);
            scratch.write("kustomization.yaml", YamlWriter.write(whole));
            return run(List.of("."), scratch, List.of(scratch.path()), subject, at).getBytes(UTF_8);
          }
        };
    Object inputs = List.of("post-renderer", manifests, kustomization);
    return new String(cache.get(program(subject, at), inputs, at, build), UTF_8);
  }

  private Optional<Program> find(String name) {
    return programs.get(name, () -> Program.find(name, environment, TIMEOUT_VARIABLE));
  }

  private Program program(String subject, Position at) {
    return find("kustomize")
        .or(() -> find("kubectl"))
        .orElseThrow(() -> missing("kustomize (or kubectl)", subject, at));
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
    List<String> all =
        new ArrayList<>(List.of(find("kustomize").isPresent() ? "build" : "kustomize"));
    all.addAll(arguments);
    // kubectl's file of preferences could add options.
    Program.Result result =
        program(subject, at)
            .run(all, Map.of("KUBERC", "off"), scratch.path(), "build " + subject, at);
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
