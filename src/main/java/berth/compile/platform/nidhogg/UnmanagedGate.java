package berth.compile.platform.nidhogg;

import berth.compile.platform.RegionWorkloads;
import berth.compile.resolve.Gate;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.model.policy.PrePuller;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks a gate whose key the policy spells out, and whose nidhogg the operator configures. */
final class UnmanagedGate {
  private UnmanagedGate() {}

  static void check(RegionWorkloads regionWorkloads) {
    if (regionWorkloads.region().prePullers().stream()
        .allMatch(one -> one.extraTolerations().isEmpty())) {
      return;
    }
    List<Install> installs;
    try {
      installs = Install.in(regionWorkloads);
    } catch (Failure outOfReach) {
      // berth writes no configuration here, so it does not insist on reading one.
      return;
    }
    Map<String, String> effects = new HashMap<>();
    for (Install install : installs) {
      for (Node entry : install.configuration().get("daemonsets").items()) {
        WorkloadId id = GateKeys.daemonSet(entry);
        effects.put(GateKeys.of(install.prefix(), id), install.effect());
      }
    }
    for (PrePuller block : regionWorkloads.region().prePullers()) {
      for (SourcedSetting given : block.extraTolerations()) {
        String key = ((Toleration) given.setting()).key();
        String effect = effects.get(key);
        if (effect != null && !effect.equals(Taint.NO_SCHEDULE)) {
          refuse(
              given, Gate.harmOf(effect), "Remove `taintEffect` from its base.", regionWorkloads);
        } else if (installs.isEmpty() && isGateOfPool(key, regionWorkloads)) {
          Nidhogg.checkRuns(
              regionWorkloads, given.position(), "Add nidhogg to `apps`, or deploy it yourself.");
        } else if (effect == null && isGateOfPool(key, regionWorkloads)) {
          refuse(
              given,
              "nidhogg's configuration does not set `" + key + "`, so that gate blocks nothing",
              "Use `prePuller: {gate: nidhogg}` in its place, or add the puller to nidhogg's"
                  + " `daemonsets`.",
              regionWorkloads);
        }
      }
    }
  }

  private static boolean isGateOfPool(String key, RegionWorkloads regionWorkloads) {
    return key.startsWith(GateKeys.DEFAULT_PREFIX + "/")
        && regionWorkloads.region().pools().stream()
            .anyMatch(
                pool ->
                    pool.gated()
                        || Stream.concat(
                                pool.nodes().taints().stream(),
                                pool.startupTaints().stream().filter(pool.provenance()::lists))
                            .anyMatch(one -> one.key().equals(key)));
  }

  private static void refuse(
      SourcedSetting given, String message, String remedy, RegionWorkloads regionWorkloads) {
    regionWorkloads
        .diagnostics()
        .add(Diagnostic.of(Code.INVALID_GATE, given.position(), message, remedy));
  }
}
