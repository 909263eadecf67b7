package berth.yaml.shape;

import berth.yaml.Nodes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Moves the parts that a JSON Schema repeats to its {@code definitions}. */
public final class Definitions {
  /** In characters. Anything shorter is no longer than a reference to it. */
  private static final int WORTH_A_NAME = 80;

  private final Set<Map<String, Object>> seen = new HashSet<>();
  private final Set<Map<String, Object>> repeated = new HashSet<>();
  private final Map<Map<String, Object>, String> names = new HashMap<>();
  private final Map<String, Object> definitions = new LinkedHashMap<>();

  private Definitions() {}

  public static Map<String, Object> shared(Map<String, Object> schema) {
    Definitions found = new Definitions();
    found.note("", schema);
    Map<String, Object> result = withParts("", schema, found::refer);
    result.put("definitions", found.definitions);
    return result;
  }

  private Map<String, Object> note(String field, Map<String, Object> schema) {
    Map<String, Object> bare = undescribed(schema);
    if (seen.add(bare)) {
      withParts(field, schema, this::note);
    } else if (bare.toString().length() > WORTH_A_NAME) {
      repeated.add(bare);
    }
    return schema;
  }

  /** A definition is named for the first field that has it. */
  private Map<String, Object> refer(String field, Map<String, Object> schema) {
    Map<String, Object> bare = undescribed(schema);
    if (!repeated.contains(bare)) {
      return withParts(field, schema, this::refer);
    }
    if (!names.containsKey(bare)) {
      String name = field;
      for (int number = 2; names.containsValue(name); number++) {
        name = field + number;
      }
      names.put(bare, name);
      definitions.put(name, withParts(field, bare, this::refer));
    }
    Map<String, Object> reference = Nodes.map("$ref", "#/definitions/" + names.get(bare));
    // Draft 7 ignores whatever stands beside a reference.
    return schema.containsKey("description")
        ? Nodes.map("allOf", List.of(reference), "description", schema.get("description"))
        : reference;
  }

  private static Map<String, Object> undescribed(Map<String, Object> schema) {
    Map<String, Object> bare = new LinkedHashMap<>(schema);
    bare.remove("description");
    return bare;
  }

  /** A copy, with each schema directly within it changed. */
  @SuppressWarnings("unchecked") // Shapes build schemas of such maps only.
  private static Map<String, Object> withParts(
      String field,
      Map<String, Object> schema,
      BiFunction<String, Map<String, Object>, Map<String, Object>> change) {
    Map<String, Object> copy = new LinkedHashMap<>(schema);
    copy.replaceAll(
        (keyword, value) -> {
          if (keyword.equals("properties")) {
            Map<String, Map<String, Object>> fields =
                new LinkedHashMap<>((Map<String, Map<String, Object>>) value);
            fields.replaceAll(change);
            return fields;
          }
          if (keyword.equals("anyOf") || keyword.equals("allOf")) {
            return ((List<Map<String, Object>>) value)
                .stream().map(part -> change.apply(field, part)).toList();
          }
          return value instanceof Map ? change.apply(field, (Map<String, Object>) value) : value;
        });
    return copy;
  }
}
