package berth.yaml;

import berth.diagnostic.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An immutable YAML value with aliases and merge keys resolved. Looking up what is not there gives
 * {@link Missing}, so that paths chain.
 */
public sealed interface Node {
  Position position();

  /** As maps, lists, strings, numbers and booleans, typed as Kustomize types them. */
  @Nullable Object value();

  default Node get(String key) {
    return new Missing(position());
  }

  default Node get(String first, String... more) {
    Node node = get(first);
    for (String key : more) {
      node = node.get(key);
    }
    return node;
  }

  default Node at(Pointer pointer) {
    Node node = this;
    for (String segment : pointer.segments()) {
      node = node.get(segment);
    }
    return node;
  }

  default List<Node> items() {
    return List.of();
  }

  default Map<String, Node> fields() {
    return Map.of();
  }

  /** A scalar's text as written, so {@code 010} stays "010". Empty for all else, and for null. */
  default String text() {
    return "";
  }

  default String textOr(String fallback) {
    return text().isEmpty() ? fallback : text();
  }

  /** Absent, or an explicit null. */
  default boolean isNull() {
    return false;
  }

  default boolean isPresent() {
    return !isNull();
  }

  /** The truth value, in the spellings that Helm and kubectl take. */
  default Optional<Boolean> flag() {
    return switch (text()) {
      case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON" -> Optional.of(true);
      case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  default boolean isTrue() {
    return flag().orElse(false);
  }

  default List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (Node item : items()) {
      texts.add(item.text());
    }
    return List.copyOf(texts);
  }

  default SortedMap<String, String> textsByKey() {
    SortedMap<String, String> texts = new TreeMap<>();
    for (Map.Entry<String, Node> field : fields().entrySet()) {
      texts.put(field.getKey(), field.getValue().text());
    }
    return texts;
  }

  /** Nothing, at the position of the nearest thing that is there. */
  record Missing(Position position) implements Node {
    @Override
    public Node get(String key) {
      return this;
    }

    @Override
    public boolean isNull() {
      return true;
    }

    @Override
    public @Nullable Object value() {
      return null;
    }
  }

  /** A scalar. Only a plain one, with neither quotes nor a string tag, can be other than text. */
  record Scalar(String written, boolean plain, Position position) implements Node {
    @Override
    public String text() {
      return isNull() ? "" : written;
    }

    @Override
    public boolean isNull() {
      return plain && PlainScalars.isNull(written);
    }

    @Override
    public @Nullable Object value() {
      if (isNull()) {
        return null;
      }
      return plain ? PlainScalars.typed(written) : written;
    }
  }

  /** A list. */
  record Sequence(List<Node> items, Position position) implements Node {
    @Override
    public Node get(String index) {
      boolean digits = !index.isEmpty() && index.length() < 9;
      for (int i = 0; digits && i < index.length(); i++) {
        digits = index.charAt(i) >= '0' && index.charAt(i) <= '9';
      }
      return digits && Integer.parseInt(index) < items.size()
          ? items.get(Integer.parseInt(index))
          : new Missing(position);
    }

    @Override
    public Object value() {
      List<@Nullable Object> values = new ArrayList<>();
      for (Node item : items) {
        values.add(item.value());
      }
      return values;
    }
  }

  /** A map, with its keys as written, in the order of its fields. */
  record Mapping(Map<String, Node> fields, List<Scalar> keys, Position position) implements Node {
    @Override
    public Node get(String key) {
      Node found = fields.get(key);
      return found == null ? new Missing(position) : found;
    }

    @Override
    public Object value() {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (Map.Entry<String, Node> field : fields.entrySet()) {
        values.put(field.getKey(), field.getValue().value());
      }
      return values;
    }
  }

  /** A mapping's keys as written. */
  default List<Scalar> keys() {
    return List.of();
  }

  /** Where a field's key stands, which for a nested block is a line above its value. */
  default Position positionOf(String key) {
    for (Scalar candidate : keys()) {
      if (candidate.written().equals(key)) {
        return candidate.position();
      }
    }
    return position();
  }
}
