package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.load.ArgoSource;
import berth.load.FluxSources;
import berth.load.Followed;
import berth.load.charts.RegionCharts;
import berth.model.policy.App;
import berth.model.policy.Entry;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.render.kustomize.SyncedBuild;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the sync object that deploys a region's entry, or makes one that stands for it. */
record Roots(Entry entry, TreeTools tools, RegionCharts charts) {
  Path folder() {
    return tools
        .project
        .find(tools.project.root(), entry.path(), entry.position())
        .filter(Files::isDirectory)
        .filter(path -> !tools.isGenerated(path))
        .orElseThrow(
            () ->
                new Failure(
                    Code.MISSING_BASE,
                    entry.position(),
                    "the entry `" + entry.path() + "` is no folder of yours in the project",
                    "Name the folder that Flux or Argo CD syncs first, from the project root."));
  }

  boolean syncsEntry(Manifest object) {
    Path folder = folder();
    return !Followed.isSet(object)
        && SyncSearch.foldersOf(object, charts).stream()
            .anyMatch(path -> Files.exists(path) && ProjectFiles.real(path).equals(folder));
  }

  /** The object in the project's files that syncs the entry, as one applied by hand is. */
  Optional<Manifest> written() {
    List<Manifest> found = tools.syncObjects().stream().filter(this::syncsEntry).toList();
    if (found.stream()
            .map(
                one ->
                    ArgoSource.sourcesOf(one).stream()
                        .map(
                            at ->
                                one.node()
                                    .at(Followed.isApplication(one) ? at : Pointer.of("spec"))
                                    .value())
                        .toList())
            .distinct()
            .count()
        != 1) {
      return Optional.empty();
    }
    charts.projectTree().read().accept(found.get(0).node().position().file());
    return Optional.of(found.get(0));
  }

  Manifest assumed() {
    Path folder = folder();
    String path = charts.inRepository(tools.project.name(folder));
    boolean flux =
        SyncedBuild.hasKustomization(folder)
            || (!Files.exists(folder.resolve(Chart.METADATA)) && mentionsFlux());
    // Argo CD would otherwise find nothing there.
    boolean onlyBelow =
        !flux && manifestsBelow().noneMatch(file -> folder.equals(file.getParent()));
    Map<String, Object> object =
        flux
            ? Nodes.map(
                "apiVersion",
                "kustomize.toolkit.fluxcd.io/v1",
                "kind",
                "Kustomization",
                "spec",
                Nodes.map(
                    "path",
                    path,
                    "sourceRef",
                    Nodes.map("kind", "GitRepository", "name", FluxSources.OWN)))
            : Nodes.map(
                "apiVersion",
                "argoproj.io/v1alpha1",
                "kind",
                "Application",
                "spec",
                Map.of(
                    "source", Nodes.map("path", path, "directory", Map.of("recurse", onlyBelow))));
    object.put("metadata", Map.of("name", Followed.ASSUMED));
    return Manifest.unmoved(Nodes.of(object, entry.position()), List.of());
  }

  /** HEAD if nothing says. */
  static String branchOf(Manifest root, KnownObjects known) {
    if (Followed.isApplication(root)) {
      return root.node().at(ArgoSource.sourcesOf(root).get(0)).get("targetRevision").textOr("HEAD");
    }
    App asker =
        new App(Followed.ASSUMED, "", Optional.empty(), "", Map.of(), root.node().position());
    Node ref =
        known
            .find(FluxSources.GROUP, "GitRepository", FluxSources.OWN, root.namespace(), asker)
            .orElse(new Node.Missing(asker.position()))
            .get("spec", "ref");
    return ref.get("name").textOr(ref.get("branch").textOr("HEAD"));
  }

  private boolean mentionsFlux() {
    return manifestsBelow()
        .anyMatch(file -> tools.project.read(file).text().contains(".toolkit.fluxcd.io/v"));
  }

  /** The YAML files under the entry, at any depth. */
  Stream<Path> manifestsBelow() {
    return charts.projectTree().filesUnder(tools.project.name(folder()), entry.position()).stream()
        .filter(SourceTree::isYaml)
        .map(tools.project.root()::resolve)
        .filter(
            file ->
                Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && !tools.isGenerated(file));
  }
}
