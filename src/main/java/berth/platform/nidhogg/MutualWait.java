package berth.platform.nidhogg;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.resolve.Gate;
import berth.resolve.Placed;
import berth.scheduling.Taint;
import berth.workload.WorkloadId;
import java.util.List;

/** Checks that a puller and another watched DaemonSet do not keep each other off a new node. */
final class MutualWait {
  private MutualWait() {}

  /** {@code taint} is the other's. If no app deploys the other, it is taken to tolerate nothing. */
  static void check(
      Gate gate, WorkloadId other, Taint taint, List<Placed> placed, Diagnostics diagnostics) {
    for (Placed one : placed) {
      if ((one.subject().equals(gate.puller()) && tolerates(one, taint))
          || (one.workload().id().equals(other) && tolerates(one, gate.taint()))) {
        return;
      }
    }
    diagnostics.add(
        Diagnostic.of(
                Code.GATE_NEVER_OPENS,
                gate.toleration().position(),
                "it and the DaemonSet "
                    + other.namespace()
                    + "/"
                    + other.name()
                    + ", which nidhogg also watches, may wait for each other for ever",
                "Let the pullers go first, with a rule:\n"
                    + "  - {name: \"pullers-before-"
                    + other.name()
                    + "\", match: {roles: [prePuller]}, tolerations: [{key: "
                    + taint.key()
                    + ", operator: Exists}]}")
            .concerning(gate.puller().toString()));
  }

  private static boolean tolerates(Placed placed, Taint taint) {
    return placed.placement().tolerations().stream().anyMatch(held -> held.tolerates(taint));
  }
}
