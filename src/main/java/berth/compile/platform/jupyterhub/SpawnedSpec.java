package berth.compile.platform.jupyterhub;

import berth.model.scheduling.Quantities;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** The PodSpec that KubeSpawner makes of its traits, as far as it bears on where the pod runs. */
record SpawnedSpec(HubValues values, Function<String, Node> trait) {
  static final String EXTRA_CONTAINERS = "extra_containers";
  static final String INIT_CONTAINERS = "init_containers";
  static final String VOLUMES = "volumes";
  static final String STORAGE_CLASS = "storage_class";

  /** The traits for CPU and memory. */
  static final List<String> AMOUNTS =
      List.of("cpu_guarantee", "cpu_limit", "mem_guarantee", "mem_limit");

  private static final String UNITS = "KMGT";

  /** Whether the spawner takes this value for one of {@link #AMOUNTS}. */
  static boolean isValid(String name, Node value) {
    return value.isNull() || Quantities.isPlaceholder(value) || number(name, value).isPresent();
  }

  /** Cores are a number. Bytes are a number, or text with a unit that is a power of 1024. */
  private static Optional<BigDecimal> number(String name, Node value) {
    String text = value.text();
    boolean bytes = name.startsWith("mem");
    if (value.value() instanceof Number) {
      return Quantities.parse(value)
          .map(exact -> bytes ? new BigDecimal(exact.toBigInteger()) : exact);
    }
    if (!bytes || !text.matches(" *(\\d{1,18}\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})? *[KMGT]")) {
      return Optional.empty();
    }
    double count = Double.parseDouble(text.substring(0, text.length() - 1));
    int power = 10 * (1 + UNITS.indexOf(text.charAt(text.length() - 1)));
    return Optional.of(new BigDecimal(new BigDecimal(Math.scalb(count, power)).toBigInteger()));
  }

  /** The chart appends an init container to the trait, which is lost where that is replaced. */
  Node build(boolean keepsInitContainers) {
    Node main = map(Map.of("name", text("notebook"), "resources", resources()));
    List<Node> containers =
        new ArrayList<>(List.of(overlaid(main, trait.apply(Spawner.CONTAINER_CONFIG))));
    containers.addAll(containers(EXTRA_CONTAINERS));
    List<Node> init = containers(INIT_CONTAINERS);
    if (values.get("singleuser.cloudMetadata.blockWithIptables").isTrue() && keepsInitContainers) {
      Node resources = values.get("singleuser.networkTools.resources");
      init.add(map(Map.of("name", text("block-cloud-metadata"), "resources", resources)));
    }
    Node spec =
        map(
            Map.of(
                "containers", list(containers), "initContainers", list(init), VOLUMES, volumes()));
    return overlaid(spec, trait.apply(Spawner.POD_CONFIG));
  }

  private Node resources() {
    return map(
        Map.of(
            "requests", amounts("guarantee", trait.apply(Spawner.GUARANTEES)),
            "limits", amounts("limit", trait.apply(Spawner.LIMITS))));
  }

  private Node amounts(String sort, Node extra) {
    Map<String, Node> amounts = new TreeMap<>();
    for (String resource : List.of(Quantities.CPU, Quantities.MEMORY)) {
      String name = resource.substring(0, 3) + "_" + sort;
      Node value = trait.apply(name);
      Optional<BigDecimal> number = number(name, value);
      if (Quantities.isPlaceholder(value)) {
        amounts.put(resource, value);
      } else if (number.isPresent() && number.get().signum() != 0) {
        amounts.put(
            resource, new Node.Scalar(number.get().toPlainString(), false, value.position()));
      }
    }
    amounts.putAll(extra.fields());
    return map(amounts);
  }

  private List<Node> containers(String name) {
    List<Node> containers = Spawner.items(trait.apply(name));
    containers.replaceAll(container -> overlaid(map(Map.of()), container));
    return containers;
  }

  /** The chart's volumes, unless the trait replaces them. The home's claim is made at a spawn. */
  private Node volumes() {
    if (trait.apply(VOLUMES).isPresent()) {
      return list(Spawner.items(trait.apply(VOLUMES)));
    }
    List<Node> volumes = Spawner.items(values.get("singleuser.storage.extraVolumes"));
    String type = values.get("singleuser.storage.type").text();
    Node home = map(Map.of("name", text("home")));
    if (type.equals("dynamic")) {
      Node claim = map(Map.of("storageClassName", trait.apply(STORAGE_CLASS)));
      volumes.add(Nodes.with(home, Pointer.of("ephemeral", "volumeClaimTemplate", "spec"), claim));
    } else if (type.equals("static")) {
      Node name = values.get("singleuser.storage.static.pvcName");
      volumes.add(Nodes.with(home, Pointer.of("persistentVolumeClaim", "claimName"), name));
    }
    return list(volumes);
  }

  /** Each field, by its Python name or its own, replaces the target's whole. */
  private Node overlaid(Node target, Node changes) {
    Map<String, Node> fields = new LinkedHashMap<>(target.fields());
    values.asTheHubReads(changes).forEach((key, value) -> fields.put(camelCase(key), value));
    return map(fields);
  }

  private static String camelCase(String name) {
    String[] words = name.split("_", -1);
    for (int i = 1; i < words.length; i++) {
      words[i] = StringUtils.capitalize(words[i]);
    }
    return String.join("", words);
  }

  private Node map(Map<String, Node> fields) {
    return new Node.Mapping(fields, List.of(), values.holder());
  }

  private Node list(List<Node> items) {
    return new Node.Sequence(items, values.holder());
  }

  private Node text(String text) {
    return Nodes.of(text, values.holder());
  }
}
