package berth.compile.platform.jupyterhub;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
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

/** KubeSpawner's traits that decide where a pod runs, as overrides change them one by one. */
final class Spawner {
  private static final String TOLERATIONS = "tolerations";
  private static final String SELECTOR = "node_selector";
  private static final String REQUIRED = "node_affinity_required";
  private static final String PREFERRED = "node_affinity_preferred";

  /** Replaces whole fields of the pod, after all else. */
  static final String POD_CONFIG = "extra_pod_config";

  static final String LIMITS = "extra_resource_limits";
  static final String GUARANTEES = "extra_resource_guarantees";
  static final String CONTAINER_CONFIG = "extra_container_config";

  /** The traits, as an override names them. */
  static final List<String> PLACEMENT_TRAITS =
      List.of(TOLERATIONS, SELECTOR, REQUIRED, PREFERRED, POD_CONFIG);

  /** The traits that decide what a pod asks of its node. */
  static final List<String> RESOURCE_TRAITS =
      Stream.concat(
              SpawnedSpec.AMOUNTS.stream(),
              Stream.of(
                  LIMITS,
                  GUARANTEES,
                  SpawnedSpec.EXTRA_CONTAINERS,
                  SpawnedSpec.INIT_CONTAINERS,
                  SpawnedSpec.VOLUMES,
                  SpawnedSpec.STORAGE_CLASS))
          .toList();

  static final List<String> TRAITS =
      Stream.of(PLACEMENT_TRAITS, RESOURCE_TRAITS, List.of(CONTAINER_CONFIG))
          .flatMap(List::stream)
          .toList();

  /** These are dicts from the start; the others only once they are given as one. */
  private static final List<String> DICTS =
      List.of(SELECTOR, POD_CONFIG, LIMITS, GUARANTEES, CONTAINER_CONFIG);

  private static final Map<String, String> CHART_VALUES =
      Map.ofEntries(
          Map.entry(SELECTOR, "singleuser.nodeSelector"),
          Map.entry(POD_CONFIG, "singleuser.extraPodConfig"),
          Map.entry(LIMITS, "singleuser.extraResource.limits"),
          Map.entry(GUARANTEES, "singleuser.extraResource.guarantees"),
          Map.entry("cpu_guarantee", "singleuser.cpu.guarantee"),
          Map.entry("cpu_limit", "singleuser.cpu.limit"),
          Map.entry("mem_guarantee", "singleuser.memory.guarantee"),
          Map.entry("mem_limit", "singleuser.memory.limit"),
          Map.entry(SpawnedSpec.EXTRA_CONTAINERS, "singleuser.extraContainers"),
          Map.entry(SpawnedSpec.INIT_CONTAINERS, "singleuser.initContainers"),
          Map.entry(SpawnedSpec.STORAGE_CLASS, "singleuser.storage.dynamic.storageClass"));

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
      Node given = values.get(value.getValue());
      if (given.isPresent()) {
        chart = Nodes.with(chart, Pointer.of(value.getKey()), given);
      }
    }
    // The chart sets KubeSpawner's traits, which outrank those of its base class.
    Node inherited = new Node.Missing(values.holder());
    for (String name : SpawnedSpec.AMOUNTS) {
      inherited = Nodes.with(inherited, Pointer.of(name), values.get("hub.config.Spawner." + name));
    }
    return new Spawner(values, version, Map.of(), List.of())
        .with(new Layer(inherited, "hub.config"), false)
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

  /** Whether an override bears on what the pod asks of its node. */
  static boolean changesResources(Node override) {
    return RESOURCE_TRAITS.stream()
        .anyMatch(trait -> !(override.get(trait) instanceof Node.Missing));
  }

  /** An error for each amount, as it was last set, with which a spawn fails. */
  List<Diagnostic> invalidAmounts() {
    List<Diagnostic> errors = new ArrayList<>();
    for (String name : SpawnedSpec.AMOUNTS) {
      if (!SpawnedSpec.isValid(name, trait(name))) {
        String origin = layerOf(Pointer.of(name)).origin();
        String written = origin.equals(HubValues.ORIGIN) ? CHART_VALUES.get(name) : name;
        errors.add(
            Diagnostic.of(
                Code.INVALID_POD,
                values.locate(trait(name).position()),
                "KubeSpawner would refuse the `" + written + "` of " + origin,
                name.startsWith("mem")
                    ? "Write a number of bytes without quotes, or one with K, M, G or T, which are"
                        + " powers of 1024: 4G."
                    : "Write a number of cores, without quotes or a unit: 0.5."));
      }
    }
    return errors;
  }

  /** With the override of a group, a profile or a choice. */
  Spawner with(Node override, String origin) {
    return with(new Layer(override, origin), version.mergesOverrides());
  }

  private Spawner with(Layer layer, boolean merging) {
    Map<String, Node> next = new TreeMap<>(traits);
    for (String name : TRAITS) {
      Node value = layer.traits().get(name);
      boolean isDict = trait(name) instanceof Node.Mapping || DICTS.contains(name);
      if (value.isPresent()
          || (SpawnedSpec.AMOUNTS.contains(name) && !(value instanceof Node.Missing))) {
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

  /** {@code sized}: whether berth can tell what the pod asks for. */
  Pod pod(boolean sized) {
    Node whole = trait(CONTAINER_CONFIG).get("resources");
    SortedSet<String> resources =
        Pod.extendedResources(whole.isPresent() ? whole.get("limits") : trait(LIMITS));
    resources.addAll(
        Pod.extendedResources(whole.isPresent() ? whole.get("requests") : trait(GUARANTEES)));
    Node config = trait(POD_CONFIG);
    Pod pod =
        new Pod(
            false,
            false,
            config.get("nodeName").textOr(config.get("node_name").text()),
            resources,
            Optional.empty());
    Node spec =
        new SpawnedSpec(values, this::trait)
            .build(
                !traits.containsKey(SpawnedSpec.INIT_CONTAINERS)
                    || layerOf(Pointer.of(SpawnedSpec.INIT_CONTAINERS))
                        .origin()
                        .equals(HubValues.ORIGIN));
    for (String list : sized ? List.<String>of() : List.of("containers", "initContainers")) {
      spec = Nodes.with(spec, Pointer.of(list), new Node.Missing(values.holder()));
    }
    return pod.withSpec(spec, values.mayHideResources());
  }
}
