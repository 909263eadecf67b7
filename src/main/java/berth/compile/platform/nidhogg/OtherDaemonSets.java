package berth.compile.platform.nidhogg;

import berth.compile.resolve.Gate;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.model.workload.WorkloadId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Checks that a new node opens when nidhogg watches other DaemonSets beside the pullers: each must
 * reach the node, and there must be an order in which they can start.
 */
final class OtherDaemonSets {
  /**
   * A DaemonSet, and the taint that stays until it is ready.
   *
   * @param placed empty if no app deploys it
   */
  private record Watched(WorkloadId id, Taint taint, Optional<Placed> placed) {
    String name() {
      return id.namespace() + "/" + id.name();
    }
  }

  private final List<Watched> pullers = new ArrayList<>();
  private final List<Watched> others = new ArrayList<>();

  private OtherDaemonSets() {}

  /** Every gated pool waits for all of them, as nidhogg has one selector. */
  static void check(
      List<Gate> gates,
      Map<WorkloadId, Taint> others,
      List<RegionPool> pools,
      List<Placed> placed,
      Function<Placed, List<Verdict>> judge,
      Diagnostics diagnostics) {
    OtherDaemonSets node = new OtherDaemonSets();
    for (Gate gate : gates) {
      node.pullers.add(watched(gate.puller().workload().id(), gate.taint(), placed));
    }
    others.forEach((id, taint) -> node.others.add(watched(id, taint, placed)));
    for (Watched other : node.others) {
      other.placed().ifPresent(one -> checkReaches(one, judge.apply(one), pools, diagnostics));
    }
    node.checkOrder(gates.get(0), diagnostics);
  }

  private static Watched watched(WorkloadId id, Taint taint, List<Placed> placed) {
    return new Watched(
        id, taint, placed.stream().filter(one -> one.workload().id().equals(id)).findFirst());
  }

  private static void checkReaches(
      Placed placed, List<Verdict> verdicts, List<RegionPool> pools, Diagnostics diagnostics) {
    for (int i = 0; i < verdicts.size(); i++) {
      RegionPool pool = pools.get(i);
      Verdict verdict = verdicts.get(i);
      if (!pool.isGated() || verdict.obstacles().isEmpty()) {
        continue;
      }
      diagnostics.add(
          Diagnostic.of(
                  Code.GATE_NEVER_OPENS,
                  pool.declared().position(),
                  "nidhogg watches it, but it cannot reach the gated pool "
                      + pool.name()
                      + ", whose nodes would wait for it for ever",
                  "Let it run on that pool, or remove it from nidhogg's `daemonsets`.")
              .note(verdict.reason())
              .concerning(placed.toString()));
    }
  }

  private void checkOrder(Gate gate, Diagnostics diagnostics) {
    List<Watched> all = new ArrayList<>(pullers);
    all.addAll(others);
    List<Watched> stuck = stuck(all);
    stuck.removeAll(pullers);
    if (stuck.isEmpty()) {
      return;
    }
    StringBuilder rules = new StringBuilder();
    for (Watched other : stuck) {
      if (!pullers.stream().allMatch(puller -> passes(puller, other))) {
        rules.append(rule("pullers-before-" + label(other), "roles: [prePuller]", List.of(other)));
      }
    }
    List<Watched> afterPullers = stuck(others);
    for (Watched other : afterPullers) {
      other
          .placed()
          .ifPresent(
              placed -> rules.append(rule(label(other) + "-starts", match(placed), afterPullers)));
    }
    diagnostics.add(
        Diagnostic.of(
            Code.GATE_NEVER_OPENS,
            gate.position(),
            "a new node would never open: nidhogg also watches "
                + String.join(", ", stuck.stream().map(Watched::name).toList())
                + ", and each DaemonSet waits for a taint to go",
            "Let the pullers go first and the others follow, by adding to `rules`:" + rules));
  }

  /** Starts whatever passes all the remaining taints, until nothing more does. */
  private List<Watched> stuck(List<Watched> all) {
    List<Watched> waiting = new ArrayList<>(all);
    for (int round = 0; round < all.size(); round++) {
      List<Watched> closed = List.copyOf(waiting);
      waiting.removeIf(one -> closed.stream().allMatch(other -> passes(one, other)));
    }
    return waiting;
  }

  /** One that no app deploys is taken to pass the taints that it met before berth's gate. */
  private boolean passes(Watched one, Watched other) {
    return one.placed()
        .map(
            placed ->
                placed.placement().tolerations().stream()
                    .anyMatch(held -> held.tolerates(other.taint())))
        .orElse(others.contains(other));
  }

  private String label(Watched other) {
    boolean namesake =
        others.stream().filter(one -> one.id().name().equals(other.id().name())).count() > 1;
    return namesake ? other.name() : other.id().name();
  }

  private static String match(Placed placed) {
    return "apps: [\"%s\"], kinds: [DaemonSet], names: [\"%s\"]"
        .formatted(placed.app(), placed.workload().id().name());
  }

  private static String rule(String name, String match, List<Watched> passed) {
    List<String> tolerations =
        passed.stream().map(one -> "{key: " + one.taint().key() + ", operator: Exists}").toList();
    return "\n  - {name: \"%s\", match: {%s}, tolerations: [%s]}"
        .formatted(name, match, String.join(", ", tolerations));
  }
}
