package berth.platform.jupyterhub;

import berth.scheduling.Given;
import berth.scheduling.Pod;
import berth.scheduling.Preference;
import berth.scheduling.RequiredAffinity;
import berth.scheduling.Selection;
import berth.scheduling.Setting.Field;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** KubeSpawner's traits that decide a pod's placement, as overrides change them one by one. */
final class Spawner {
  /** The traits, as an override names them. */
  static final List<String> PLACEMENT_TRAITS =
      List.of(
          "tolerations",
          "node_selector",
          "node_affinity_required",
          "node_affinity_preferred",
          "extra_pod_config");

  private static final List<String> RESOURCE_TRAITS =
      List.of("extra_resource_limits", "extra_resource_guarantees");

  private static final Map<String, String> PYTHON_NAMES =
      Map.of(
          "toleration_seconds", "tolerationSeconds",
          "match_expressions", "matchExpressions",
          "match_fields", "matchFields");

  private final Map<Field, List<Given>> traits = new EnumMap<>(Field.class);

  /** {@code extra_pod_config}, which replaces whole fields after all else. */
  private final Map<Field, List<Given>> podConfig = new EnumMap<>(Field.class);

  /** The traits that were last given as a dict, which the next dict merges into. */
  private final Map<Field, Node> dicts = new EnumMap<>(Field.class);

  private final SortedSet<String> resources = new TreeSet<>();

  private Spawner() {}

  /** As the chart and {@code hub.config} set it up, before any profile. */
  static Spawner of(HubValues values) {
    Spawner spawner = new Spawner();
    spawner.traits.put(
        Field.TOLERATION,
        values.tolerations("scheduling.userPods.tolerations", "singleuser.extraTolerations"));
    spawner.traits.put(Field.NODE_SELECTOR, values.selector("singleuser.nodeSelector"));
    spawner.traits.put(
        Field.REQUIRED_AFFINITY,
        values.required("user", values.get("singleuser.extraNodeAffinity.required")));
    spawner.traits.put(
        Field.PREFERRED_AFFINITY,
        values.preferred("user", values.get("singleuser.extraNodeAffinity.preferred")));
    spawner.configurePod(values.get("singleuser.extraPodConfig"), "singleuser.extraPodConfig");
    spawner.resources.addAll(Pod.extendedResources(values.get("singleuser.extraResource.limits")));
    spawner.resources.addAll(
        Pod.extendedResources(values.get("singleuser.extraResource.guarantees")));
    Node config = values.get("hub.config.KubeSpawner");
    // Configuration replaces a dict, where a profile merges into it.
    if (config.get("node_selector").isPresent()) {
      spawner.traits.remove(Field.NODE_SELECTOR);
    }
    if (config.get("extra_pod_config").isPresent()) {
      spawner.podConfig.clear();
    }
    return spawner.with(config, "hub.config");
  }

  /** Whether an override bears on which pools take the pod. */
  static boolean changesPlacement(Node override) {
    return PLACEMENT_TRAITS.stream().anyMatch(trait -> override.get(trait).isPresent())
        || RESOURCE_TRAITS.stream()
            .anyMatch(trait -> !Pod.extendedResources(override.get(trait)).isEmpty());
  }

  /** With a {@code kubespawner_override}: lists replace, and dicts merge. */
  Spawner with(Node override, String giver) {
    Spawner next = new Spawner();
    next.traits.putAll(traits);
    next.podConfig.putAll(podConfig);
    next.resources.addAll(resources);
    next.dicts.putAll(dicts);
    next.setList(Field.TOLERATION, override.get("tolerations"), giver, Given::tolerations);
    next.setList(
        Field.REQUIRED_AFFINITY, override.get("node_affinity_required"), giver, Given::required);
    next.setList(
        Field.PREFERRED_AFFINITY, override.get("node_affinity_preferred"), giver, Given::preferred);
    mergeSelector(next.traits, override.get("node_selector"), giver);
    next.configurePod(override.get("extra_pod_config"), giver);
    RESOURCE_TRAITS.forEach(
        trait -> next.resources.addAll(Pod.extendedResources(override.get(trait))));
    return next;
  }

  private void setList(
      Field field, Node value, String giver, BiFunction<Node, String, List<Given>> read) {
    if (value.isNull()) {
      return;
    }
    Node earlier = dicts.remove(field);
    Node merged = earlier == null ? value : merge(earlier, value);
    if (merged instanceof Node.Mapping) {
      dicts.put(field, merged);
    }
    traits.put(field, read.apply(asList(merged), giver));
  }

  private static Node merge(Node earlier, Node later) {
    if (!(earlier instanceof Node.Mapping && later instanceof Node.Mapping)) {
      return later;
    }
    Node merged = earlier;
    for (Map.Entry<String, Node> entry : later.fields().entrySet()) {
      merged =
          Nodes.with(
              merged,
              Pointer.of(entry.getKey()),
              merge(earlier.get(entry.getKey()), entry.getValue()));
    }
    return merged;
  }

  /**
   * Newer KubeSpawners take a dict for a list, in the order of its keys. All take an item's fields
   * by their Python names too.
   */
  private static Node asList(Node value) {
    List<Node> items = new ArrayList<>(value.items());
    items.addAll(new TreeMap<>(value.fields()).values());
    items.removeIf(Node::isNull);
    PYTHON_NAMES.forEach(
        (python, name) ->
            items.replaceAll(
                item ->
                    item.get(python).isNull()
                        ? item
                        : Nodes.with(item, Pointer.of(name), item.get(python))));
    return new Node.Sequence(items, value.position());
  }

  private static void mergeSelector(Map<Field, List<Given>> fields, Node selector, String giver) {
    if (selector.isNull()) {
      return;
    }
    List<Given> merged = new ArrayList<>(fields.getOrDefault(Field.NODE_SELECTOR, List.of()));
    merged.removeIf(old -> selector.fields().containsKey(((Selection) old.setting()).key()));
    merged.addAll(Given.selector(selector, giver));
    merged.removeIf(one -> ((Selection) one.setting()).value() == null);
    fields.put(Field.NODE_SELECTOR, merged);
  }

  private void configurePod(Node config, String giver) {
    if (config.get("tolerations").isPresent()) {
      podConfig.put(Field.TOLERATION, Given.tolerations(config.get("tolerations"), giver));
    }
    mergeSelector(podConfig, config.get("nodeSelector"), giver);
    mergeSelector(podConfig, config.get("node_selector"), giver);
    if (config.get("affinity").isPresent()) {
      Node affinity = config.get("affinity", "nodeAffinity");
      podConfig.put(
          Field.REQUIRED_AFFINITY,
          Given.required(affinity.get(RequiredAffinity.FIELD, RequiredAffinity.TERMS), giver));
      podConfig.put(
          Field.PREFERRED_AFFINITY, Given.preferred(affinity.get(Preference.FIELD), giver));
    }
  }

  /** The placement of the pod that it makes. */
  List<Given> given() {
    List<Given> given = new ArrayList<>();
    for (Field field : Field.values()) {
      given.addAll(podConfig.getOrDefault(field, traits.getOrDefault(field, List.of())));
    }
    return given;
  }

  Pod pod() {
    return new Pod(false, false, "", resources);
  }
}
