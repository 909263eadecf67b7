package berth.platform.jupyterhub;

import berth.yaml.Node;
import java.util.Map;
import java.util.TreeMap;

/** Placement in a profile that KubeSpawner passes over without a word. */
final class IgnoredOverrides {
  private static final Map<String, String> TRAIT_BY_MISTAKE =
      Map.of(
          "nodeSelector", "node_selector",
          "node_selectors", "node_selector",
          "extraTolerations", "tolerations",
          "extra_tolerations", "tolerations",
          "extraPodConfig", "extra_pod_config",
          "affinity", "node_affinity_required",
          "nodeAffinity", "node_affinity_required",
          "node_affinity", "node_affinity_required");

  private IgnoredOverrides() {}

  /** A message for each mistake in a profile or a choice, by the trait that was meant. */
  static Map<String, String> find(Node entry, String name) {
    Map<String, String> found = new TreeMap<>();
    for (String key : entry.get("kubespawner_override").fields().keySet()) {
      if (TRAIT_BY_MISTAKE.containsKey(key)) {
        found.put(
            TRAIT_BY_MISTAKE.get(key), "KubeSpawner ignores `" + key + "` in profile " + name);
      }
    }
    for (String key : entry.fields().keySet()) {
      String trait = TRAIT_BY_MISTAKE.getOrDefault(key, key);
      if (Spawner.PLACEMENT_TRAITS.contains(trait)) {
        found.put(
            trait, "KubeSpawner ignores `" + key + "` outside the override of profile " + name);
      }
    }
    return found;
  }
}
