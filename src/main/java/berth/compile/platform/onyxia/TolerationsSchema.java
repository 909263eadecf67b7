package berth.compile.platform.onyxia;

import berth.model.policy.OnyxiaForms.Mode;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes the schema of a service's tolerations.
 *
 * <p>The launch form takes every key of {@code items.properties} as required: it throws on a {@code
 * const} that lacks one, and drops such a {@code default}. So a toleration's fields are described
 * under {@code anyOf}, which only the API reads.
 */
final class TolerationsSchema {
  private TolerationsSchema() {}

  static Map<String, Object> of(
      List<Toleration> tolerations, Mode mode, List<Toleration> forbidden) {
    List<Map<String, Object>> values = tolerations.stream().map(Toleration::toValue).toList();
    Map<String, Object> schema = Schemas.start("Tolerations", "array", mode != Mode.DEFAULT);
    schema.put("default", values);
    if (mode != Mode.DEFAULT) {
      schema.put("const", values);
      return schema;
    }
    List<Object> allowed = new ArrayList<>(List.of(usersOwn(forbidden)));
    if (!values.isEmpty()) {
      allowed.add(Nodes.map("enum", values));
    }
    // What the form's button adds. Without it, the form throws on an empty list.
    Toleration added = Toleration.exists("example", Taint.NO_SCHEDULE);
    schema.put("items", Nodes.map("type", "object", "default", added.toValue(), "anyOf", allowed));
    return schema;
  }

  /** Any toleration but one that would take a user past the gate. */
  private static Map<String, Object> usersOwn(List<Toleration> forbidden) {
    Map<String, Object> key = Nodes.map("type", "string");
    Map<String, Object> fields =
        Nodes.map(
            "key", key,
            "operator", Schemas.oneOf(List.of(Toleration.EQUAL, Toleration.EXISTS)),
            "value", Nodes.map("type", "string"),
            "effect",
                Schemas.oneOf(
                    List.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE)),
            "tolerationSeconds", Nodes.map("type", "integer"));
    Map<String, Object> schema = Nodes.map("properties", fields, "additionalProperties", false);
    if (!forbidden.isEmpty()) {
      List<String> keys = new ArrayList<>(List.of(""));
      forbidden.stream().map(Toleration::key).distinct().sorted().forEach(keys::add);
      key.put("not", Nodes.map("enum", keys));
      schema.put("required", List.of("key"));
    }
    return schema;
  }
}
