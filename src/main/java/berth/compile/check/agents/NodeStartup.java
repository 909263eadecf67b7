package berth.compile.check.agents;

import berth.compile.check.AgentCover;
import berth.compile.check.Findings;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.resolve.Gating;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Words;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows a new node of one pool. Each startup taint goes once its agent runs, and an agent runs
 * once it tolerates the taints that are left. A gate is such a taint, with the pullers as agents.
 */
final class NodeStartup {
  /** Keys of the taints that a controller lifts from outside the node. */
  private static final List<String> LIFTED_FROM_OUTSIDE =
      List.of("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "karpenter.sh/");

  private final JudgedRegion region;
  private final int index;
  private final RegionPool pool;
  private final List<Agent> agents;
  private final AgentReach reach;

  /** The startup taints still on the node, each with the agents of which one must run. */
  private final Map<Taint, List<Judged>> left = new LinkedHashMap<>();

  private boolean gated;

  NodeStartup(JudgedRegion region, int index, List<Agent> agents) {
    this.region = region;
    this.index = index;
    this.pool = region.pools().get(index);
    this.agents = agents;
    this.reach = new AgentReach(region);
    this.gated = pool.isGated();
  }

  void check(Findings findings) {
    for (Taint taint : pool.declared().startupTaints()) {
      if (taint.keepsPodsOff()
          && pool.gateTaints().stream().noneMatch(gate -> gate.key().equals(taint.key()))
          && LIFTED_FROM_OUTSIDE.stream().noneMatch(taint.key()::startsWith)) {
        findAgents(taint, findings);
      }
    }
    boolean moved = true;
    while (moved) {
      moved = left.values().removeIf(lifters -> lifters.stream().anyMatch(this::runs));
      if (gated && pullers().stream().allMatch(this::runs)) {
        gated = false;
        moved = true;
      }
    }
    left.forEach((taint, lifters) -> reportStuck(taint, lifters, findings));
  }

  private void findAgents(Taint taint, Findings findings) {
    List<Judged> lifters =
        agents.stream().filter(one -> one.lifts(taint)).map(Agent::judged).toList();
    if (lifters.isEmpty()) {
      noteUnknown(taint, findings);
    } else if (region.region().gate().isPresent()
        && Gating.canHoldGate(lifters.get(0).placed().subject())) {
      findings.disprove(
          lifters.get(0),
          Diagnostic.of(
              Code.AGENT_NEEDED,
              pool.declared().position(),
              "pool " + pool.name() + " starts with its gate's taint, but does not wait for it",
              "Give the pool `gated: true`, or take the taint out of `startupTaints`."));
    } else if (lifters.stream().anyMatch(one -> one.mayRunOn(index))
        && new AgentCover(region, index, lifters).missesSomeNode()) {
      Judged lifter = lifters.stream().filter(one -> one.mayRunOn(index)).findFirst().orElseThrow();
      reportUnselected(
          "the startup taint " + taint + " would stay on some nodes of pool " + pool.name(),
          lifter,
          findings);
    } else {
      left.put(taint, lifters);
    }
  }

  /** Whichever DaemonSet lifts it must tolerate it. */
  private void noteUnknown(Taint taint, Findings findings) {
    findings.noData("startup taints without a known agent", taint.key());
    List<Judged> present =
        agents.stream().map(Agent::judged).filter(one -> one.mayRunOn(index)).toList();
    if (present.stream()
        .noneMatch(one -> reach.untolerated(one, index, List.of(taint)).isEmpty())) {
      for (Judged agent : present) {
        if (!agent.placed().platformRole().isPuller()) {
          findings.report(
              agent,
              Diagnostic.of(
                  Code.AGENT_MISSES_POOL,
                  pool.declared().position(),
                  "no DaemonSet on pool " + pool.name() + " tolerates the startup taint " + taint,
                  "Give the toleration to the one that lifts it. If something outside the region's"
                      + " apps does, accept this finding."));
        }
      }
    }
  }

  private List<Judged> pullers() {
    return agents.stream()
        .map(Agent::judged)
        .filter(one -> pool.awaited().contains(one.placed().subject()))
        .toList();
  }

  private boolean runs(Judged agent) {
    return agent.mayRunOn(index)
        && blocking(agent).isEmpty()
        && (!gated || reach.untolerated(agent, index, pool.gateTaints()).isEmpty());
  }

  private List<Taint> blocking(Judged agent) {
    return reach.untolerated(agent, index, List.copyOf(left.keySet()));
  }

  private void reportStuck(Taint taint, List<Judged> lifters, Findings findings) {
    Judged lifter = lifters.stream().filter(this::selectsPool).findFirst().orElse(lifters.get(0));
    String message =
        "the startup taint " + taint + " would stay on the nodes of pool " + pool.name();
    if (!selectsPool(lifter)) {
      reportUnselected(message, lifter, findings);
      return;
    }
    List<Taint> taints = new ArrayList<>(reach.repellingTaints(lifter, index));
    taints.addAll(blocking(lifter));
    if (!taints.isEmpty()) {
      findings.disprove(
          lifter,
          error(
                  message + ", as this agent cannot start there to lift it",
                  reach.tolerationRule(lifter, "new-" + pool.name(), taints))
              .note(
                  "it does not tolerate "
                      + Words.some(taints.stream().map(Taint::toString).toList(), 5)));
      return;
    }
    // Only the gate holds the agent back, and only pullers may tolerate that.
    for (Judged puller : pullers()) {
      if (!blocking(puller).isEmpty()) {
        findings.disprove(
            puller,
            error(
                message + ": its agent waits for the gate, and this puller for the taint",
                reach.tolerationRule(puller, "new-" + pool.name(), blocking(puller))));
      }
    }
  }

  private void reportUnselected(String message, Judged lifter, Findings findings) {
    findings.disprove(
        lifter,
        error(
                message + ", which this agent does not select",
                "Widen what it selects, or take the taint off the pool's nodes.")
            .note(lifter.verdicts().get(index).reason()));
  }

  private boolean selectsPool(Judged agent) {
    return agent.mayRunOn(index) || !reach.repellingTaints(agent, index).isEmpty();
  }

  private Diagnostic error(String message, String remedy) {
    return Diagnostic.of(Code.AGENT_NEEDED, pool.declared().position(), message, remedy);
  }
}
