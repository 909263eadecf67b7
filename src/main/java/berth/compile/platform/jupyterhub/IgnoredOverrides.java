package berth.compile.platform.jupyterhub;

import berth.compile.platform.Survey;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.yaml.Node;
import java.util.Map;

/** Warns of placement in a profile or a group's entry that KubeSpawner passes over. */
final class IgnoredOverrides {
  private static final String AFFINITY = "node_affinity_required";
  private static final Map<String, String> TRAIT_BY_MISTAKE =
      Map.of(
          "nodeSelector", "node_selector",
          "node_selectors", "node_selector",
          "extraTolerations", "tolerations",
          "extra_tolerations", "tolerations",
          "extraPodConfig", "extra_pod_config",
          "affinity", AFFINITY,
          "nodeAffinity", AFFINITY,
          "node_affinity", AFFINITY);

  private IgnoredOverrides() {}

  /** {@code override} is the entry's field that holds traits, and {@code title} its name. */
  static void warn(Node entry, String override, String title, HubValues values, Survey survey) {
    // The entry's line may hold more than placement, so each warning points at its key.
    for (Node.Scalar key : entry.get(override).keys()) {
      if (TRAIT_BY_MISTAKE.containsKey(key.written())) {
        warn(key, "in " + title, override, values, survey);
      }
    }
    for (Node.Scalar key : entry.keys()) {
      if (Spawner.PLACEMENT_TRAITS.contains(traitMeantBy(key))) {
        warn(key, "outside the override of " + title, override, values, survey);
      }
    }
  }

  private static String traitMeantBy(Node.Scalar key) {
    return TRAIT_BY_MISTAKE.getOrDefault(key.written(), key.written());
  }

  private static void warn(
      Node.Scalar key, String where, String override, HubValues values, Survey survey) {
    String trait = traitMeantBy(key);
    String remedy =
        trait.equals(AFFINITY) && !key.written().equals(AFFINITY)
            ? "In `%s`, list its required terms as `%s`, and the others as"
                + " `node_affinity_preferred`."
            : "In `%s`, write it as `%s`.";
    survey
        .diagnostics()
        .add(
            Diagnostic.of(
                Code.IGNORED_OVERRIDE,
                values.locate(key.position()),
                "KubeSpawner ignores `" + key.written() + "` " + where,
                remedy.formatted(override, trait)));
  }
}
