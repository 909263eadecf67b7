package berth.yaml.shape;

import berth.diagnostic.Code;
import berth.diagnostic.Suggestions;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A map with known keys. Any other key is an error that says what was probably meant. */
public final class Fields implements Shape {
  /** A condition among several fields. It runs once each of them is valid alone. */
  public interface Agreement {
    void check(Node value, Place place);
  }

  private enum Presence {
    REQUIRED,
    /** Null is the same as absent. */
    OPTIONAL,
    /** Absence has a wide meaning, which a field left blank must not get by accident. */
    NEVER_BLANK
  }

  private record Field(Shape shape, Presence presence, String description) {}

  private final Map<String, Field> fields;
  private final @Nullable Agreement agreement;

  public Fields() {
    this(Map.of(), null);
  }

  private Fields(Map<String, Field> fields, @Nullable Agreement agreement) {
    this.fields = fields;
    this.agreement = agreement;
  }

  public Fields required(String name, Shape shape, String description) {
    return with(name, new Field(shape, Presence.REQUIRED, description));
  }

  public Fields optional(String name, Shape shape, String description) {
    return with(name, new Field(shape, Presence.OPTIONAL, description));
  }

  /** An optional field that may not be null or an empty map. */
  public Fields neverBlank(String name, Shape shape, String description) {
    return with(name, new Field(shape, Presence.NEVER_BLANK, description));
  }

  public Fields agreeing(Agreement condition) {
    return new Fields(fields, condition);
  }

  private Fields with(String name, Field field) {
    Map<String, Field> more = new LinkedHashMap<>(fields);
    more.put(name, field);
    return new Fields(more, agreement);
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  @Override
  public void check(Node value, Place place) {
    if (!place.expect(value instanceof Node.Mapping, value, "a map")) {
      return;
    }
    int errorsBefore = place.errorCount();
    List<String> misspelt = new ArrayList<>();
    for (Node.Scalar key : value.keys()) {
      String name = key.written();
      Field field = fields.get(name);
      Node child = value.get(name);
      if (field == null) {
        Suggestions.likely(name, fields.keySet()).ifPresent(misspelt::add);
        place.report(
            Code.UNKNOWN_FIELD,
            key,
            place.name() + " has no field `" + name + "`",
            remedyForUnknown(name, place));
      } else if (field.presence() == Presence.NEVER_BLANK && isBlank(child)) {
        place.field(name, this).empty(key);
      } else if (child.isPresent()) {
        field.shape().check(child, place.field(name, this));
      }
    }
    for (Map.Entry<String, Field> field : fields.entrySet()) {
      String name = field.getKey();
      if (field.getValue().presence() == Presence.REQUIRED
          && value.get(name).isNull()
          && !misspelt.contains(name)) {
        place.report(
            Code.MISSING_FIELD,
            value,
            place.name() + " needs `" + name + "`",
            "Add it. " + field.getValue().description());
      }
    }
    if (agreement != null && place.errorCount() == errorsBefore) {
      agreement.check(value, place);
    }
  }

  private static boolean isBlank(Node value) {
    return value.isNull() || (value instanceof Node.Mapping && value.fields().isEmpty());
  }

  private String remedyForUnknown(String name, Place place) {
    Optional<String> sibling = place.outerSiblingOf(name);
    for (Map.Entry<String, Field> field : fields.entrySet()) {
      if (sibling.isEmpty()
          && field.getValue().shape() instanceof Fields inner
          && inner.has(name)) {
        return "Move `" + name + "` under `" + field.getKey() + "`.";
      }
    }
    if (sibling.isPresent() && Suggestions.likely(name, fields.keySet()).isEmpty()) {
      return Place.misplaced(name, sibling.get());
    }
    return Suggestions.didYouMean(name, fields.keySet());
  }

  @Override
  public Map<String, Object> schema() {
    Map<String, Object> properties = Nodes.map();
    List<String> required = new ArrayList<>();
    fields.forEach(
        (name, field) -> {
          Map<String, Object> schema = field.shape().schema();
          switch (field.presence()) {
            case REQUIRED -> required.add(name);
            case OPTIONAL -> schema = Shape.orNull(schema);
            case NEVER_BLANK -> schema.put("minProperties", 1);
          }
          schema.put("description", field.description());
          properties.put(name, schema);
        });
    return Nodes.map(
        "type",
        "object",
        "properties",
        properties,
        "required",
        required,
        "additionalProperties",
        false);
  }
}
