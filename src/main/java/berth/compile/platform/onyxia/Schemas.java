package berth.compile.platform.onyxia;

import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;

/** Reads placement from the launch form's schemas, and holds what berth's own have in common. */
final class Schemas {
  private static final String ORIGIN = "the instance's schema";

  private Schemas() {}

  /** What a service gets when its user changes nothing. */
  static List<SourcedSetting> defaults(Node tolerations, Node selector) {
    List<SourcedSetting> given = SourcedSetting.tolerations(valueOf(tolerations), ORIGIN);
    // An object with properties takes its values from them, and ignores its own default.
    if (selector.get("const").isPresent() || selector.get("properties").isNull()) {
      given.addAll(SourcedSetting.selector(valueOf(selector), ORIGIN));
      return given;
    }
    for (Map.Entry<String, Node> property : selector.get("properties").fields().entrySet()) {
      Node value = valueOf(property.getValue());
      if (value.isPresent()) {
        given.add(
            new SourcedSetting(
                new Selection(property.getKey(), value.text()), ORIGIN, value.position()));
      }
    }
    return given;
  }

  private static Node valueOf(Node schema) {
    return schema.get("const").isPresent() ? schema.get("const") : schema.get("default");
  }

  static boolean isHidden(Node schema) {
    return schema.get("hidden").isTrue() || schema.get("x-onyxia", "hidden").isTrue();
  }

  /** Whether the form works the value out from the user or the region. */
  static boolean isComputed(Node schema) {
    return schema.get("const").isNull()
        && schema.get("x-onyxia", "overwriteDefaultWith").isPresent();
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

  static Map<String, Object> oneOf(List<String> values) {
    return Nodes.map("type", "string", "enum", values);
  }
}
