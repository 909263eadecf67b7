package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.FluxSources;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.model.policy.App;
import berth.render.Manifest;
import berth.render.kustomize.SyncedBuild;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;

/** Reads what a Flux Kustomization deploys. */
record FluxKustomization(Manifest object, App app, String namespace, SyncContext region) {
  private static final Pointer SPEC = Pointer.of("spec");
  private static final int DEEPEST_ARTIFACT = 5;

  Contents read() {
    Contents contents = new Contents();
    contents.read(object, "", () -> folder().ifPresent(contents.folders::add));
    return contents;
  }

  private Optional<SyncedFolder> folder() {
    Node spec = object.node().at(SPEC);
    Position at = object.node().position();
    if (spec.get("kubeConfig").isPresent()) {
      throw new OutOfReach(
          "with `kubeConfig`, it deploys to another cluster",
          "Make its path the entry of a region of its own.");
    }
    for (String field : List.of("path", "sourceRef", "components")) {
      OutOfReach.requireRead(spec.get(field), "its `" + field + "`");
    }
    SourceTree tree = source(spec.get("sourceRef"), namespace, 0);
    if (region.isOverlay(tree, spec.get("path"))) {
      return Optional.empty();
    }
    Path path = tree.folder(spec.get("path"));
    Optional<Path> file =
        SyncedBuild.hasKustomization(path)
            ? Optional.of(SyncedBuild.kustomizationFile(tree.files(), path, at))
            : Optional.empty();
    if (file.isEmpty()) {
      region.requireNoOverlaysIn(path, at);
    }
    Node own =
        file.map(found -> SyncedBuild.readKustomization(tree.files(), found))
            .orElseGet(
                () -> Nodes.of(Map.of("resources", scan(tree, path)), tree.positionOf(path)));
    Predicate<String> exists = region.componentExists(tree, path, at);
    Variables variables =
        spec.get("postBuild").isNull()
            ? Variables.NONE
            : Variables.of(
                object.node(),
                (kind, name) -> region.known().find("", kind, name, namespace, app),
                region.entry().variables());
    SyncedFolder.Recipe recipe =
        new SyncedFolder.Recipe(
            tree,
            path,
            SPEC,
            SPEC,
            file,
            own,
            (base, sync) -> SyncOptions.ofFlux(base, sync.at(SPEC), exists),
            variables);
    return Optional.of(SyncedFolder.build(region, object, recipe));
  }

  private List<String> scan(SourceTree tree, Path folder) {
    return tree.scan(folder, object.node().position()).stream()
        .filter(name -> !region.tools().isGenerated(folder.resolve(name)))
        .toList();
  }

  private SourceTree source(Node reference, String near, int depth) {
    String kind = reference.get("kind").text();
    String name = reference.get("name").text();
    String where = reference.get("namespace").textOr(near);
    Position at = reference.position();
    Node source =
        region.known().find(FluxSources.GROUP, kind, name, where, app).orElse(new Node.Missing(at));
    Node spec = source.get("spec");
    String title = "its " + kind + " `" + name + "`";
    if (source.get("artifact").isPresent() && depth < DEEPEST_ARTIFACT) {
      return Artifacts.of(
          source.get("artifact"),
          alias -> source(aliased(source, alias), where, depth + 1),
          region.tools());
    }
    boolean git = kind.equals("GitRepository");
    Optional<GitRevision> revision =
        FluxSources.isOwn(name, where, spec)
            ? Optional.of(FluxSources.CHECKOUT)
            : FluxSources.revisionOf(
                name,
                where,
                git ? spec : Nodes.with(spec, Pointer.of("ref"), new Node.Missing(at)));
    if (revision.isEmpty()) {
      throw source.isNull()
          ? new OutOfReach(
              title + " is not among the objects that the region deploys",
              "Put it where the entry, or an app of the region, deploys it.")
          : new OutOfReach(
              title + " is no source that berth reads",
              "Sync a GitRepository, or check those pods yourself.");
    }
    if (!revision.get().url().isEmpty()) {
      OutOfReach.requireRead(spec, title);
    }
    GitTree tree =
        git
            ? region.repository(revision.get(), at)
            : region
                .charts()
                .localTree(revision.get(), at)
                .orElseThrow(
                    () ->
                        new OutOfReach(
                            "berth does not download " + title,
                            "Keep its files in the project, and add `repositories: {\""
                                + revision.get().url()
                                + "\": FOLDER}` to the region."));
    for (Node included : spec.get("include").items()) {
      String place = included.get("toPath").textOr(included.get("repository", "name").text());
      if (!tree.holds(place, at)) {
        throw new OutOfReach(
            title + " includes another repository at `" + place + "`",
            "Give that repository a Kustomization of its own.");
      }
    }
    return new SourceTree(tree, Optional.of(rulesOf(spec)));
  }

  /** A sparse checkout leaves out as much as these rules do. */
  private static String rulesOf(Node spec) {
    List<String> only = spec.get("sparseCheckout").texts();
    return (only.isEmpty() ? "" : "/*\n")
        + only.stream()
            .map(folder -> "!/" + FilenameUtils.normalize(folder, true) + "\n")
            .collect(Collectors.joining())
        + spec.get("ignore").text();
  }

  private static Node aliased(Node artifact, String alias) {
    return artifact.get("sources").items().stream()
        .filter(source -> source.get("alias").text().equals(alias))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    Code.INVALID_BASE,
                    artifact.position(),
                    "the ArtifactGenerator has no source with the alias `" + alias + "`",
                    "Correct its `from`."));
  }
}
