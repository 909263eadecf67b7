package berth.yaml.shape;

import berth.diagnostic.Suggestions;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a value must look like. Each shape both checks a value and describes itself as JSON Schema,
 * so that editors and the reader cannot disagree.
 */
public interface Shape {
  /** Reports every fault in a value that is present. */
  void check(Node value, Place place);

  Map<String, Object> schema();

  /** Text that fits a pattern. Any scalar is text: {@code true} and {@code 010} keep their form. */
  record Text(String noun, Pattern pattern, int longest, String rule) implements Shape {
    public static Text of(String noun, String pattern, int longest, String rule) {
      return new Text(noun, Pattern.compile(pattern), longest, rule);
    }

    public boolean accepts(String text) {
      return text.length() <= longest && pattern.matcher(text).matches();
    }

    @Override
    public void check(Node value, Place place) {
      if (place.expect(value instanceof Node.Scalar, value, "text") && !accepts(value.text())) {
        place.invalid(value, Place.quoted(value) + " is not " + noun, rule);
      }
    }

    @Override
    public Map<String, Object> schema() {
      return Nodes.map(
          "type",
          List.of("string", "number", "boolean"),
          "pattern",
          "^(?:" + pattern.pattern() + ")$",
          "maxLength",
          longest);
    }
  }

  /** One of a few words. */
  record Choice(List<String> words) implements Shape {
    public static Choice of(String... words) {
      return new Choice(List.of(words));
    }

    @Override
    public void check(Node value, Place place) {
      if (place.expect(value instanceof Node.Scalar, value, "text")
          && !words.contains(value.text())) {
        place.invalid(
            value,
            Place.quoted(value) + " is not a value of " + place.name(),
            Suggestions.didYouMean(
                value.text(), words.stream().filter(w -> !w.isEmpty()).toList()));
      }
    }

    @Override
    public Map<String, Object> schema() {
      return Nodes.map("enum", words);
    }
  }

  /** A whole number, in decimal. */
  record Whole(long least, long most) implements Shape {
    private static final Pattern DECIMAL = Pattern.compile("-?(0|[1-9][0-9]{0,17})");

    @Override
    public void check(Node value, Place place) {
      String text = value.text();
      if (!DECIMAL.matcher(text).matches()) {
        place.invalid(
            value,
            place.name() + " must be a whole number",
            "Write up to 18 digits, with no unit, point or leading zero.");
      } else if (Long.parseLong(text) < least || Long.parseLong(text) > most) {
        place.invalid(
            value, place.name() + " is out of range", "Use " + least + " to " + most + ".");
      }
    }

    @Override
    public Map<String, Object> schema() {
      return Nodes.map(
          "type",
          List.of("integer", "string"),
          "pattern",
          "^" + DECIMAL.pattern() + "$",
          "minimum",
          least,
          "maximum",
          most);
    }
  }

  /** True or false. */
  record Flag() implements Shape {
    @Override
    public void check(Node value, Place place) {
      if (value.flag().isEmpty()) {
        place.invalid(value, place.name() + " must be true or false", "Write `true` or `false`.");
      }
    }

    @Override
    public Map<String, Object> schema() {
      // A pattern, so that editors accept the other spellings but offer only true and false.
      return Nodes.map(
          "type",
          List.of("boolean", "string"),
          "pattern",
          "^(?:[Tt]rue|TRUE|[Yy]es|YES|[Oo]n|ON|[Ff]alse|FALSE|[Nn]o|NO|[Oo]ff|OFF)$");
    }
  }

  /** A list. */
  record ListOf(Shape item, boolean mayBeEmpty) implements Shape {
    @Override
    public void check(Node value, Place place) {
      if (!place.expect(value instanceof Node.Sequence, value, "a list")) {
        return;
      }
      if (!mayBeEmpty && value.items().isEmpty()) {
        place.empty(value);
      }
      for (Node one : value.items()) {
        if (one.isNull()) {
          place.invalid(
              one, place.name() + " has an empty item", "Fill it in or remove it. Quote `null`.");
        } else {
          item.check(one, place.item());
        }
      }
    }

    @Override
    public Map<String, Object> schema() {
      return Nodes.map("type", "array", "items", item.schema(), "minItems", mayBeEmpty ? 0 : 1);
    }
  }

  /** A map whose keys users choose. */
  record MapOf(Text key, Shape item, boolean takesNull) implements Shape {
    @Override
    public void check(Node value, Place place) {
      if (!place.expect(value instanceof Node.Mapping, value, "a map")) {
        return;
      }
      for (Node.Scalar name : value.keys()) {
        key.check(new Node.Scalar(name.written(), false, name.position()), place);
        Node one = value.get(name.written());
        if (one.isPresent()) {
          item.check(one, place.entry(name));
        } else if (!takesNull) {
          place.invalid(
              name,
              "`" + name.written() + "` has no value",
              "Give it one: `\"\"` is empty text, `{}` an empty map. Only a rule with `override:"
                  + " true` may set a selector's key to null.");
        }
      }
    }

    @Override
    public Map<String, Object> schema() {
      Map<String, Object> values = takesNull ? orNull(item.schema()) : item.schema();
      return Nodes.map(
          "type", "object", "propertyNames", key.schema(), "additionalProperties", values);
    }
  }

  /** A scalar as the short form of a list or a map. */
  record ScalarOr(Shape scalar, Shape other) implements Shape {
    @Override
    public void check(Node value, Place place) {
      (value instanceof Node.Scalar ? scalar : other).check(value, place);
    }

    @Override
    public Map<String, Object> schema() {
      return Nodes.map("anyOf", List.of(scalar.schema(), other.schema()));
    }
  }

  static Map<String, Object> orNull(Map<String, Object> schema) {
    return Nodes.map("anyOf", List.of(schema, Nodes.map("type", "null")));
  }
}
