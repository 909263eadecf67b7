package berth.property;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** A generated base and policies, and what the design says must come of them. */
final class Scenario {
  private static final String GATE = "example.com/gate";
  private static final String TERMS =
      "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";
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

  private static String nameOf(JsonNode object) {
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

  private static String podSpecOf(JsonNode object) {
    return POD_SPECS.get(object.get("apiVersion").asText() + " " + object.get("kind").asText());
  }

  private List<JsonNode> rulesOf(JsonNode object) {
    return rules.stream()
        .filter(rule -> items(rule.at("/match/names")).contains(object.at("/metadata/name")))
        .sorted(Comparator.comparing(rule -> -rule.get("priority").asInt()))
        .toList();
  }

  private static List<JsonNode> items(JsonNode list) {
    return StreamSupport.stream(list.spliterator(), false).toList();
  }

  /** Whether anything but the puller would tolerate the gate. */
  boolean breaksExclusivity() {
    for (JsonNode object : objects.subList(1, objects.size())) {
      List<JsonNode> held = new ArrayList<>(items(object.at(podSpecOf(object) + "/tolerations")));
      rulesOf(object).forEach(rule -> held.addAll(items(rule.get("tolerations"))));
      if (held.stream()
          .anyMatch(
              one ->
                  Set.of("", GATE).contains(one.path("key").asText())
                      && !one.path("effect").asText().equals("NoExecute"))) {
        return true;
      }
    }
    return false;
  }

  /** Asserts that the built objects are the base's, with the rules applied and nothing else. */
  void assertPlaced(Iterable<JsonNode> built) {
    assertThat(built).hasSameSizeAs(objects);
    for (JsonNode after : built) {
      JsonNode before =
          objects.stream()
              .filter(object -> nameOf(object).equals(nameOf(after)))
              .findFirst()
              .orElseThrow();
      JsonNode was = before.at(podSpecOf(before));
      JsonNode is = after.at(podSpecOf(before));
      assertTolerations(before, items(was.path("tolerations")), items(is.path("tolerations")));
      assertSelector(before, was.path("nodeSelector"), is.path("nodeSelector"));
      for (int node = 0; node < 16; node++) {
        int zones = node;
        boolean wanted =
            admits(was.at(TERMS), zones)
                && rulesOf(before).stream()
                    .allMatch(rule -> admits(rule.at(TERMS.replace("/affinity", "")), zones));
        assertThat(admits(is.at(TERMS), zones)).as("%s on node %d", after, node).isEqualTo(wanted);
      }
      assertThat(withoutPlacement(after)).isEqualTo(withoutPlacement(before));
    }
  }

  private void assertTolerations(JsonNode object, List<JsonNode> was, List<JsonNode> is) {
    Set<String> wanted =
        rulesOf(object).stream()
            .flatMap(rule -> items(rule.get("tolerations")).stream())
            .map(Scenario::meaning)
            .collect(Collectors.toSet());
    if (nameOf(object).equals("puller")) {
      wanted.add(GATE + " true  NoSchedule");
    }
    was.forEach(own -> wanted.remove(meaning(own)));
    assertThat(is.subList(0, was.size())).isEqualTo(was);
    assertThat(is.subList(was.size(), is.size()))
        .map(Scenario::meaning)
        .containsExactlyInAnyOrderElementsOf(wanted);
  }

  private static String meaning(JsonNode toleration) {
    boolean exists = toleration.path("operator").asText().equals("Exists");
    return toleration.path("key").asText()
        + " "
        + exists
        + " "
        + toleration.path("value").asText()
        + " "
        + toleration.path("effect").asText();
  }

  private void assertSelector(JsonNode object, JsonNode was, JsonNode is) {
    ObjectNode wanted = (ObjectNode) Yaml.json("{}");
    List<JsonNode> sources =
        new ArrayList<>(rulesOf(object).stream().map(rule -> rule.get("nodeSelector")).toList());
    sources.add(was);
    sources.forEach(
        source ->
            source
                .properties()
                .forEach(label -> wanted.putIfAbsent(label.getKey(), label.getValue())));
    assertThat(is.properties()).containsExactlyInAnyOrderElementsOf(wanted.properties());
  }

  /** The node has the label zoneN if bit N is set. */
  private static boolean admits(JsonNode terms, int zones) {
    return terms.isEmpty()
        || items(terms).stream()
            .anyMatch(
                term ->
                    items(term.get("matchExpressions")).stream()
                        .allMatch(
                            one ->
                                IntStream.range(0, 4)
                                        .anyMatch(
                                            n ->
                                                (zones >> n & 1) == 1
                                                    && one.get("key").asText().equals("zone" + n))
                                    == one.get("operator").asText().equals("Exists")));
  }

  private static JsonNode withoutPlacement(JsonNode object) {
    ObjectNode copy = object.deepCopy();
    ObjectNode spec = copy.withObject(podSpecOf(object));
    spec.remove(List.of("tolerations", "nodeSelector"));
    spec.withObject("/affinity").remove("nodeAffinity");
    return copy;
  }
}
