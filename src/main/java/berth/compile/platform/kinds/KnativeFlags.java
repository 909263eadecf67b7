package berth.compile.platform.kinds;

import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Knative's webhook rejects each field of placement until a feature flag allows it. */
final class KnativeFlags {
  private KnativeFlags() {}

  static void check(Manifest manifest, PodSlot slot, Delivery delivery) {
    if (!manifest.group().equals("serving.knative.dev") && !KServe.runsOnKnative(manifest)) {
      return;
    }
    Placed placed = delivery.placed(slot.workload());
    Set<String> seen = new HashSet<>();
    for (SourcedSetting change : placed.changes()) {
      String key = Inheritance.keyOf(change.setting().field());
      // A base that uses the field shows that the flag is on.
      if (seen.add(key) && manifest.node().at(slot.podSpec()).get(key).isNull()) {
        String flag = "kubernetes.podspec-" + key.toLowerCase(Locale.ROOT);
        delivery
            .diagnostics()
            .add(
                Diagnostic.of(
                        Code.NEEDS_FEATURE,
                        change.position(),
                        "Knative rejects `" + key + "` unless its flag `" + flag + "` is enabled",
                        "Enable it in Knative's ConfigMap `config-features`. An empty `"
                            + key
                            + "` in the base tells berth that it is.")
                    .concerning(placed.toString()));
      }
    }
  }
}
