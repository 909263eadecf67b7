package berth.platform.onyxia;

import berth.policy.OnyxiaForms.Mode;
import berth.scheduling.Given;
import berth.scheduling.Selection;
import berth.scheduling.Taint;
import berth.scheduling.Toleration;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads placement from the launch form's schemas, and writes the one for tolerations. */
final class Schemas {
  private static final String GIVER = "the instance's schema";

  private Schemas() {}

  /** What a service gets when its user changes nothing. */
  static List<Given> defaults(Node tolerations, Node selector) {
    List<Given> given = Given.tolerations(valueOf(tolerations), GIVER);
    // An object with properties takes its values from them, and ignores its own default.
    if (selector.get("properties").fields().isEmpty()) {
      given.addAll(Given.selector(valueOf(selector), GIVER));
    }
    for (Map.Entry<String, Node> property : selector.get("properties").fields().entrySet()) {
      Node value = valueOf(property.getValue());
      if (value.isPresent()) {
        given.add(
            new Given(new Selection(property.getKey(), value.text()), GIVER, value.position()));
      }
    }
    return given;
  }

  private static Node valueOf(Node schema) {
    return schema.get("const").isPresent() ? schema.get("const") : schema.get("default");
  }

  static Map<String, Object> start(String title, String type, boolean hidden) {
    return Nodes.map(
        "$schema",
        "http://json-schema.org/draft-07/schema#",
        "title",
        title,
        "type",
        type,
        "x-onyxia",
        Nodes.map("hidden", hidden));
  }

  static Map<String, Object> tolerations(
      List<Toleration> tolerations, Mode mode, List<Toleration> forbidden) {
    List<Map<String, Object>> values = tolerations.stream().map(Toleration::toValue).toList();
    Map<String, Object> schema = start("Tolerations", "array", mode != Mode.DEFAULT);
    Map<String, Object> key = Nodes.map("type", "string");
    Map<String, Object> item =
        Nodes.map(
            "type",
            "object",
            "properties",
            Nodes.map(
                "key", key,
                "operator", oneOf(List.of(Toleration.EQUAL, Toleration.EXISTS)),
                "value", Nodes.map("type", "string"),
                "effect",
                    oneOf(List.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE)),
                "tolerationSeconds", Nodes.map("type", "integer")),
            "additionalProperties",
            false);
    if (mode != Mode.DEFAULT) {
      schema.put("const", values);
    } else if (!forbidden.isEmpty()) {
      // Users may write any toleration but one that would take them past the gate.
      List<String> keys = new ArrayList<>(List.of(""));
      forbidden.stream().map(Toleration::key).distinct().sorted().forEach(keys::add);
      Map<String, Object> harmless =
          Nodes.map(
              "required",
              List.of("key"),
              "properties",
              Nodes.map("key", Nodes.map("not", Nodes.map("enum", keys))));
      item.put(
          "anyOf",
          values.isEmpty() ? List.of(harmless) : List.of(harmless, Nodes.map("enum", values)));
    }
    schema.putAll(Nodes.map("default", values, "items", item));
    return schema;
  }

  static Map<String, Object> oneOf(List<String> values) {
    return Nodes.map("type", "string", "enum", values);
  }
}
