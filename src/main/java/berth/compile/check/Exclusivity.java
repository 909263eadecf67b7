package berth.compile.check;

import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.Role;
import berth.model.workload.WorkloadId;
import java.util.ArrayList;
import java.util.List;

/** Checks that nothing but the pullers tolerates the gate's taints. */
public final class Exclusivity {
  private Exclusivity() {}

  public static void check(Judged judged, Gating gating, Diagnostics diagnostics) {
    Placed placed = judged.placed();
    for (SourcedSetting exclusive : gating.forbiddenTo(placed.subject())) {
      check(placed, placed.workload().given(), exclusive, true, gating, diagnostics);
      check(placed, judged.admission().added(), exclusive, true, gating, diagnostics);
      check(placed, placed.changes(), exclusive, false, gating, diagnostics);
    }
  }

  private static void check(
      Placed placed,
      List<SourcedSetting> settings,
      SourcedSetting exclusive,
      boolean fromBase,
      Gating gating,
      Diagnostics diagnostics) {
    Toleration gate = (Toleration) exclusive.setting();
    for (SourcedSetting given : settings) {
      if (given.setting() instanceof Toleration toleration && toleration.overlaps(gate)) {
        // Users and their placeholders are what the gate is there to hold back.
        boolean mayBeAgent =
            !placed.platformRole().roles().contains(Role.USER.id())
                && (fromBase || placed.workload().isDaemon());
        Diagnostic error =
            Diagnostic.of(
                Code.NOT_EXCLUSIVE,
                fromBase ? exclusive.position() : given.position(),
                "it tolerates `"
                    + gate.key()
                    + "`, which only image pullers may, through "
                    + toleration.describe()
                    + " from "
                    + given.origin(),
                remedy(placed, gate, toleration, mayBeAgent, gating));
        error =
            fromBase
                ? error.note("it is given here", given.position())
                : error.note("it is made exclusive here", exclusive.position());
        // Errors that read alike are merged, which would leave only the first one's entry.
        diagnostics.add(
            (mayBeAgent ? error.note(placed + " is not under `alsoTolerated`") : error)
                .concerning(placed.toString()));
      }
    }
  }

  private static String remedy(
      Placed placed, Toleration gate, Toleration held, boolean mayBeAgent, Gating gating) {
    WorkloadId id = placed.workload().id();
    String remedy = "Remove that toleration.";
    if (mayBeAgent) {
      remedy +=
          " If this is a node agent that must run on closed nodes, add to"
              + " `prePuller.alsoTolerated`:\n"
              + "  - {apps: [\"%s\"], kinds: [%s], names: [\"%s\"], keys: [\"%s\"]}"
                  .formatted(placed.app(), id.kind(), id.name(), gate.key());
    }
    return held.key().isEmpty() || gating.isSurelyGate(gate.key())
        ? remedy
        : remedy
            + "\nIf the taint is no gate, move it from `extraTolerations` to a rule:\n"
            + "  - {name: \"pullers-tolerate-%s\", match: {roles: [prePuller]}, tolerations: [%s]}"
                .formatted(gate.key(), inline(gate));
  }

  /** In YAML's flow style. */
  static String inline(Toleration toleration) {
    List<String> fields = new ArrayList<>();
    toleration
        .toValue()
        .forEach(
            (key, value) ->
                fields.add(key + ": " + (value instanceof String ? "\"" + value + "\"" : value)));
    return "{" + String.join(", ", fields) + "}";
  }
}
