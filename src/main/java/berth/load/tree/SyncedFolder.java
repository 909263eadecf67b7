package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.Followed;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.kustomize.Base;
import berth.render.kustomize.BaseTree;
import berth.render.kustomize.SyncedBuild;
import berth.work.Attempt;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** A folder that a Flux Kustomization, or one source of an Argo CD Application, deploys. */
public final class SyncedFolder {
  /**
   * How it is built.
   *
   * @param source where the sync object describes it
   * @param options where the sync object has its {@code patches} and {@code components}
   * @param file its kustomization, if it has one that is used
   * @param own that kustomization, or else one that lists what is synced
   * @param underSync makes the kustomization that is built, from {@code own} and the sync object
   */
  record Recipe(
      SourceTree tree,
      Path path,
      Pointer source,
      Pointer options,
      Optional<Path> file,
      Node own,
      BinaryOperator<Node> underSync,
      Variables variables) {}

  /**
   * What a trial build differs in from the one that berth plans on.
   *
   * @param component one of berth's that is listed last, if the folder does not list it
   * @param files the texts of berth's files, by path from the project root
   */
  public record Trial(Node syncObject, Optional<String> component, Map<String, String> files) {}

  private final TreeTools tools;
  private final Manifest syncObject;
  private final Recipe recipe;
  private final Optional<SyncedBuild> build;
  private final List<Node> substituted;
  private final List<Manifest> objects = new ArrayList<>();
  private final Map<Manifest, Node> written = new HashMap<>();
  private final List<Followed.Gap> gaps = new ArrayList<>();

  SyncedFolder(
      TreeTools tools,
      Manifest syncObject,
      Recipe recipe,
      List<Node> built,
      Optional<SyncedBuild> build) {
    this.tools = tools;
    this.syncObject = syncObject;
    this.recipe = recipe;
    this.build = build;
    this.substituted = substitute(built);
    for (int i = 0; i < built.size(); i++) {
      Manifest object = Manifest.unmoved(substituted.get(i), List.of());
      Optional<String> variable =
          tools.patchableKinds.contains(object.kind())
                  || Followed.isSyncObject(object)
                  || object.is("", "Secret")
              ? recipe.variables().bearingOn(built.get(i))
              : Optional.empty();
      if (variable.isPresent()) {
        gaps.add(
            new Followed.Gap(object, "", OutOfReach.unread(variable.get(), "their placement").why));
      } else {
        objects.add(object);
        written.put(object, built.get(i));
      }
    }
  }

  /** Builds a folder with Kustomize, or as Kustomize would. */
  static SyncedFolder build(SyncContext context, Manifest syncObject, Recipe recipe) {
    TreeTools tools = context.tools();
    Node kustomization = recipe.underSync().apply(recipe.own(), syncObject.node());
    ProjectFiles files = recipe.tree().files();
    Position at = syncObject.node().position();
    Attempt<TreeTools.Built> attempt = tools.build(files, recipe.path(), kustomization, at);
    if (attempt.result().isEmpty()) {
      Failure failure = new Failure(attempt.diagnostics());
      if (context.region().changesNothing()
          && failure.is(Code.KUSTOMIZE_FAILED)
          && tools.walk(files, recipe.path(), kustomization, at).downloads()) {
        throw new OutOfReach(
            failure.getMessage() + ", which downloads a base or a chart",
            "Run `kustomize build --enable-helm` on it to see why.");
      }
      throw failure;
    }
    SyncedBuild build = attempt.result().get().build();
    build.tree().files().forEach(recipe.tree().git().read());
    recipe.tree().noteRead(recipe.file().orElse(recipe.path()));
    SyncedFolder folder =
        new SyncedFolder(
            tools, syncObject, recipe, attempt.result().get().objects(), Optional.of(build));
    build.generatedResources().stream()
        .filter(overlay -> !context.isOwnOverlay(overlay))
        .findFirst()
        .ifPresent(
            overlay ->
                folder.gaps.add(
                    new Followed.Gap(syncObject, "", context.foreignOverlay(overlay).why)));
    return folder;
  }

  private List<Node> substitute(List<Node> built) {
    return recipe.variables().substitute(built, tools.substitution, syncObject.node().position());
  }

  /** As they are deployed without berth. */
  public List<Manifest> objects() {
    return objects;
  }

  /** One of its objects as a patch finds it, with its variables still in it. */
  public Node beforeSubstitution(Manifest object) {
    return written.getOrDefault(object, object.node());
  }

  List<Followed.Gap> gaps() {
    return gaps;
  }

  Path path() {
    return recipe.path();
  }

  /** As messages name it. */
  public String name() {
    return StringUtils.defaultIfEmpty(recipe.tree().files().shown(recipe.path()), ".");
  }

