package berth.compile.platform.jupyterhub;

import berth.model.scheduling.Pod;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** KubeSpawner's traits that decide a pod's placement, as overrides change them one by one. */
final class Spawner {
  private static final String TOLERATIONS = "tolerations";
  private static final String SELECTOR = "node_selector";
  private static final String REQUIRED = "node_affinity_required";
  private static final String PREFERRED = "node_affinity_preferred";

  /** Replaces whole fields of the pod, after all else. */
  private static final String POD_CONFIG = "extra_pod_config";

  private static final String LIMITS = "extra_resource_limits";
  private static final String GUARANTEES = "extra_resource_guarantees";
  private static final String CONTAINER_CONFIG = "extra_container_config";

  /** The traits, as an override names them. */
  static final List<String> PLACEMENT_TRAITS =
      List.of(TOLERATIONS, SELECTOR, REQUIRED, PREFERRED, POD_CONFIG);

  /** With those that ask for resources, such as a GPU. */
  static final List<String> TRAITS =
      Stream.concat(PLACEMENT_TRAITS.stream(), Stream.of(LIMITS, GUARANTEES, CONTAINER_CONFIG))
          .toList();

  private static final Map<String, String> CHART_VALUES =
      Map.of(
          SELECTOR, "singleuser.nodeSelector",
          POD_CONFIG, "singleuser.extraPodConfig",
          LIMITS, "singleuser.extraResource.limits",
          GUARANTEES, "singleuser.extraResource.guarantees");

  private static final Map<String, String> PYTHON_NAMES =
      Map.of(
          "toleration_seconds", "tolerationSeconds",
          "match_expressions", "matchExpressions",
          "match_fields", "matchFields");

  /** Traits that someone has set. */
  private record Layer(Node traits, String origin) {}

  private final HubValues values;
  private final ChartVersion version;
  private final Map<String, Node> traits;

  /** The latest comes first. */
  private final List<Layer> layers;

  private Spawner(
      HubValues values, ChartVersion version, Map<String, Node> traits, List<Layer> layers) {
    this.values = values;
    this.version = version;
    this.traits = traits;
    this.layers = layers;
  }

  /** As the chart and {@code hub.config} set it up, before any override. */
  static Spawner of(HubValues values, ChartVersion version) {
    Node chart = new Node.Missing(values.holder());
    for (Map.Entry<String, String> value : CHART_VALUES.entrySet()) {
      chart = Nodes.with(chart, Pointer.of(value.getKey()), values.get(value.getValue()));
    }
    return new Spawner(values, version, Map.of(), List.of())
        .with(new Layer(chart, HubValues.ORIGIN), false)
        .with(new Layer(values.get("hub.config.KubeSpawner"), "hub.config"), false);
  }

  /** Whether an override bears on which pools take the pod. */
  boolean changesPlacement(Node override) {
    for (String trait : List.of(LIMITS, GUARANTEES)) {
      Node resources = override.get(trait);
      if (version.mergesOverrides()
          ? resources.fields().keySet().stream().anyMatch(name -> name.contains("/"))
          : resources.isPresent()) {
        return true;
      }
    }
    return override.get(CONTAINER_CONFIG, "resources").isPresent()
        || PLACEMENT_TRAITS.stream().anyMatch(trait -> override.get(trait).isPresent());
  }

  /** With the override of a group, a profile or a choice. */
  Spawner with(Node override, String origin) {
    return with(new Layer(override, origin), version.mergesOverrides());
  }

  private Spawner with(Layer layer, boolean merging) {
    Map<String, Node> next = new TreeMap<>(traits);
    for (String name : TRAITS) {
      Node value = layer.traits().get(name);
      // These are dicts from the start; the others only once they are given as one.
      boolean isDict =
          trait(name) instanceof Node.Mapping
              || !List.of(TOLERATIONS, REQUIRED, PREFERRED).contains(name);
      if (value.isPresent()) {
        next.put(name, merging && isDict ? merged(trait(name), value) : value);
      }
    }
    List<Layer> more = new ArrayList<>(layers);
    more.add(0, layer);
    return new Spawner(values, version, next, more);
  }

  /** Dicts merge at every depth, and a null removes its key. */
  private Node merged(Node earlier, Node later) {
    if (!(later instanceof Node.Mapping)) {
      return later;
    }
    Map<String, Node> fields = new LinkedHashMap<>(values.asTheHubReads(earlier));
    values
        .asTheHubReads(later)
        .forEach(
            (key, value) -> {
              if (value.isNull()) {
                fields.remove(key);
              } else {
                fields.put(key, merged(earlier.get(key), value));
              }
            });
    // Without written keys, the fields keep this order.
    return new Node.Mapping(fields, List.of(), later.position());
  }

  private Node trait(String name) {
    return traits.getOrDefault(name, new Node.Missing(values.holder()));
  }

