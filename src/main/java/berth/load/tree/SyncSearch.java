package berth.load.tree;

import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.load.ArgoSource;
import berth.load.FluxSources;
import berth.load.Followed;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.load.charts.RegionCharts;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.kustomize.BaseTree;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the sync objects that a project's files spell out. */
public final class SyncSearch {
  private static final int MOST_BYTES = 1 << 20;

  private final ProjectFiles project;
  private final Predicate<Path> skipped;
  private final List<Manifest> found = new ArrayList<>();

  private SyncSearch(ProjectFiles project, Predicate<Path> skipped) {
    this.project = project;
    this.skipped = skipped;
  }

  /** Leaves out hidden folders, links, and the {@code skipped} files and folders. */
  public static List<Manifest> in(ProjectFiles project, Predicate<Path> skipped) {
    SyncSearch search = new SyncSearch(project, skipped);
    search.visit(project.root().toFile());
    return search.found;
  }

  private void visit(File folder) {
    File[] children = Objects.requireNonNullElse(folder.listFiles(), new File[0]);
    Arrays.sort(children);
    for (File child : children) {
      String name = child.getName();
      Path path = child.toPath();
      if (name.startsWith(".")
          || name.equals("node_modules")
          || Files.isSymbolicLink(path)
          || skipped.test(path)) {
        continue;
      }
      if (child.isDirectory()) {
        visit(child);
      } else if (SourceTree.isYaml(name) && child.isFile() && child.length() <= MOST_BYTES) {
        found.addAll(inFile(project, path));
      }
    }
  }

  private static List<Manifest> inFile(ProjectFiles project, Path file) {
    List<Manifest> found = new ArrayList<>();
    try {
      Source source = project.read(file);
      if (source.text().contains("kustomize.toolkit.fluxcd.io/v")
          || source.text().contains("argoproj.io/v")) {
        for (Node document : YamlReader.documents(source)) {
          Manifest object = Manifest.unmoved(document, List.of());
          if (Followed.isSyncObject(object)) {
            found.add(object);
          }
        }
      }
    } catch (Failure | UncheckedIOException noManifest) {
      // A chart's template, or a file of another program.
    }
    return found;
  }

  /** Kustomize's output has no lines, so each sync object in it is given that of its source. */
  static List<Node> located(List<Node> built, ProjectFiles files, BaseTree tree) {
    Function<Node, Manifest> manifest = node -> Manifest.unmoved(node, List.of());
    if (tree.plainResources().isPresent()
        || built.stream().map(manifest).noneMatch(Followed::isSyncObject)) {
      return built;
    }
    Map<String, List<Manifest>> written =
        tree.files().stream()
            .filter(SourceTree::isYaml)
            .flatMap(name -> inFile(files, files.root().resolve(name)).stream())
            .filter(object -> object.node().get("spec").fields().size() > 1)
            .collect(Collectors.groupingBy(Manifest::toString));
    return built.stream()
        .map(
            node -> {
              List<Manifest> sources =
                  written.getOrDefault(manifest.apply(node).toString(), List.of());
              return sources.size() == 1
                  ? Nodes.of(node.value(), sources.get(0).node().position())
                  : node;
            })
        .toList();
  }

  /** The folders of the project that a sync object names, going by the object alone. */
  public static List<Path> foldersOf(Manifest object, RegionCharts charts) {
    Node spec = object.node().get("spec");
    List<Path> folders = new ArrayList<>();
    boolean flux = Followed.isKustomization(object);
    for (Pointer at : flux ? List.of(Pointer.of("spec")) : ArgoSource.sourcesOf(object)) {
      Node source = object.node().at(at);
      Optional<GitRevision> revision =
          flux
              ? Optional.of(FluxSources.CHECKOUT)
                  .filter(any -> spec.get("sourceRef", "name").text().equals(FluxSources.OWN))
              : Optional.of(ArgoSource.revisionOf(source))
                  .filter(any -> source.get("path").isPresent());
      Optional<GitTree> tree = revision.flatMap(one -> charts.localTree(one, source.position()));
      tree.flatMap(
              one ->
                  ProjectFiles.join(
                      one.files().root(), one.locate().apply(source.get("path").text())))
          .ifPresent(folders::add);
    }
    return folders;
  }
}
