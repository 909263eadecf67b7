package berth.model.scheduling;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A condition on one label, in a node affinity term or a label selector. */
public record Requirement(String key, String operator, List<String> values) {
  public static final String IN = "In";
  public static final String NOT_IN = "NotIn";
  public static final String EXISTS = "Exists";
  public static final String DOES_NOT_EXIST = "DoesNotExist";
  public static final String GT = "Gt";
  public static final String LT = "Lt";

  public static Requirement equalTo(String key, String value) {
    return new Requirement(key, IN, List.of(value));
  }

  public static List<Requirement> readAll(Node list) {
    List<Requirement> requirements = new ArrayList<>();
    for (Node item : list.items()) {
      requirements.add(
          new Requirement(
              item.get("key").text(), item.get("operator").text(), item.get("values").texts()));
    }
    return requirements;
  }

  /** Whether a label with this value meets the condition. Null is a label that is not there. */
  public boolean accepts(@Nullable String value) {
    if (value == null) {
      return operator.equals(NOT_IN) || operator.equals(DOES_NOT_EXIST);
    }
    return switch (operator) {
      case IN -> values.contains(value);
      case NOT_IN -> !values.contains(value);
      case EXISTS -> true;
      case GT -> compareToBound(value) > 0;
      case LT -> compareToBound(value) < 0;
      default -> false;
    };
  }

  /** Zero, which meets neither operator, unless both sides are integers. */
  private int compareToBound(String value) {
    OptionalLong actual = integer(value);
    OptionalLong bound = values.size() == 1 ? integer(values.get(0)) : OptionalLong.empty();
    return actual.isPresent() && bound.isPresent()
        ? Long.compare(actual.getAsLong(), bound.getAsLong())
        : 0;
  }

  public static OptionalLong integer(String text) {
    try {
      return OptionalLong.of(Long.parseLong(text));
    } catch (NumberFormatException e) {
      return OptionalLong.empty();
    }
  }

  Map<String, Object> toValue() {
    Map<String, Object> fields = Nodes.map("key", key, "operator", operator);
    if (!values.isEmpty()) {
      fields.put("values", values);
    }
    return fields;
  }

  /** In the syntax of {@code kubectl --selector}. */
  @Override
  public String toString() {
    String list = String.join(",", values);
    return switch (operator) {
      case IN -> values.size() == 1 ? key + "=" + list : key + " in (" + list + ")";
      case NOT_IN -> key + " notin (" + list + ")";
      case EXISTS -> key;
      case DOES_NOT_EXIST -> "!" + key;
      case GT -> key + ">" + list;
      case LT -> key + "<" + list;
      default -> key + " " + operator + " (" + list + ")";
    };
  }
}
