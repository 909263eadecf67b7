package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.ArgoSource;
import berth.load.charts.GitRevision;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.render.helm.ValueLayers;
import berth.render.kustomize.SyncedBuild;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads what an Argo CD Application deploys. Its charts are left for the loader of releases. */
record ArgoApplication(Manifest object, SyncContext region) {
  Contents read() {
    Contents contents = new Contents();
    List<Pointer> sources = ArgoSource.sourcesOf(object);
    for (Pointer at : sources) {
      contents.read(
          object, sources.size() > 1 ? ArgoSource.partOf(at) : "", () -> read(at, contents));
    }
    return contents;
  }

  private void read(Pointer at, Contents contents) {
    Node written = object.node().at(at);
    Position position = object.node().position();
    if (object.node().get("spec", "sourceHydrator").isPresent()) {
      throw new OutOfReach("Argo CD syncs what its hydrator commits", "Check those pods yourself.");
    }
    if (written.isNull()) {
      throw new Failure(
          Code.INVALID_BASE, position, object + " has no source", "Give it `source` or `sources`.");
    }
    for (String field : List.of("repoURL", "path", "chart", "targetRevision")) {
      OutOfReach.requireRead(written.get(field), "its `" + field + "`");
    }
    requireNoPlugin(written);
    boolean oci = written.get("repoURL").text().startsWith("oci://");
    if (written.get("chart").isPresent() || (oci && written.get("helm").isPresent())) {
      contents.charts.add(at);
      return;
    }
    if (written.get("path").isNull() && written.get("ref").isPresent()) {
      return;
    }
    GitRevision revision = ArgoSource.revisionOf(written);
    SourceTree tree =
        new SourceTree(
            oci
                ? region
                    .charts()
                    .localTree(revision, position)
                    .orElseThrow(
                        () ->
                            new OutOfReach(
                                "berth does not download the OCI artifact " + revision.url(),
                                "Keep its files in the project, and name that folder under the"
                                    + " region's `repositories`."))
                : region.repository(revision, position),
            Optional.empty());
    if (region.isOverlay(tree, written.get("path"))) {
      return;
    }
    Path path = tree.folder(written.get("path"));
    UnaryOperator<Node> overridden = overrides(tree, written.get("path").textOr("."));
    Node source = overridden.apply(written);
    requireNoPlugin(source);
    boolean saysKustomize = !Nodes.isEmpty(source.get("kustomize"));
    boolean detects =
        !saysKustomize
            && Nodes.isEmpty(source.get("helm"))
            && !ArgoDirectory.isAskedFor(source.get("directory"));
    Pointer options = at.then("kustomize");
    Predicate<String> exists = region.componentExists(tree, path, position);
    BinaryOperator<Node> underSync =
        (own, sync) ->
            SyncOptions.ofArgo(own, overridden.apply(sync.at(at)).get("kustomize"), exists);
    if (saysKustomize || (detects && SyncedBuild.hasKustomization(path))) {
      Path file = SyncedBuild.kustomizationFile(tree.files(), path, position);
      Node own = SyncedBuild.readKustomization(tree.files(), file);
      SyncedFolder.Recipe recipe =
          new SyncedFolder.Recipe(
              tree, path, at, options, Optional.of(file), own, underSync, Variables.NONE);
      contents.folders.add(
          SyncedFolder.build(region.tools(), object, recipe, region.region().changesNothing()));
    } else if (!Nodes.isEmpty(source.get("helm"))
        || (detects && Files.isRegularFile(path.resolve(Chart.METADATA)))) {
      contents.charts.add(at);
    } else {
      if (source.get("directory", "recurse").isTrue()) {
        region.requireNoOverlaysIn(path, position);
      }
      ArgoDirectory directory =
          ArgoDirectory.read(tree, path, source.get("directory"), region.tools());
      Node own = Nodes.of(Map.of("resources", directory.files()), tree.positionOf(path));
      SyncedFolder.Recipe recipe =
          new SyncedFolder.Recipe(
              tree, path, at, options, Optional.empty(), own, underSync, Variables.NONE);
      contents.folders.add(
          new SyncedFolder(region.tools(), object, recipe, directory.objects(), Optional.empty()));
      if (!directory.jsonnet().isEmpty()) {
        throw new OutOfReach(
            "berth does not evaluate Jsonnet, such as " + directory.jsonnet().get(0),
            "Commit what it makes as YAML, or check those pods yourself.");
      }
    }
  }

  private static void requireNoPlugin(Node source) {
    if (source.get("plugin").isPresent()) {
      String name = source.get("plugin", "name").text();
      throw new OutOfReach(
          "a plugin of Argo CD makes them" + (name.isEmpty() ? "" : ", `" + name + "`"),
          "Check those pods yourself.");
    }
  }

  /** Files in the folder can replace what the source says, but not where it points. */
  private UnaryOperator<Node> overrides(SourceTree tree, String folder) {
    Position at = object.node().position();
    Path path = tree.top().resolve(StringUtils.stripStart(folder, "/"));
    List<Node> patches =
        Stream.of(".argocd-source.yaml", ".argocd-source-" + object.name() + ".yaml")
            .filter(name -> ProjectFiles.join(path, name).filter(Files::isRegularFile).isPresent())
            .flatMap(name -> tree.git().source(folder + "/" + name, at).stream())
            .map(YamlReader::document)
            .toList();
    return source -> patches.stream().reduce(source, ValueLayers::merge);
  }
}
