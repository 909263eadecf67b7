package berth.render.kustomize;

import berth.diagnostic.Position;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.work.ScratchFolder;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.TextFiles;
import berth.yaml.YamlWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/**
 * A folder under the kustomization that Flux or Argo CD makes for it. It is built in a copy, where
 * berth's own folders hold what the caller says and not what is on disk.
 */
public final class SyncedBuild {
  private static final String COMPONENT_VERSION = "kustomize.config.k8s.io/v1alpha1";
  private static final String FILE = TreeWalker.FILE_NAMES.get(0);

  private final ProjectFiles files;
  private final SyncedSources sources;
  private final BaseTree tree;
  private final Position at;

  /** Throws a {@link Failure} if the folder names what is missing or outside {@code files}. */
  public SyncedBuild(
      ProjectFiles files,
      Path folder,
      Node kustomization,
      Predicate<Path> isGenerated,
      Position at) {
    this.files = files;
    this.sources = new SyncedSources(isGenerated);
    this.tree = TreeWalker.walk(files, folder, kustomization, sources);
    this.at = at;
  }

  public static boolean hasKustomization(Path folder) {
    return TreeWalker.FILE_NAMES.stream()
        .anyMatch(name -> Files.isRegularFile(folder.resolve(name)));
  }

  public static Path kustomizationFile(ProjectFiles files, Path folder, Position at) {
    return TreeWalker.kustomizationIn(files, folder, at);
  }

  public static Node readKustomization(ProjectFiles files, Path file) {
    return TreeWalker.parse(files, file);
  }

  /** One that changes nothing. Kustomize would refuse it without a field. */
  public static Map<String, Object> component() {
    return Nodes.map("apiVersion", COMPONENT_VERSION, "kind", "Component", "patches", List.of());
  }

  /** An entry of {@code patches} after which {@link #read} tells where a patch finds an object. */
  public static Map<String, Object> probe(Set<String> kinds) {
    return Probe.on(
        Nodes.map(
            "kind",
            kinds.stream().sorted().map(Targets::literal).collect(Collectors.joining("|"))));
  }

  public static Manifest read(Node object) {
    return Probe.read(object);
  }

  public BaseTree tree() {
    return tree;
  }

  /** berth's folders that it lists, from the root of its files. */
  public List<String> generated() {
    return sources.generated.keySet().stream().map(files::name).toList();
  }

  /** Those of them that it lists as resources. */
  public List<Path> generatedResources() {
    return sources.generated.entrySet().stream()
        .filter(one -> !one.getValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether Kustomize fetches a base or a chart for it. */
  public boolean downloads() {
    return sources.downloads || tree.usesHelm();
  }

  /** Its objects with berth's folders empty. A plain folder is read in process. */
  public List<Node> objects(Kustomize kustomize) {
    Supplier<List<Manifest>> build =
        () -> build(kustomize, Map.of()).stream().map(Probe::read).toList();
    return PlainBase.readOr(files, tree, Set.of(), build).stream().map(Manifest::node).toList();
  }

  /** {@code generated} has the texts of berth's files, by path from the root. */
  public List<Node> build(Kustomize kustomize, Map<String, String> generated) {
    try (ScratchFolder scratch = ScratchFolder.create()) {
      ScratchFolder copy = new ScratchFolder(scratch.path().resolve("copy"));
      HelmCharts.stage(files, tree, copy.path());
      sources.kustomizations.forEach((folder, kustomization) -> stage(folder, kustomization, copy));
      sources.generated.forEach(
          (folder, component) -> {
            String prefix = files.name(folder) + "/";
            copy.write(
                prefix + FILE,
                YamlWriter.write(component ? component() : Map.of("resources", List.of())));
            generated.forEach(
                (name, text) -> {
                  if (name.startsWith(prefix)) {
                    copy.write(name, text);
                  }
                });
          });
      String subject = "`" + files.shown(tree.folder()) + "`";
      return kustomize.buildCopy(copy, tree, scratch, subject, at);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Flux lets a kustomization read files outside its folder. These are moved in, so that Kustomize
   * can go on refusing every file that the walk has not seen.
   */
  private void stage(Path folder, Node kustomization, ScratchFolder copy) {
    Path name = Path.of(files.name(folder));
    Map<String, String> moved = new HashMap<>();
    sources
        .references
        .getOrDefault(folder, Map.of())
        .forEach(
            (reference, real) -> {
              Path lexical = folder.resolve(reference).normalize();
              if (Files.isDirectory(real)) {
                if (!lexical.equals(real)) {
                  moved.put(reference, folder.relativize(real).toString());
                }
                return;
              }
              boolean inside = lexical.startsWith(folder);
              String place =
                  inside
                      ? folder.relativize(lexical).toString()
                      : ".berth/" + moved.size() + "/" + lexical.getFileName();
              if (!inside) {
                moved.put(reference, place);
              }
              if (!inside || !lexical.equals(real)) {
                copy.write(
                    name.resolve(place).toString(), TextFiles.bytes(real, files.shown(real)));
              }
            });
    TreeWalker.FILE_NAMES.forEach(
        old -> FileUtils.deleteQuietly(copy.path().resolve(name).resolve(old).toFile()));
    copy.write(
        name.resolve(FILE).toString(),
        moved.isEmpty() && !folder.equals(tree.folder())
            ? kustomization.position().source().text()
            : YamlWriter.write(rewritten(kustomization, moved)));
  }

  private static Object rewritten(Node kustomization, Map<String, String> moved) {
    Map<Pointer, String> texts = new LinkedHashMap<>();
    Nodes.walk(
        kustomization,
        (path, node) -> {
          int start = moved.containsKey(node.text()) ? 0 : node.text().indexOf('=') + 1;
          String place = moved.get(node.text().substring(start));
          if (place != null && !path.contains("literals")) {
            texts.put(new Pointer(List.copyOf(path)), node.text().substring(0, start) + place);
          }
        });
    Node result = kustomization;
    for (Map.Entry<Pointer, String> text : texts.entrySet()) {
      result =
          Nodes.with(result, text.getKey(), Nodes.of(text.getValue(), kustomization.position()));
    }
    // Kustomize refuses a kustomization with no field, which Flux takes for an empty folder.
    Map<String, Object> fields = Nodes.map("resources", List.of());
    Nodes.copyFields(result, fields);
    return fields;
  }
}