  /** The layer that set this place last. */
  private Layer layerOf(Pointer path) {
    return layers.stream()
        .filter(layer -> !(layer.traits().at(path) instanceof Node.Missing))
        .findFirst()
        .orElseThrow();
  }

  /** The placement of the pod that it makes. */
  List<SourcedSetting> given() {
    Map<Field, List<SourcedSetting>> fields = new EnumMap<>(Field.class);
    fields.put(
        Field.TOLERATION,
        list(TOLERATIONS, SourcedSetting::tolerations)
            .orElseGet(
                () ->
                    values.tolerations("scheduling.userPods.tolerations", UserValues.TOLERATIONS)));
    fields.put(Field.NODE_SELECTOR, selector(trait(SELECTOR), Pointer.of(SELECTOR)));
    fields.put(
        Field.REQUIRED_AFFINITY,
        list(REQUIRED, SourcedSetting::required)
            .orElseGet(() -> values.required("user", values.get(UserValues.REQUIRED))));
    fields.put(
        Field.PREFERRED_AFFINITY,
        list(PREFERRED, SourcedSetting::preferred)
            .orElseGet(() -> values.preferred("user", values.get(UserValues.PREFERRED))));
    fields.putAll(podConfig());
    return fields.values().stream().flatMap(List::stream).toList();
  }

  private Optional<List<SourcedSetting>> list(
      String name, BiFunction<Node, String, List<SourcedSetting>> read) {
    return Optional.ofNullable(traits.get(name))
        .map(value -> read.apply(asList(value), layerOf(Pointer.of(name)).origin()));
  }

  /** A list's items, or a dict's in the order of its keys, as KubeSpawner 7 takes them. */
  static List<Node> items(Node listOrDict) {
    List<Node> items = new ArrayList<>(listOrDict.items());
    items.addAll(new TreeMap<>(listOrDict.fields()).values());
    items.removeIf(Node::isNull);
    return items;
  }

  /** KubeSpawner takes an item's fields by their Python names too. */
  private static Node asList(Node value) {
    List<Node> items = items(value);
    PYTHON_NAMES.forEach(
        (python, name) ->
            items.replaceAll(
                item ->
                    item.get(python).isNull()
                        ? item
                        : Nodes.with(item, Pointer.of(name), item.get(python))));
    return new Node.Sequence(items, value.position());
  }

  /** A null that no merge has removed reaches the API server, which stores it as "". */
  private List<SourcedSetting> selector(Node selector, Pointer path) {
    List<SourcedSetting> given = new ArrayList<>();
    selector
        .fields()
        .forEach(
            (key, value) -> {
              Layer layer = layerOf(path.then(key));
              given.add(
                  new SourcedSetting(
                      new Selection(key, value.text()),
                      layer.origin(),
                      layer.traits().at(path).positionOf(key)));
            });
    return given;
  }

  /** The fields that {@code extra_pod_config} replaces. Of two spellings, the later one counts. */
  private Map<Field, List<SourcedSetting>> podConfig() {
    Map<Field, List<SourcedSetting>> fields = new EnumMap<>(Field.class);
    for (Map.Entry<String, Node> field : values.asTheHubReads(trait(POD_CONFIG)).entrySet()) {
      Pointer path = Pointer.of(POD_CONFIG, field.getKey());
      Node value = field.getValue();
      String origin = layerOf(path).origin();
      switch (field.getKey()) {
        case TOLERATIONS -> fields.put(Field.TOLERATION, SourcedSetting.tolerations(value, origin));
        case SELECTOR, "nodeSelector" -> fields.put(Field.NODE_SELECTOR, selector(value, path));
        case "affinity" -> {
          Node node = value.get("nodeAffinity");
          fields.put(
              Field.REQUIRED_AFFINITY,
              SourcedSetting.required(
                  node.get(RequiredAffinity.FIELD, RequiredAffinity.TERMS), origin));
          fields.put(
              Field.PREFERRED_AFFINITY,
              SourcedSetting.preferred(node.get(Preference.FIELD), origin));
        }
        default -> {}
      }
    }
    return fields;
  }

  /** Whether the placement has a field such as <code>{username}</code>, which a spawn fills in. */
  boolean variesByUser() {
    return podConfig().values().stream()
        .flatMap(List::stream)
        .anyMatch(one -> one.setting().toString().matches("(?s).*\\{\\w+}.*"));
  }

  Pod pod() {
    Node whole = trait(CONTAINER_CONFIG).get("resources");
    SortedSet<String> resources =
        Pod.extendedResources(whole.isPresent() ? whole.get("limits") : trait(LIMITS));
    resources.addAll(
        Pod.extendedResources(whole.isPresent() ? whole.get("requests") : trait(GUARANTEES)));
    Node config = trait(POD_CONFIG);
    return new Pod(
        false,
        false,
        config.get("nodeName").textOr(config.get("node_name").text()),
        resources,
        Optional.empty());
  }
}
