package berth.load.tree;

import berth.load.Followed;
import berth.load.LoadedApp;
import berth.model.policy.App;
import berth.model.policy.Entry;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Flux Kustomization or an Argo CD Application that the entry leads to. */
public final class SyncNode {
  /**
   * Where the object comes from.
   *
   * @param folder the one that holds it; empty if a template makes it
   * @param maker the ApplicationSet, or the release, whose template makes it
   */
  public record Descent(SyncNode parent, Optional<SyncedFolder> folder, Optional<Manifest> maker) {}

  private final Manifest object;
  private final Optional<Descent> descent;
  private final boolean inRegion;
  final Contents contents = new Contents();
  private App app;
  private ChartValues values;

  SyncNode(Manifest object, Optional<Descent> descent, boolean inRegion, Entry entry) {
    this.object = object;
    this.descent = descent;
    this.inRegion = inRegion;
    String namespace =
        Followed.isApplication(object)
            ? object.node().get("spec", "destination", "namespace").text()
            : "";
    this.app =
        new App(key(), "", Optional.empty(), namespace, entry.releases(), object.node().position());
    this.values = new ChartValues(object, Map.of(), Map.of());
  }

  public Manifest object() {
    return object;
  }

  /** Empty for the root. */
  public Optional<Descent> descent() {
    return descent;
  }

  /** The ApplicationSet, or the release, whose template makes the object. */
  public Optional<Manifest> maker() {
    return descent.flatMap(Descent::maker);
  }

  public boolean isOfSet() {
    return maker().filter(Followed::isSet).isPresent();
  }

  /** That of the object itself; may be empty. */
  String namespace() {
    return object.namespace().isEmpty()
        ? descent.map(one -> one.parent().app.namespace()).orElse("")
        : object.namespace();
  }

  String key() {
    return object.kind() + "/" + namespace() + "/" + object.name();
  }

  public Stream<SyncNode> ancestors() {
    return descent.stream()
        .flatMap(one -> Stream.concat(Stream.of(one.parent()), one.parent().ancestors()));
  }

  /** False for one that only leads on to the region, from the cluster that Argo CD runs in. */
  public boolean isInRegion() {
    return inRegion;
  }

  /** Whether a patch of the folder above reaches the object in the cluster. */
  public boolean isPatchable() {
    Node annotations = object.node().get("metadata", "annotations");
    return descent.flatMap(Descent::folder).isPresent()
        && !annotations
            .get("kustomize.toolkit.fluxcd.io/ssa")
            .text()
            .matches("(?i)Ignore|IfNotPresent")
        && !annotations.get("kustomize.toolkit.fluxcd.io/reconcile").text().equals("disabled");
  }

  public App app() {
    return app;
  }

  void name(String name) {
    app = new App(name, "", Optional.empty(), app.namespace(), app.releases(), app.position());
  }

  public List<SyncedFolder> folders() {
    return contents.folders;
  }

  /** Those of an Application's sources that are charts. */
  public List<Pointer> charts() {
    return contents.charts;
  }

  /** Whether it deploys something that is in none of its folders' objects. */
  public boolean hasUnreadSource() {
    return contents.gaps.stream().anyMatch(gap -> gap.object().equals(object));
  }

  public ChartValues values() {
    return values;
  }

  void take(Contents read, SyncContext region) {
    contents.folders.addAll(read.folders);
    contents.charts.addAll(read.charts);
    contents.gaps.addAll(read.gaps);
    read.folders.forEach(folder -> contents.gaps.addAll(folder.gaps()));
    values = ChartValues.of(object, read.charts, isPatchable(), region);
  }

  List<Manifest> objects() {
    return contents.folders.stream().flatMap(folder -> folder.objects().stream()).toList();
  }

  LoadedApp withoutReleases() {
    return new LoadedApp(
        app,
        Optional.empty(),
        new Manifests(objects()),
        List.of(),
        Optional.of(new Followed(values.application(), contents.charts, contents.gaps)));
  }
}
