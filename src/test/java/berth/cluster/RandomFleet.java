package berth.cluster;

import static berth.cluster.Manifests.tree;
import static berth.testbed.ControlPlane.GPU;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Valid pools, workloads and rules, drawn from so few keys that they often meet. */
final class RandomFleet {
  static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  static final List<String> OPERATORS =
      List.of("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");

  private static final String SIZE = "example.com/size";
  private static final String ZONE = "topology.kubernetes.io/zone";
  private static final List<String> KEYS = List.of("disk", SIZE, ZONE);
  private static final Map<String, List<String>> VALUES =
      Map.of(
          "disk",
          List.of("ssd", "SSD", ""),
          SIZE,
          List.of("2", "08", "8", "10", "1.5", "9223372036854775808"),
          ZONE,
          List.of("a", "b"));
  private static final List<String> BOUNDS = List.of("0", "2", "08", "9", "10");
  private static final List<String> EFFECTS =
      List.of("NoSchedule", "NoExecute", "PreferNoSchedule");
  private static final List<String> OWN_TAINTS = List.of("dedicated", "example.com/spot", GPU);
  private static final List<String> CONDITIONS =
      List.of(
          "not-ready",
          "unreachable",
          "disk-pressure",
          "memory-pressure",
          "pid-pressure",
          "unschedulable",
          "network-unavailable");

  record Pool(Map<String, String> labels, List<Map<String, String>> taints) {}

  final Map<String, Pool> pools = new LinkedHashMap<>();
  final List<ObjectNode> workloads = new ArrayList<>();
  final List<ObjectNode> rules = new ArrayList<>();
  private final Dice dice = new Dice();

  RandomFleet(int freePools, int deployments, int daemonSets) {
    for (int i = 0; i < freePools; i++) {
      addPool(dice.some(0, 2, this::taint));
    }
    // The taints for which Kubernetes adds tolerations itself.
    for (String effect : List.of("NoSchedule", "NoExecute")) {
      CONDITIONS.forEach(name -> addPool(List.of(taint("node.kubernetes.io/" + name, "", effect))));
      addPool(List.of(taint(GPU, "present", effect)));
    }
    for (int i = 0; i < deployments + daemonSets; i++) {
      addWorkload(i < deployments ? "Deployment" : "DaemonSet", "w" + i);
    }
  }

  private void addPool(List<Map<String, String>> taints) {
    Map<String, String> labels = new TreeMap<>();
    for (String key : KEYS) {
      // For a kubernetes.io label that a pool leaves out, berth only assumes.
      if (key.equals(ZONE) || dice.percent(75)) {
        labels.put(key, dice.pick(VALUES.get(key)));
      }
    }
    Map<String, Map<String, String>> distinct = new TreeMap<>();
    taints.forEach(taint -> distinct.put(taint.get("key") + taint.get("effect"), taint));
    pools.put("p" + pools.size(), new Pool(labels, List.copyOf(distinct.values())));
  }

  private void addWorkload(String kind, String name) {
    ObjectNode pod = placement();
    pod.put("hostNetwork", dice.percent(30));
    if (dice.percent(30)) {
      Object resources = Map.of("limits", Map.of(GPU, dice.pick(List.of("0", "1", "2"))));
      pod.setAll(
          tree(
              Map.of(
                  "containers",
                  List.of(Map.of("name", "main", "image", "main", "resources", resources)))));
    }
    workloads.add(Manifests.workload(kind, name, pod));
    if (dice.percent(60)) {
      rules.add(
          placement()
              .setAll(
                  tree(
                      Map.of(
                          "name",
                          name,
                          "match",
                          Map.of("names", List.of(name)),
                          "override",
                          true))));
    }
  }

  private ObjectNode placement() {
    ObjectNode fields = tree(Map.of("tolerations", dice.some(1, 3, this::toleration)));
    if (dice.percent(15)) {
      String key = dice.pick(KEYS);
      fields.putObject("nodeSelector").put(key, dice.pick(VALUES.get(key)));
    }
    if (dice.percent(50)) {
      Object required = Map.of("nodeSelectorTerms", dice.some(1, 3, this::term));
      fields.set("nodeAffinity", tree(Map.of(REQUIRED, required)));
    } else if (dice.percent(30)) {
      Object preferred = List.of(Map.of("weight", 50, "preference", term()));
      fields.set(
          "nodeAffinity",
          tree(Map.of("preferredDuringSchedulingIgnoredDuringExecution", preferred)));
    }
    return fields;
  }

  private Object term() {
    return Map.of("matchExpressions", dice.some(1, 2, this::requirement));
  }

  private Object requirement() {
    String operator = dice.pick(OPERATORS);
    String key = dice.pick(KEYS);
    return switch (operator) {
      case "In", "NotIn" ->
          Map.of(
              "key",
              key,
              "operator",
              operator,
              "values",
              dice.some(1, 3, () -> dice.pick(VALUES.get(key))));
      case "Gt", "Lt" ->
          Map.of("key", SIZE, "operator", operator, "values", List.of(dice.pick(BOUNDS)));
      default -> Map.of("key", key, "operator", operator);
    };
  }

  private ObjectNode toleration() {
    ObjectNode toleration = tree(taint());
    if (dice.percent(25)) {
      toleration.put("key", "node.kubernetes.io/" + dice.pick(CONDITIONS.subList(0, 3)));
    }
    if (dice.percent(50)) {
      toleration.put("operator", "Exists").remove("value");
      if (dice.percent(25)) {
        toleration.remove("key");
      }
    } else if (dice.percent(50)) {
      toleration.put("operator", "Equal");
    }
    if (dice.percent(40)) {
      toleration.remove("effect");
    } else if (toleration.get("effect").asText().equals("NoExecute") && dice.percent(30)) {
      toleration.put("tolerationSeconds", dice.pick(List.of(0, 600)));
    }
    return toleration;
  }

  private Map<String, String> taint() {
    return taint(dice.pick(OWN_TAINTS), dice.pick(List.of("", "true")), dice.pick(EFFECTS));
  }

  private static Map<String, String> taint(String key, String value, String effect) {
    return Map.of("key", key, "value", value, "effect", effect);
  }
}
