package berth.compile.platform.onyxia;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A stand-in for Onyxia's launch form, which reads schemas by rules of its own. Where the form
 * throws, this fails an assertion.
 */
final class LaunchForm {
  private LaunchForm() {}

  /** The value that the form opens with. */
  static JsonNode open(JsonNode schema) {
    requireTypes(schema);
    if (schema.has("const")) {
      assertThat(takes(schema, schema.get("const"))).as("%s takes its const", schema).isTrue();
      return schema.get("const");
    }
    if (schema.has("properties")) {
      ObjectNode value = JsonNodeFactory.instance.objectNode();
      schema.get("properties").forEachEntry((key, property) -> value.set(key, open(property)));
      return value;
    }
    if (schema.has("default") && takes(schema, schema.get("default"))) {
      return schema.get("default");
    }
    // A list falls back to the chart's own, which is empty, without a word.
    assertThat(schema.path("type").asText()).as("%s has no value", schema).isEqualTo("array");
    return JsonNodeFactory.instance.arrayNode();
  }

  /** The item that a list's button adds. */
  static JsonNode addedItem(JsonNode list) {
    return open(list.get("items"));
  }

  private static void requireTypes(JsonNode schema) {
    assertThat(schema.has("type") || schema.has("const")).as("%s has a type", schema).isTrue();
    schema.path("properties").forEach(LaunchForm::requireTypes);
    schema.optional("items").ifPresent(LaunchForm::requireTypes);
  }

  /** It wants exactly the keys of {@code properties}, and reads no {@code anyOf}. */
  private static boolean takes(JsonNode schema, JsonNode value) {
    if (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals)) {
      return false;
    }
    if (value.isArray()) {
      return value.valueStream().allMatch(item -> takes(schema.path("items"), item));
    }
    JsonNode properties = schema.path("properties");
    return properties.isMissingNode()
        || (properties.size() == value.size()
            && properties
                .propertyStream()
                .allMatch(
                    one ->
                        value.has(one.getKey()) && takes(one.getValue(), value.get(one.getKey()))));
  }
}
