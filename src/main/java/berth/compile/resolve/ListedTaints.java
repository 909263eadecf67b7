package berth.compile.resolve;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Match.Subject;
import berth.model.policy.Pool;
import berth.model.policy.Provenance;
import berth.model.scheduling.Taint;
import java.util.List;
import java.util.Optional;

/**
 * Checks that each taint of a pool is plainly a gate or plainly lasting. A lasting one taken for a
 * gate leaves pods Pending, and a gate taken for a lasting one lets users in early.
 */
final class ListedTaints {
  private ListedTaints() {}

  static void check(
      RegionPool worked, Gating gating, List<Subject> subjects, Diagnostics diagnostics) {
    Pool pool = worked.declared();
    for (Taint taint : pool.nodes().taints()) {
      String start = "pool " + pool.name() + " lists the taint `" + taint + "`, ";
      if (gating.isExclusive(taint)
          && pool.isLastingToKarpenter(taint)
          && (pool.gated() || gating.isSurelyGate(taint.key()))) {
        diagnostics.add(
            Diagnostic.of(
                    Code.INVALID_GATE,
                    pool.provenance().positionOf(Provenance.lineOf(taint)),
                    start
                        + "so Karpenter builds no node for a user's pod, which must not tolerate"
                        + " the gate",
                    "Move it from `taints` to `startupTaints`.")
                .orAt(pool.position()));
      } else if (!gating.isExclusive(taint)) {
        Optional<Gate> meant = gating.meantAs(taint);
        if (meant.isPresent()) {
          diagnostics.add(
              Diagnostic.of(
                  Code.INVALID_GATE,
                  pool.position(),
                  start + "but the gate is `" + meant.get().taint() + "`",
                  "Give the nodes the gate's taint, or set `prePuller.gate.taintNamePrefix` to the"
                      + " prefix that they have."));
        } else if (Taint.isKnownGate(taint.key())) {
          diagnostics.add(
              Diagnostic.of(
                  Code.INVALID_GATE,
                  pool.position(),
                  start + "which is a gate, but none that `prePuller` gives the pullers",
                  "Add `prePuller: {gate: nidhogg}` and check the key, or put its toleration under"
                      + " `prePuller.extraTolerations`. If it waits for something other than a"
                      + " puller, leave it out of `taints`."));
        }
      } else if (!gating.isSurelyGate(taint.key())
          && (!pool.gated() || gating.hasSureGate() || isRequested(taint.key(), subjects))) {
        diagnostics.add(
            Diagnostic.of(
                Code.INVALID_GATE,
                pool.position(),
                start + "which `prePuller.extraTolerations` keeps for the pullers alone",
                "If the taint stays on the nodes, move its toleration from `extraTolerations` to a"
                    + " rule with `match: {roles: [prePuller]}`. If it goes once the images are"
                    + " pulled, leave it out of `taints` and set `gated: true`."));
      }
    }
  }

  /** Nodes with a device are tainted with its resource's name, for good. */
  private static boolean isRequested(String key, List<Subject> subjects) {
    return subjects.stream()
        .flatMap(subject -> subject.workload().pod().stream())
        .anyMatch(pod -> pod.extendedResources().contains(key));
  }
}
