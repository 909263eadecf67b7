package berth.inventory;

import berth.model.policy.KubernetesShapes;
import berth.model.scheduling.LabelValues;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Term;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a NodePool's labels and requirements ask of a node. Those on one key intersect. */
final class NodePoolRequirements {
  private static final List<String> BOUNDS = List.of(Requirement.GT, Requirement.LT, "Gte", "Lte");
  private static final List<String> SETS =
      List.of(Requirement.IN, Requirement.NOT_IN, Requirement.EXISTS, Requirement.DOES_NOT_EXIST);

  private final SortedMap<String, List<Requirement>> byKey = new TreeMap<>();
  private final Set<String> variables = new TreeSet<>();

  NodePoolRequirements(Node template, PoolFields fields) {
    fields
        .labels(template.get("metadata", "labels"))
        .forEach((key, value) -> limit(key, List.of(value)));
    for (Node item : fields.list(template.get("spec"), "requirements")) {
      String key = fields.text(item.get("key"), KubernetesShapes.LABEL_KEY);
      String operator = item.get("operator").text();
      List<String> values =
          fields.list(item, "values").stream()
              .map(value -> fields.text(value, KubernetesShapes.LABEL_VALUE))
              .toList();
      fields.lines().put(CloudLabels.ALIASES.getOrDefault(key, key), item.position());
      if (SETS.contains(operator) || values.stream().anyMatch(PoolFields::isVariable)) {
        add(key, operator, values);
      } else if (!BOUNDS.contains(operator)) {
        fields.refuse(
            item.get("operator"),
            "this requirement has no valid `operator`",
            "Use one of " + String.join(", ", SETS) + ", " + String.join(", ", BOUNDS) + ".");
      } else if (values.size() != 1 || Requirement.integer(values.get(0)).isEmpty()) {
        fields.refuse(
            item, "`" + operator + "` takes one whole number", "Write `values: [\"4\"]`.");
      } else {
        long bound =
            Long.parseLong(values.get(0))
                + (operator.equals("Gte") ? -1 : operator.equals("Lte") ? 1 : 0);
        add(key, operator.substring(0, 2), List.of(Long.toString(bound)));
      }
    }
  }

  void limit(String key, List<String> values) {
    add(key, Requirement.IN, values);
  }

  private void add(String label, String operator, List<String> values) {
    String key = CloudLabels.ALIASES.getOrDefault(label, label);
    if (values.stream().anyMatch(PoolFields::isVariable)) {
      variables.add(key);
    } else {
      byKey
          .computeIfAbsent(key, k -> new ArrayList<>())
          .add(new Requirement(key, operator, values));
    }
  }

  SortedMap<String, List<Requirement>> byKey() {
    return byKey;
  }

  /** The keys whose values are yet to be filled in. */
  Set<String> variables() {
    return variables;
  }

  boolean names(String key, String value) {
    return listed().getOrDefault(key, List.of()).contains(value);
  }

  /** The values that are left of each key that has a list of them. */
  SortedMap<String, List<String>> listed() {
    SortedMap<String, List<String>> labels = new TreeMap<>();
    byKey.forEach(
        (key, all) ->
            all.stream()
                .filter(one -> one.operator().equals(Requirement.IN))
                .findFirst()
                .map(
                    in ->
                        in.values().stream()
                            .filter(value -> LabelValues.meets(all, value))
                            .distinct()
                            .sorted()
                            .toList())
                .filter(values -> !values.isEmpty())
                .ifPresent(values -> labels.put(key, values)));
    return labels;
  }

  /** Requirements that no node can meet. */
  Optional<String> contradiction() {
    return byKey.values().stream()
        .filter(all -> !LabelValues.canMeet(all))
        .findFirst()
        .map(all -> new Term(all, List.of()).toString());
  }
}