  public Pointer source() {
    return recipe.source();
  }

  public Pointer options() {
    return recipe.options();
  }

  /** Empty for a folder that is synced without a kustomization. */
  public Optional<String> kustomizationFile() {
    return recipe.file().map(recipe.tree().files()::shown);
  }

  /** Its own, or else the one that deploys what is synced now. */
  public Node kustomization() {
    return recipe.own();
  }

  /** Argo CD applies the files of a folder without a kustomization as they are. */
  public boolean takesPatches() {
    return recipe.file().isPresent() || Followed.isKustomization(syncObject);
  }

  /** Whether patches in its sync object would be used. A file in the folder can replace them. */
  public boolean heedsSyncObject() {
    Node mark = Nodes.of(List.of(Map.of("patch", "berth")), syncObject.node().position());
    Node marked = Nodes.with(syncObject.node(), recipe.options().then("patches"), mark);
    return recipe.underSync().apply(recipe.own(), marked).get("patches").items().stream()
        .anyMatch(one -> one.get("patch").text().equals("berth"));
  }

  /** berth's folders that it lists, from the project root. */
  public List<String> generated() {
    return build.map(SyncedBuild::generated).orElse(List.of());
  }

  /** The path from it to a folder of the project; empty if its source is not the project's. */
  public Optional<String> pathTo(String projectFolder) {
    Path target = tools.project.root().resolve(projectFolder).normalize();
    return tools.project.contains(recipe.path())
            && tools.project.contains(target)
            && target.startsWith(recipe.tree().top())
        ? Optional.of(FilenameUtils.separatorsToUnix(recipe.path().relativize(target).toString()))
        : Optional.empty();
  }

  /** Whether its source leaves out a file of the project. */
  public boolean isIgnored(String projectFile) {
    return recipe
        .tree()
        .ignores(tools.project.root().resolve(projectFile), false, syncObject.node().position());
  }

  /** All that it deploys without berth, also the objects that {@link #objects} leaves out. */
  public List<Node> asLoaded() {
    return substituted;
  }

  /** Whether {@link #asLoaded} is berth's own reading of the files, and no program's output. */
  public boolean isPlain() {
    return build.map(one -> one.tree().plainResources().isPresent()).orElse(true);
  }

  /** What the real programs make of it. */
  public List<Node> build(Trial trial) {
    return substitute(
        unsubstituted(trial, List.of()).stream().map(one -> SyncedBuild.read(one).node()).toList());
  }

  private List<Node> unsubstituted(Trial trial, List<Object> morePatches) {
    Node own = recipe.own();
    if (trial.component().isPresent() && !generated().contains(trial.component().get())) {
      own =
          SyncOptions.appending(
              own, "components", List.of(pathTo(trial.component().get()).orElseThrow()));
    }
    Node whole =
        SyncOptions.appending(
            recipe.underSync().apply(own, trial.syncObject()), "patches", morePatches);
    return tools
        .walk(recipe.tree().files(), recipe.path(), whole, syncObject.node().position())
        .build(tools.kustomize, trial.files());
  }

  /**
   * Its objects, with the names that they have when a patch is applied: one of a Component of
   * berth's, or else the sync object's last.
   */
  public Base addressed(Set<String> kinds, Optional<String> component) {
    Node kustomization = recipe.underSync().apply(recipe.own(), syncObject.node());
    BaseTree tree =
        tools
            .walk(recipe.tree().files(), recipe.path(), kustomization, syncObject.node().position())
            .tree();
    if (isPlain()) {
      return new Base(
          tree,
          objects.stream()
              .map(
                  object -> {
                    Manifest.Address address =
                        Manifest.Address.of(beforeSubstitution(object).get("metadata"));
                    return new Manifest(object.node(), address, address, List.of());
                  })
              .toList());
    }
    Map<String, Object> probing = SyncedBuild.component();
    probing.put("patches", List.of(SyncedBuild.probe(kinds)));
    Map<String, String> files =
        component
            .map(folder -> Map.of(folder + "/kustomization.yaml", YamlWriter.write(probing)))
            .orElse(Map.of());
    List<Manifest> probed =
        unsubstituted(
                new Trial(syncObject.node(), component, files),
                component.isPresent() ? List.of() : List.of(SyncedBuild.probe(kinds)))
            .stream()
            .map(SyncedBuild::read)
            .toList();
    List<Node> substituted = substitute(probed.stream().map(Manifest::node).toList());
    List<Manifest> all = new ArrayList<>();
    for (int i = 0; i < probed.size(); i++) {
      all.add(
          new Manifest(
              substituted.get(i), probed.get(i).current(), probed.get(i).original(), List.of()));
    }
    return new Base(tree, all);
  }
}
