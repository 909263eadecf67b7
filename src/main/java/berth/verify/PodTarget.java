package berth.verify;

import berth.compile.patch.ReleaseEdits;
import berth.compile.patch.ReleaseEdits.PodSite;
import berth.load.PlacementValue;
import berth.model.scheduling.Placement;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.render.helm.RenderedChart;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One pod template of a rendered release, and what the plan wants of it.
 *
 * @param key of its object in the render
 * @param changes that lead from {@code before} to {@code wanted}
 */
record PodTarget(
    PodSite site, String key, Placement before, Placement wanted, List<SourcedSetting> changes) {
  private static final Set<String> NUMBERS = Set.of("weight", "tolerationSeconds");

  static PodTarget of(PodSite site, ReleaseEdits edits) {
    Node object = site.manifest().node();
    Placement before = read(site, object);
    Placement wanted = read(site, edits.pods().of(site.manifest()).patch().result());
    String key = edits.release().rendering().orElseThrow().keyOf(site.manifest());
    return new PodTarget(
        site, key, before, wanted, wanted.equals(before) ? List.of() : site.placed().changes());
  }

  private static Placement read(PodSite site, Node object) {
    return SourcedSetting.placement(site.fields().read(object));
  }

  Placement in(RenderedChart render) {
    return read(site, render.node(key));
  }

  /** A template that does not quote makes a number of "5", which the API server refuses. */
  boolean losesQuotesIn(RenderedChart render) {
    return countUnquoted(render.node(key)) > countUnquoted(site.manifest().node());
  }

  private int countUnquoted(Node object) {
    List<Node> found = new ArrayList<>();
    for (Pointer field : site.fields().all()) {
      Nodes.walk(
          object.at(field),
          (path, node) -> {
            if (node instanceof Node.Scalar scalar
                && node.isPresent()
                && (!(node.value() instanceof String)
                    || (scalar.plain() && node.flag().isPresent()))
                && path.stream().noneMatch(NUMBERS::contains)) {
              found.add(node);
            }
          });
    }
    return found.size();
  }

  boolean isReachedBy(PlacementValue value) {
    return value.reaches(key, site.fields());
  }

  /** Whether giving it this setting leaves it as planned. */
  boolean accepts(Setting setting) {
    return wanted.has(setting);
  }

  /** The changes that a render does not show. */
  List<SourcedSetting> lacking(RenderedChart render) {
    Placement found = in(render);
    return isAsPlanned(found)
        ? List.of()
        : changes.stream().filter(change -> !found.has(change.setting())).toList();
  }

  boolean isAsPlanned(Placement found) {
    // A DaemonSet's pods have no choice of node, so their preferences are of no account.
    boolean chooses = !site.placed().workload().isDaemon();
    return isOnTheWay(found)
        && wanted.tolerations().stream().allMatch(one -> found.has(one))
        && found.nodeSelector().equals(wanted.nodeSelector())
        && same(found.required(), wanted.required())
        && (!chooses || found.preferred().containsAll(wanted.preferred()));
  }

  /** Whether it has lost nothing that it should keep, and gained nothing that it should not. */
  boolean isOnTheWay(Placement found) {
    Set<String> keys = new HashSet<>(found.nodeSelector().keySet());
    keys.addAll(before.nodeSelector().keySet());
    return keys.stream()
            .map(key -> new Selection(key, found.nodeSelector().get(key)))
            .allMatch(selection -> before.has(selection) || wanted.has(selection))
        && before.tolerations().stream().allMatch(one -> found.has(one))
        && found.tolerations().stream().allMatch(this::accepts)
        && found.preferred().containsAll(before.preferred())
        && wanted.preferred().containsAll(found.preferred())
        && (same(found.required(), before.required()) || same(found.required(), wanted.required()));
  }

  private static boolean same(RequiredAffinity one, RequiredAffinity other) {
    return unordered(one).equals(unordered(other));
  }

  private static Set<Object> unordered(RequiredAffinity affinity) {
    return affinity.terms().stream()
        .map(term -> List.of(Set.copyOf(term.labels()), Set.copyOf(term.fields())))
        .collect(Collectors.toSet());
  }
}
