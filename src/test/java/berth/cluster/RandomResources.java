package berth.cluster;

import berth.testbed.ControlPlane;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Seeded pods and node sizes. Amounts lie on one grid, so that many pods fit exactly. */
final class RandomResources {
  static final String RUNTIME_CLASS =
      """
      apiVersion: node.k8s.io/v1
      kind: RuntimeClass
      metadata: {name: sandbox}
      handler: runsc
      overhead: {podFixed: {cpu: 100m, memory: 128Mi}}
      """;

  /** The items of each namespace's LimitRange. */
  static final Map<String, String> LIMIT_RANGES =
      new TreeMap<>(
          Map.of(
              "requests", "{type: Container, defaultRequest: {cpu: 100m, memory: 128Mi}}",
              "limits", "{type: Container, default: {cpu: 300m, memory: 384Mi}}",
              "most", "{type: Container, max: {cpu: 400m}, min: {memory: 256Mi}}",
              "ratio", "{type: Container, default: {cpu: 400m}, maxLimitRequestRatio: {cpu: 2}}",
              "pods", "{type: Pod, max: {memory: 1Gi}, min: {cpu: 200m}}"));

  private static final List<String> CPU = List.of("0", "100m", "0.2", "300m", "4e-1", "199500u");
  private static final List<String> MEMORY =
      List.of("128Mi", "0.25Gi", "393216Ki", "536870912", "134M", "135M");

  private final Dice dice = new Dice();

  /** Each size is short of one resource. */
  static Map<String, Map<String, String>> sizes() {
    Map<String, Map<String, String>> sizes = new TreeMap<>();
    for (int step : List.of(1, 2, 3, 4, 5, 6, 8)) {
      sizes.put("cpu-" + step, size(100 * step + "m", "64Gi", 8));
      sizes.put("memory-" + step, size("64", 128 * step + "Mi", 8));
    }
    sizes.put("gpu-0", size("64", "64Gi", 0));
    sizes.put("gpu-1", size("64", "64Gi", 1));
    return sizes;
  }

  private static Map<String, String> size(String cpu, String memory, int gpus) {
    return Map.of("cpu", cpu, "memory", memory, "pods", "10", ControlPlane.GPU, "" + gpus);
  }

  ObjectNode deployment(String name) {
    ObjectNode pod =
        Manifests.tree(
            Map.of(
                "containers", containers("main", dice.pick(List.of(1, 1, 2)), false),
                "initContainers", containers("init", dice.pick(List.of(0, 1, 2, 3)), true)));
    if (dice.percent(25)) {
      pod.put("runtimeClassName", "sandbox");
    }
    if (dice.percent(25)) {
      ObjectNode own = pod.putObject("resources");
      own.withObjectProperty(dice.pick(List.of("requests", "limits")))
          .put("cpu", dice.pick(List.of("400m", "800m")));
      if (dice.percent(50)) {
        own.withObjectProperty(dice.pick(List.of("requests", "limits")))
            .put("memory", dice.pick(List.of("512Mi", "1Gi")));
      }
    }
    ObjectNode deployment = Manifests.workload("Deployment", name, pod);
    String namespace = dice.percent(45) ? "default" : dice.pick(List.copyOf(LIMIT_RANGES.keySet()));
    deployment.withObject("/metadata").put("namespace", namespace);
    return deployment;
  }

  private List<ObjectNode> containers(String prefix, int count, boolean init) {
    return IntStream.range(0, count).mapToObj(i -> container(prefix + i, init)).toList();
  }

  private ObjectNode container(String name, boolean init) {
    ObjectNode container = Manifests.tree(Map.of("name", name, "image", "main"));
    if (init && dice.percent(45)) {
      container.put("restartPolicy", "Always");
    }
    ObjectNode resources = container.putObject("resources");
    ask(resources, "cpu", CPU);
    ask(resources, "memory", MEMORY);
    if (dice.percent(10)) {
      resources
          .withObjectProperty(dice.percent(85) ? "limits" : "requests")
          .put(ControlPlane.GPU, dice.pick(List.of("1", "1", "1", "2", "0", "500m")));
    }
    return container;
  }

  private void ask(ObjectNode resources, String name, List<String> amounts) {
    boolean requested = dice.percent(50);
    if (requested) {
      resources.withObjectProperty("requests").put(name, dice.pick(amounts));
    }
    if (dice.percent(requested ? 15 : 40)) {
      resources.withObjectProperty("limits").put(name, dice.pick(amounts));
    }
  }
}
