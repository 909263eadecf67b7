package berth.compile.check;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.model.scheduling.HostPort;
import berth.model.scheduling.Nodeset;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Holds the pods that must be apart against the nodes and zones that their pools can have. It finds
 * upper limits, and does not pack.
 */
final class Crowding {
  private final List<Judged> workloads;
  private final JudgedRegion region;
  private final Findings findings;
  private final List<ReplicatedPods> replicated = new ArrayList<>();

  Crowding(List<Judged> workloads, JudgedRegion region, Findings findings) {
    this.workloads = workloads;
    this.region = region;
    this.findings = findings;
  }

  private record Sociability(boolean mindsOtherPods) {}

  /** Whether it has anti-affinity, a hard spread or a host port. */
  static boolean mindsOtherPods(Judged judged) {
    return judged
        .placed()
        .workload()
        .fact(
            Sociability.class,
            () ->
                new Sociability(
                    !ReplicatedPods.antiAffinity(judged).isEmpty()
                        || !HardSpread.constraints(judged).isEmpty()
                        || !HostPort.of(judged.pod()).isEmpty()))
        .mindsOtherPods();
  }

  void check() {
    for (Judged judged : workloads) {
      if (!mindsOtherPods(judged)) {
        continue;
      }
      List<Node> spread =
          judged.pod().nodeName().isEmpty() ? HardSpread.constraints(judged) : List.of();
      Set<String> apartBy = new TreeSet<>();
      for (Node term : ReplicatedPods.antiAffinity(judged)) {
        apartBy.add(term.get("topologyKey").text());
      }
      if (!HostPort.of(judged.pod()).isEmpty()) {
        apartBy.add(Nodeset.HOSTNAME);
      }
      if ((spread.isEmpty() && apartBy.isEmpty())
          || !HardSpread.checkLabels(judged, spread, region, findings)) {
        continue;
      }
      Optional<ReplicatedPods> pods = ReplicatedPods.of(judged, region);
      if (pods.isPresent()) {
        List<Ceiling> ceilings = new ArrayList<>();
        for (String key : apartBy) {
          ceilings.addAll(apart(pods.get(), key));
        }
        for (Node constraint : spread) {
          HardSpread.ceiling(pods.get(), constraint, region).ifPresent(ceilings::add);
        }
        report(pods.get(), ceilings);
      }
    }
  }

  /**
   * A limit on how many pods can run at once.
   *
   * @param wanted how many must, those of other workloads included
   * @param countsOldPods whether a rollout's new pod meets the same limit
   */
  record Ceiling(
      Code code, Position position, long wanted, long most, String reason, boolean countsOldPods) {}

  private List<Ceiling> apart(ReplicatedPods pods, String key) {
    TopologyDomains own = TopologyDomains.of(List.of(pods.judged()), key, region.pools());
    // Anti-affinity does not bind a node that lacks the label.
    if (own.unlabelled() || own.most().isEmpty()) {
      if (!own.unlabelled() && pods.count() > 1 && pods.excludes(pods, key)) {
        own.uncounted().forEach(pool -> findings.noData("pools without a node count", pool));
      }
      return List.of();
    }
    List<ReplicatedPods> group = new ArrayList<>(List.of(pods));
    List<Ceiling> ceilings = new ArrayList<>();
    ceiling(group, key).ifPresent(ceilings::add);
    for (ReplicatedPods other : replicated()) {
      if (!other.object().equals(pods.object())
          && group.stream().allMatch(member -> member.excludes(other, key))
          && keepsWithin(other.judged(), pods.judged())) {
        group.add(other);
      }
    }
    if (group.size() > 1) {
      ceiling(group, key).ifPresent(ceilings::add);
    }
    return ceilings;
  }

  private boolean keepsWithin(Judged inner, Judged outer) {
    return IntStream.range(0, region.pools().size())
        .allMatch(pool -> !inner.mayRunOn(pool) || outer.mayRunOn(pool));
  }

  /** No two workloads of the group can share a domain. The first is the one that is judged. */
  private Optional<Ceiling> ceiling(List<ReplicatedPods> group, String key) {
    ReplicatedPods pods = group.get(0);
    ReplicatedPods rival = group.get(group.size() - 1);
    TopologyDomains domains =
        TopologyDomains.of(
            group.stream().map(ReplicatedPods::judged).toList(), key, region.pools());
    Optional<HostPort> port = pods.portAgainst(rival, key);
    Optional<Node> term = pods.termAgainst(rival, key);
    if (domains.most().isEmpty() || !pods.excludes(rival, key)) {
      return Optional.empty();
    }
    long wanted =
        group.stream().mapToLong(member -> member.excludes(member, key) ? member.count() : 1).sum();
    String others =
        group.size() == 1
            ? ""
            : ", with those of "
                + Words.some(
                    group.stream()
                        .skip(1)
                        .map(member -> member.judged().placed().toString())
                        .toList(),
                    3)
                + ",";
    long most = domains.most().getAsLong();
    return Optional.of(
        new Ceiling(
            port.isPresent() ? Code.PORT_CLASH : Code.CANNOT_SPREAD,
            port.map(HostPort::position)
                .or(() -> term.map(Node::position))
                .orElse(pods.object().node().position()),
            wanted,
            most,
            port.map(one -> "the host port " + one).orElse("required anti-affinity")
                + " keeps its pods"
                + others
                + " apart, and its pools can have "
                + domains.count(most),
            pods.portAgainst(pods, key).isPresent()
                || pods.termAgainst(pods, key).filter(ReplicatedPods::spansRevisions).isPresent()));
  }

  private List<ReplicatedPods> replicated() {
    if (replicated.isEmpty()) {
      workloads.forEach(judged -> ReplicatedPods.of(judged, region).ifPresent(replicated::add));
    }
    return replicated;
  }

  private void report(ReplicatedPods pods, List<Ceiling> ceilings) {
    Judged judged = pods.judged();
    for (Ceiling ceiling : ceilings) {
      if (ceiling.wanted() > ceiling.most()) {
        Diagnostic error =
            judged.finding(
                ceiling.code(),
                ceiling.position(),
                "at most "
                    + ceiling.most()
                    + " of "
                    + Words.count(ceiling.wanted(), "pod")
                    + " can run: "
                    + ceiling.reason(),
                "Give it more nodes or fewer replicas, or "
                    + (ceiling.code() == Code.PORT_CLASH
                        ? "do without the host port."
                        : "make the constraint a preference."));
        findings.disprove(judged, RoomyPools.noted(error, judged, region));
        return;
      }
    }
    for (Ceiling ceiling : ceilings) {
      if (ceiling.wanted() == ceiling.most()
          && ceiling.countsOldPods()
          && pods.needsSpareToRoll()) {
        Diagnostic warning =
            judged.finding(
                Code.ROLLOUT_STALLS,
                ceiling.position(),
                "a rollout would never finish, as its extra pod has no node: " + ceiling.reason(),
                "Give it `strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}`, or one more"
                    + " node.");
        findings.report(judged, RoomyPools.noted(warning, judged, region));
        return;
      }
    }
  }
}
