package berth.model.scheduling;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Conditions on a node's labels and fields that must all hold. An empty term matches no node. */
public record Term(List<Requirement> labels, List<Requirement> fields) {
  public static Term read(Node node) {
    return new Term(
        Requirement.readAll(node.get("matchExpressions")),
        Requirement.readAll(node.get("matchFields")));
  }

  public static Term of(Map<String, String> selector) {
    List<Requirement> labels = new ArrayList<>();
    selector.forEach((key, value) -> labels.add(Requirement.equalTo(key, value)));
    return new Term(labels, List.of());
  }

  public boolean isEmpty() {
    return labels.isEmpty() && fields.isEmpty();
  }

  Term and(Term other) {
    return isEmpty() ? this : new Term(union(labels, other.labels), union(fields, other.fields));
  }

  /** Whether this term already has every condition of the other. */
  boolean implies(Term other) {
    return isEmpty() || (labels.containsAll(other.labels) && fields.containsAll(other.fields));
  }

  private static List<Requirement> union(List<Requirement> first, List<Requirement> second) {
    List<Requirement> both = new ArrayList<>(first);
    for (Requirement requirement : second) {
      if (!both.contains(requirement)) {
        both.add(requirement);
      }
    }
    return both;
  }

  public Map<String, Object> toValue() {
    Map<String, Object> value = Nodes.map();
    if (!labels.isEmpty()) {
      value.put("matchExpressions", labels.stream().map(Requirement::toValue).toList());
    }
    if (!fields.isEmpty()) {
      value.put("matchFields", fields.stream().map(Requirement::toValue).toList());
    }
    return value;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" and ").setEmptyValue("no node");
    for (Requirement requirement : union(labels, fields)) {
      text.add(requirement.toString());
    }
    return text.toString();
  }
}
