package berth.compile.check;

import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.model.scheduling.LabelSelector;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Obstacle;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Verdict;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The limits that topology spread constraints with {@code DoNotSchedule} set. */
final class HardSpread {
  private HardSpread() {}

  static List<Node> constraints(Judged judged) {
    List<Node> hard = new ArrayList<>();
    for (Node constraint : judged.spec().get("topologySpreadConstraints").items()) {
      if (constraint.get("whenUnsatisfiable").text().equals("DoNotSchedule")
          && !keyOf(constraint).contains("{")) {
        hard.add(constraint);
      }
    }
    return hard;
  }

  private static String keyOf(Node constraint) {
    return constraint.get("topologyKey").text();
  }

  /** A node must have the label of every constraint. Returns whether some node may. */
  static boolean checkLabels(
      Judged judged, List<Node> constraints, JudgedRegion region, Findings findings) {
    List<String> keys = constraints.stream().map(HardSpread::keyOf).distinct().toList();
    if (keys.isEmpty()
        || judged.reachable(region.pools(), List.of()).stream()
            .anyMatch(nodes -> mayHaveAll(nodes, keys))) {
      return true;
    }
    findings.disprove(
        judged,
        judged.finding(
            Code.CANNOT_SPREAD,
            constraints.get(0).position(),
            "it must be spread by "
                + String.join(" and ", keys)
                + ", which none of its pools has, so its pods would stay Pending",
            "Declare the label on the pools that have it, or spread by another."));
    return false;
  }

  private static boolean mayHaveAll(Nodeset nodes, List<String> keys) {
    return keys.stream()
        .allMatch(key -> nodes.labels().containsKey(key) || nodes.mayHaveUndeclared(key));
  }

  /**
   * Skew is measured from the emptiest domain. Where one stays empty, or there are fewer than
   * {@code minDomains}, each of the others holds no more than {@code maxSkew} pods.
   */
  static Optional<Crowding.Ceiling> ceiling(
      ReplicatedPods pods, Node constraint, JudgedRegion region) {
    TopologyDomains domains =
        TopologyDomains.of(List.of(pods.judged()), keyOf(constraint), region.pools());
    long skew = Requirement.integer(constraint.get("maxSkew").text()).orElse(0);
    // The scheduler counts no pods for an empty selector.
    if (domains.most().isEmpty()
        || skew < 1
        || !pods.selects(constraint, pods)
        || LabelSelector.read(constraint.get("labelSelector")).requirements().isEmpty()) {
      return Optional.empty();
    }
    long most = domains.most().getAsLong();
    long least = Requirement.integer(constraint.get("minDomains").textOr("1")).orElse(1);
    if (most * skew > pods.count() || mayBeFilledByOthers(pods, constraint, region)) {
      return Optional.empty();
    }
    Optional<String> why =
        most < least
            ? Optional.of("fewer than its `minDomains`")
            : emptyDomain(pods.judged(), constraint, domains, region.pools())
                .map(name -> "while the scheduler also counts " + name + ", where it cannot run");
    return why.map(
        text ->
            new Crowding.Ceiling(
                Code.CANNOT_SPREAD,
                constraint.position(),
                pods.count(),
                most * skew,
                "its topology spread has a `maxSkew` of "
                    + skew
                    + ", and its pools can have "
                    + domains.count(most)
                    + ", "
                    + text,
                ReplicatedPods.spansRevisions(constraint)));
  }

  private static boolean mayBeFilledByOthers(
      ReplicatedPods pods, Node constraint, JudgedRegion region) {
    LabelSelector selector = LabelSelector.read(constraint.get("labelSelector"));
    Workload own = pods.judged().placed().workload();
    return region.workloads().stream()
        .map(other -> other.placed().workload())
        .anyMatch(
            other ->
                !other.equals(own)
                    && other.id().namespace().equals(own.id().namespace())
                    && selector.selects(other.labels()));
  }

  /**
   * By default the scheduler counts nodes whose taints the pod does not tolerate. Only a pool that
   * lists its host names is sure to have any.
   */
  private static Optional<String> emptyDomain(
      Judged judged, Node constraint, TopologyDomains reached, List<RegionPool> pools) {
    String key = reached.key();
    boolean byHost = key.equals(Nodeset.HOSTNAME);
    if (!byHost
        && judged.reachable(pools, List.of()).stream()
            .anyMatch(nodes -> nodes.mayHaveUndeclared(key))) {
      return Optional.empty();
    }
    List<String> keys = constraints(judged).stream().map(HardSpread::keyOf).toList();
    boolean byTaints = constraint.get("nodeTaintsPolicy").text().equals("Honor");
    boolean byLabels = !constraint.get("nodeAffinityPolicy").text().equals("Ignore");
    for (RegionPool pool : pools) {
      Nodeset nodes = pool.open();
      if (nodes.valuesOf(Nodeset.HOSTNAME).isEmpty()
          || !nodes.labels().keySet().containsAll(keys)) {
        continue;
      }
      for (Nodeset part : nodes.splitBy(List.of(key))) {
        String value = part.valuesOf(key).get(0);
        Verdict labels = judged.judge(part.untainted());
        boolean tolerated =
            judged.judge(part).obstacles().stream()
                .noneMatch(Obstacle.Untolerated.class::isInstance);
        if (!reached.named().contains(value)
            && (!byTaints || tolerated)
            && (!byLabels || (labels.isSure() && labels.obstacles().isEmpty()))) {
          return Optional.of(value + " of pool " + pool.name());
        }
      }
    }
    return Optional.empty();
  }
}
