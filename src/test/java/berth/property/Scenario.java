package berth.property;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A generated base and policies. The first object is the image puller. */
final class Scenario {
  static final String GATE = "example.com/gate";
  private static final List<String> KEYS = List.of("a", "example.com/b", "on", "010");
  private static final List<String> VALUES = List.of("x", "true", "1.10", "1e3", "y", "");
  private static final Map<String, String> POD_SPECS =
      Map.of(
          "v1 Pod", "/spec",
          "v1 ReplicationController", "/spec/template/spec",
          "apps/v1 Deployment", "/spec/template/spec",
          "apps/v1 StatefulSet", "/spec/template/spec",
          "apps/v1 ReplicaSet", "/spec/template/spec",
          "apps/v1 DaemonSet", "/spec/template/spec",
          "batch/v1 Job", "/spec/template/spec",
          "batch/v1 CronJob", "/spec/jobTemplate/spec/template/spec");

  private final Random random;
  private final List<ObjectNode> objects = new ArrayList<>();
  private final List<JsonNode> rules = new ArrayList<>();

  Scenario(long seed) {
    random = new Random(seed * 7919);
    objects.add(object("apps/v1 DaemonSet", "puller"));
    for (int i = random.nextInt(6); i >= 0; i--) {
      objects.add(
          object(
              pick(POD_SPECS.keySet().stream().sorted().toList()),
              pick(List.of("w", "w.", "wx")) + i));
    }
    for (int i = random.nextInt(4); i >= 0; i--) {
      rules.add(rule("r" + i));
    }
  }

  private <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }

  private ObjectNode object(String type, String name) {
    ObjectNode object =
        (ObjectNode)
            Yaml.tree(Map.of("apiVersion", type.split(" ", -1)[0], "kind", type.split(" ", -1)[1]));
    object.withObject("/metadata").put("name", name);
    if (random.nextInt(3) == 0) {
      object.withObject("/metadata").put("namespace", pick(List.of("one", "two")));
    }
    ObjectNode spec = object.withObject(POD_SPECS.get(type));
    spec.set("containers", Yaml.parse("[{name: main, image: main}]"));
    List<Optional<Object>> tolerations =
        List.of(Optional.empty(), Optional.of(List.of()), Optional.of(tolerations()));
    List<Optional<Object>> selectors =
        List.of(Optional.empty(), Optional.of(Map.of()), Optional.of(selector()));
    if (random.nextInt(4) > 0) {
      spec.set("tolerations", Yaml.tree(pick(tolerations).orElse(null)));
    }
    if (random.nextInt(4) > 0) {
      spec.set("nodeSelector", Yaml.tree(pick(selectors).orElse(null)));
    }
    if (random.nextBoolean()) {
      spec.set(
          "affinity",
          Yaml.tree(
              random.nextBoolean()
                  ? Map.of("nodeAffinity", affinity())
                  : Map.of("podAffinity", Map.of())));
    }
    return object;
  }

  private List<Object> tolerations() {
    List<Object> all = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      Map<String, String> toleration = new LinkedHashMap<>();
      int roll = random.nextInt(30);
      toleration.put("key", roll == 0 ? GATE : roll == 1 ? "" : pick(KEYS));
      toleration.put("operator", roll == 1 ? "Exists" : pick(List.of("", "Equal", "Exists")));
      toleration.put(
          "value", toleration.get("operator").equals("Exists") ? "" : pick(List.of("", "true")));
      toleration.put("effect", pick(List.of("", "NoSchedule", "NoExecute")));
      toleration.values().removeIf(value -> value.isEmpty() && random.nextInt(4) > 0);
      all.add(toleration);
    }
    return all;
  }

  private Map<String, String> selector() {
    return Map.of(pick(KEYS), pick(VALUES));
  }

  private Map<String, Object> affinity() {
    List<Object> terms = new ArrayList<>();
    for (int i = random.nextInt(2); i >= 0; i--) {
      terms.add(
          Map.of(
              "matchExpressions",
              List.of(
                  Map.of(
                      "key",
                      "zone" + random.nextInt(4),
                      "operator",
                      pick(List.of("Exists", "DoesNotExist"))))));
    }
    return Map.of(
        "requiredDuringSchedulingIgnoredDuringExecution", Map.of("nodeSelectorTerms", terms));
  }

  private JsonNode rule(String name) {
    Map<String, Object> rule =
        new LinkedHashMap<>(
            Map.of("name", name, "priority", random.nextInt(3), "override", random.nextInt(4) > 0));
    rule.put(
        "match",
        Map.of(
            "names", List.of(nameOf(pick(objects)), nameOf(pick(objects)), nameOf(pick(objects)))));
    rule.put("tolerations", tolerations());
    rule.put("nodeSelector", selector());
    if (random.nextInt(3) == 0) {
      rule.put("nodeAffinity", affinity());
    }
    return Yaml.tree(rule);
  }

  static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  /** Writes the project, with its objects, rules, documents and files in this order's own order. */
  Workspace write(Workspace project, long order) {
    Random shuffle = new Random(order);
    project.base(
        "app", shuffled(objects, shuffle).stream().map(JsonNode::toString).toArray(String[]::new));
    String puller =
        "\"prePuller\": {\"match\": {\"names\": [\"puller\"]}, \"extraTolerations\": [{\"key\": \""
            + GATE
            + "\", \"operator\": \"Exists\", \"effect\": \"NoSchedule\"}]}";
    List<JsonNode> own = rules.subList(0, rules.size() / 2);
    List<JsonNode> shared = rules.subList(own.size(), rules.size());
    String head =
        "{\"apiVersion\": \"berth/v1\", \"kind\": \"%s\", \"metadata\": {\"name\": \"eu\"},"
            + " \"spec\": {%s, \"rules\": %s}}";
    List<String> documents =
        shuffled(
            List.of(
                head.formatted(
                    "Region",
                    "\"apps\": {\"app\": {\"base\": \"bases/app\"}}",
                    shuffled(own, shuffle)),
                head.formatted("Policy", puller, shuffled(shared, shuffle))),
            shuffle);
    return shuffle.nextBoolean()
        ? project
            .write("policies/a.json", documents.get(0))
            .write("policies/b.json", documents.get(1))
        : project.write("policies/all.yaml", String.join("\n---\n", documents));
  }

  private static <T> List<T> shuffled(List<T> items, Random random) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  List<ObjectNode> objects() {
    return objects;
  }

  static String podSpecOf(JsonNode object) {
    return POD_SPECS.get(object.get("apiVersion").asText() + " " + object.get("kind").asText());
  }

  Oracle oracle() {
    return new Oracle(objects, rules);
  }
}
