package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.load.Followed;
import berth.load.Release.Sight;
import berth.load.sets.ApplicationSets;
import berth.render.Manifest;
import berth.work.Attempt;
import berth.work.Parallel;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One walk down from the root, level by level, with what earlier walks have found. */
final class TreeWalk {
  private static final int DEEPEST = 30;
  private static final int MOST_APPS = 5000;

  /** A sync object that a release's chart makes. */
  record Rendered(Manifest release, Manifest object) {}

  final List<SyncNode> nodes = new ArrayList<>();
  final Diagnostics diagnostics = new Diagnostics();

  /** The first object in the tree that syncs the entry. */
  Optional<Manifest> includedRoot = Optional.empty();

  /** The Applications for other clusters. */
  final List<Manifest> passedOver = new ArrayList<>();

  private final SyncContext region;
  private final Roots roots;
  private final Destinations destinations;
  private final Function<Manifest, ApplicationSets.Expansion> expand;
  private final Map<String, List<Rendered>> rendered;
  private final Map<String, SyncNode> byKey = new HashMap<>();

  /** {@code rendered} is by the key of the node that has the release. */
  TreeWalk(
      SyncContext region,
      Roots roots,
      Function<Manifest, ApplicationSets.Expansion> expand,
      Map<String, List<Rendered>> rendered) {
    this.region = region;
    this.roots = roots;
    this.destinations = new Destinations(region.entry().cluster());
    this.expand = expand;
    this.rendered = rendered;
  }

  void run(Manifest root) {
    Destinations.Target target = destinations.of(root, destinations.ofEntry());
    SyncNode top =
        new SyncNode(
            root,
            Optional.empty(),
            target != Destinations.Target.HUB && target != Destinations.Target.OTHER,
            region.entry());
    byKey.put(top.key(), top);
    List<SyncNode> level = List.of(top);
    for (int depth = 0; !level.isEmpty(); depth++) {
      if (depth > DEEPEST || nodes.size() + level.size() > MOST_APPS) {
        diagnostics.add(
            Diagnostic.of(
                Code.LIMIT_EXCEEDED,
                level.get(0).object().node().position(),
                depth > DEEPEST
                    ? "sync objects are nested more than " + DEEPEST + " deep"
                    : "the entry leads to more than " + MOST_APPS + " apps",
                "Look for a folder or a chart that syncs itself under ever new names."));
        return;
      }
      List<Attempt<SyncNode>> read = Parallel.map(level, node -> Attempt.of(() -> read(node)));
      nodes.addAll(level);
      List<SyncNode> next = new ArrayList<>();
      for (Attempt<SyncNode> attempt : read) {
        attempt
            .report(diagnostics)
            .ifPresent(node -> region.known().add(node.app(), node.objects()));
      }
      for (Attempt<SyncNode> attempt : read) {
        attempt.result().ifPresent(node -> addChildren(node, next));
      }
      level = next;
    }
  }

  private SyncNode read(SyncNode node) {
    if (node.contents.gaps.isEmpty()) {
      Manifest object = node.object();
      node.take(
          Followed.isKustomization(object)
              ? new FluxKustomization(object, node.app(), node.namespace(), region).read()
              : new ArgoApplication(object, region).read(),
          region);
    }
    return node;
  }

  private void addChildren(SyncNode node, List<SyncNode> next) {
    for (SyncedFolder folder : node.folders()) {
      for (Manifest object : folder.objects()) {
        if (Followed.isSyncObject(object)) {
          addChild(object, new SyncNode.Descent(node, Optional.of(folder), Optional.empty()), next);
        }
      }
    }
    for (Rendered one : rendered.getOrDefault(node.key(), List.of())) {
      addChild(
          one.object(),
          new SyncNode.Descent(node, Optional.empty(), Optional.of(one.release())),
          next);
    }
  }

  private void addChild(Manifest object, SyncNode.Descent descent, List<SyncNode> next) {
    SyncNode parent = descent.parent();
    if (Followed.isSet(object)) {
      Attempt.of(() -> expand.apply(object))
          .report(diagnostics)
          .ifPresent(expansion -> addExpansion(object, expansion, parent, next));
      return;
    }
    Destinations.Target target =
        destinations.of(
            object, parent.isInRegion() ? Destinations.Target.REGION : Destinations.Target.HUB);
    SyncNode child =
        new SyncNode(
            object, Optional.of(descent), target != Destinations.Target.HUB, region.entry());
    if (target == Destinations.Target.OTHER) {
      passedOver.add(object);
      return;
    }
    if (isRoot(child)) {
      return;
    }
    SyncNode same = byKey.putIfAbsent(child.key(), child);
    if (same != null) {
      diagnostics.add(twice(child, same));
      return;
    }
    if (target == Destinations.Target.UNKNOWN) {
      child.contents.gaps.add(new Followed.Gap(object, "", Destinations.unknown(object)));
    }
    next.add(child);
  }

  private void addExpansion(
      Manifest set, ApplicationSets.Expansion expansion, SyncNode parent, List<SyncNode> next) {
    for (Node application : expansion.applications()) {
      addChild(
          Manifest.unmoved(application, List.of()),
          new SyncNode.Descent(parent, Optional.empty(), Optional.of(set)),
          next);
    }
    List<ApplicationSets.Gap> gaps = expansion.gaps().stream().distinct().toList();
    for (int i = 0; i < gaps.size(); i++) {
      Sight.Unseen why = new Sight.Unseen(gaps.get(i).reason(), gaps.get(i).remedy());
      parent.contents.gaps.add(new Followed.Gap(set, i == 0 ? "" : Integer.toString(i + 1), why));
    }
  }

  /** The root may sync itself, and that is no second app. */
  private boolean isRoot(SyncNode child) {
    SyncNode top = nodes.get(0);
    if (child.key().equals(top.key()) && roots.syncsEntry(child.object())) {
      return true;
    }
    // One chart can serve many apps, each with values of its own.
    if (includedRoot.isEmpty()
        && top.charts().isEmpty()
        && top.object().name().equals(Followed.ASSUMED)
        && roots.syncsEntry(child.object())) {
      includedRoot = Optional.of(child.object());
      return true;
    }
    return false;
  }

  private static Diagnostic twice(SyncNode child, SyncNode first) {
    List<SyncNode> above = child.ancestors().toList();
    Position at = child.object().node().position();
    if (!above.contains(first)) {
      return Diagnostic.of(
              Code.DUPLICATE_OBJECT,
              at,
              "two apps deploy " + child.object() + ", so their syncs would undo each other",
              "Keep it in one of them.")
          .note("the other is here", first.object().node().position());
    }
    List<String> loop = new ArrayList<>(List.of(child.object().name()));
    above.subList(0, above.indexOf(first) + 1).forEach(node -> loop.add(0, node.object().name()));
    return Diagnostic.of(
            Code.INVALID_SYNC,
            at,
            "sync objects form a loop: " + String.join(" -> ", loop),
            "Keep "
                + child.object()
                + " in one folder. If its first copy is only applied by hand, make its path the"
                + " region's entry.")
        .note("the first copy is here", first.object().node().position());
  }
}
