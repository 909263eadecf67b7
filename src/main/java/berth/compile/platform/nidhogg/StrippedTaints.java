package berth.compile.platform.nidhogg;

import berth.compile.resolve.Gate;
import berth.compile.resolve.Gating;
import berth.compile.resolve.RegionPool;
import berth.model.policy.Match.Subject;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a taint that nidhogg would remove though it is another's. It removes, from every node, each
 * taint whose key starts with its prefix, as plain text, and that it does not want there.
 */
final class StrippedTaints {
  /** Taints that nodes get without any pool declaring them. */
  private static final List<String> SYSTEM_TAINTS =
      List.of(
          "node.kubernetes.io/unschedulable",
          "node.cloudprovider.kubernetes.io/uninitialized",
          "node-role.kubernetes.io/control-plane",
          "node.cilium.io/agent-not-ready",
          "karpenter.sh/disrupted",
          "cloud.google.com/impending-node-termination",
          "eks.amazonaws.com/nodegroup",
          "kubernetes.azure.com/scalesetpriority",
          "kubernetes.io/arch",
          "nvidia.com/gpu");

  private StrippedTaints() {}

  /**
   * The first such taint, as a message names it.
   *
   * @param own the keys that nidhogg sets
   * @param witnesses workloads whose tolerations show which taints the nodes have
   */
  static Optional<String> under(
      String prefix, Set<String> own, Gating gating, List<Subject> witnesses) {
    Map<String, String> sources = new LinkedHashMap<>();
    for (RegionPool pool : gating.pools()) {
      for (Taint taint : pool.open().taints()) {
        sources.putIfAbsent(taint.key(), "of pool " + pool.name());
      }
      for (Taint taint : pool.declared().startupTaints()) {
        sources.putIfAbsent(taint.key(), "that pool " + pool.name() + " starts with");
      }
    }
    for (SourcedSetting given : gating.exclusive()) {
      sources.putIfAbsent(((Toleration) given.setting()).key(), "of `prePuller.extraTolerations`");
    }
    for (Subject subject : witnesses) {
      for (Toleration toleration : subject.workload().placement().tolerations()) {
        sources.putIfAbsent(toleration.key(), "that " + subject + " tolerates");
      }
    }
    SYSTEM_TAINTS.forEach(key -> sources.putIfAbsent(key, "that the cluster may set"));
    return sources.entrySet().stream()
        .filter(source -> source.getKey().startsWith(prefix) && !own.contains(source.getKey()))
        .map(source -> "the taint `" + source.getKey() + "` " + source.getValue())
        .findFirst();
  }

  static String remedy(String prefix) {
    return prefix.equals(Gate.AUTOSCALER_PREFIX)
        ? "Give that taint another key. The autoscaler also takes those under"
            + " `ignore-taint.cluster-autoscaler.kubernetes.io/` for startup taints."
        : "Give the gate a prefix that starts no other taint's key, such as `prePuller: {gate:"
            + " {taintNamePrefix: "
            + (GateKeys.DEFAULT_PREFIX.startsWith(prefix)
                ? Gate.AUTOSCALER_PREFIX
                : GateKeys.DEFAULT_PREFIX)
            + "}}`.";
  }
}
