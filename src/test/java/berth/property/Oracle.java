package berth.property;

import static berth.property.Scenario.GATE;
import static berth.property.Scenario.nameOf;
import static berth.property.Scenario.podSpecOf;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** What must come of a scenario, worked out with none of berth's own code. */
final class Oracle {
  private static final String TERMS =
      "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

  private final List<ObjectNode> objects;
  private final List<JsonNode> rules;

  Oracle(List<ObjectNode> objects, List<JsonNode> rules) {
    this.objects = objects;
    this.rules = rules;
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
            .map(Oracle::meaning)
            .collect(Collectors.toSet());
    if (nameOf(object).equals("puller")) {
      wanted.add(GATE + " true  NoSchedule");
    }
    was.forEach(own -> wanted.remove(meaning(own)));
    assertThat(is.subList(0, was.size())).isEqualTo(was);
    assertThat(is.subList(was.size(), is.size()))
        .map(Oracle::meaning)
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
