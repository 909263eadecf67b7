package berth.compile.platform.nidhogg;

import berth.compile.platform.RegionWorkloads;
import berth.compile.resolve.Gating;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.Match.Subject;
import berth.model.policy.PrePuller;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;

/** The key of nidhogg's taint: {@code prefix/namespace.daemonset}. */
final class GateKeys {
  static final String DEFAULT_PREFIX = "nidhogg.uswitch.com";

  private GateKeys() {}

  static String of(String prefix, WorkloadId daemonSet) {
    return prefix + "/" + daemonSet.namespace() + "." + daemonSet.name();
  }

  /** The DaemonSet that an entry of the configuration's {@code daemonsets} names. */
  static WorkloadId daemonSet(Node entry) {
    return new WorkloadId("DaemonSet", entry.get("namespace").text(), entry.get("name").text(), "");
  }

  /** A key that names no DaemonSet tolerates a taint that nidhogg never sets. */
  static void checkWrittenKeys(RegionWorkloads regionWorkloads) {
    for (PrePuller block : regionWorkloads.region().prePullers()) {
      for (SourcedSetting given : block.extraTolerations()) {
        String key = ((Toleration) given.setting()).key();
        if (key.startsWith(DEFAULT_PREFIX + "/")) {
          check(key, given, regionWorkloads);
        }
      }
    }
  }

  private static void check(String key, SourcedSetting given, RegionWorkloads regionWorkloads) {
    List<String> expected = new ArrayList<>();
    boolean anyPuller = false;
    for (Subject subject : regionWorkloads.subjects()) {
      WorkloadId id = subject.workload().id();
      boolean named =
          id.namespace().isEmpty()
              ? key.endsWith("." + id.name())
              : key.equals(of(DEFAULT_PREFIX, id));
      if (named && subject.workload().isDaemon()) {
        return;
      }
      anyPuller |= subject.platformRole().isPuller();
      if (Gating.canHoldGate(subject)) {
        expected.add(of(DEFAULT_PREFIX, id).replace("/.", "/<namespace>."));
      }
    }
    if (anyPuller) {
      regionWorkloads
          .diagnostics()
          .add(
              Diagnostic.of(
                  Code.WRONG_GATE_KEY,
                  given.position(),
                  "the key `"
                      + key
                      + "` names no DaemonSet of the region, so nidhogg never sets that taint",
                  expected.isEmpty()
                      ? "The region has no continuous puller for a gate to wait for: enable one."
                      : "Expected `"
                          + String.join("` or `", expected)
                          + "`. Or set `gate` under `prePuller` to nidhogg, which derives it."));
    }
  }
}
