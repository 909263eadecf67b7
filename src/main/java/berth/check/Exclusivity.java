package berth.check;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.resolve.Gating;
import berth.resolve.Placed;
import berth.scheduling.Given;
import berth.scheduling.Taint;
import berth.scheduling.Toleration;
import berth.workload.WorkloadId;
import java.util.List;

/** Checks that nothing but the pullers tolerates the gate's taints. */
public final class Exclusivity {
  private Exclusivity() {}

  public static void check(Placed placed, Gating gating, Diagnostics diagnostics) {
    for (Given exclusive : gating.forbiddenTo(placed.subject())) {
      check(placed, exclusive, placed.workload().given(), true, diagnostics);
      check(placed, exclusive, placed.changes(), false, diagnostics);
    }
  }

  private static void check(
      Placed placed, Given exclusive, List<Given> held, boolean fromBase, Diagnostics diagnostics) {
    Toleration gate = (Toleration) exclusive.setting();
    for (Given given : held) {
      if (given.setting() instanceof Toleration toleration && toleration.overlaps(gate)) {
        Diagnostic error =
            Diagnostic.of(
                Code.NOT_EXCLUSIVE,
                fromBase ? exclusive.position() : given.position(),
                "it tolerates `"
                    + gate.key()
                    + "`, which only image pullers may, through "
                    + toleration.describe()
                    + " from "
                    + given.giver(),
                remedy(placed, gate, toleration));
        diagnostics.add(
            (fromBase
                    ? error.note("it is given here", given.position())
                    : error.note("it is made exclusive here", exclusive.position()))
                .concerning(placed.toString()));
      }
    }
  }

  private static String remedy(Placed placed, Toleration gate, Toleration held) {
    WorkloadId id = placed.workload().id();
    String remedy =
        "Remove that toleration. If this is a node agent that must run on closed nodes, add to"
            + " `prePuller.alsoTolerated`:\n"
            + "  - {apps: [\""
            + placed.app()
            + "\"], kinds: ["
            + id.kind()
            + "], names: [\""
            + id.name()
            + "\"], keys: ["
            + gate.key()
            + "]}";
    return held.key().isEmpty() || Taint.isKnownGate(gate.key())
        ? remedy
        : remedy
            + "\nIf the taint is no gate, move it from `extraTolerations` to a rule:\n"
            + "  - {name: pullers-everywhere, match: {roles: [prePuller]}, tolerations: ["
            + inline(gate)
            + "]}";
  }

  private static String inline(Toleration toleration) {
    List<String> fields =
        toleration.toValue().entrySet().stream()
            .map(field -> field.getKey() + ": \"" + field.getValue() + "\"")
            .toList();
    return "{" + String.join(", ", fields) + "}";
  }
}
