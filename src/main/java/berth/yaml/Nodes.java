package berth.yaml;

import berth.diagnostic.Position;
import berth.yaml.Node.Mapping;
import berth.yaml.Node.Scalar;
import berth.yaml.Node.Sequence;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Builds, changes and walks trees of nodes. */
public final class Nodes {
  private Nodes() {}

  /** A map that keeps the order of its keys, from alternating keys and values. */
  public static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  /** Puts the values of a mapping's fields into a map, leaving out the null ones. */
  public static void copyFields(Node from, Map<String, Object> to) {
    for (Map.Entry<String, Node> field : from.fields().entrySet()) {
      Object value = field.getValue().value();
      if (value != null) {
        to.put(field.getKey(), value);
      }
    }
  }

  /** The node for a value made of maps, lists and scalars. */
  public static Node of(@Nullable Object value, Position position) {
    if (value instanceof Map<?, ?> map) {
      Map<String, Node> fields = new LinkedHashMap<>();
      List<Scalar> keys = new ArrayList<>();
      for (Map.Entry<?, ?> field : map.entrySet()) {
        fields.put((String) field.getKey(), of(field.getValue(), position));
        keys.add(new Scalar((String) field.getKey(), false, position));
      }
      return new Mapping(fields, keys, position);
    }
    if (value instanceof List<?> list) {
      List<Node> items = new ArrayList<>();
      for (Object item : list) {
        items.add(of(item, position));
      }
      return new Sequence(items, position);
    }
    return new Scalar(String.valueOf(value), !(value instanceof String), position);
  }

  /**
   * A copy with one place changed. A last segment of {@code -} appends to a list, and a missing
   * value removes a map's key.
   */
  public static Node with(Node root, Pointer pointer, Node value) {
    return with(root, pointer.segments(), 0, value);
  }

  private static Node with(Node node, List<String> path, int depth, Node value) {
    if (depth == path.size()) {
      return value;
    }
    String key = path.get(depth);
    Node child = with(node.get(key), path, depth + 1, value);
    if (node instanceof Sequence) {
      List<Node> items = new ArrayList<>(node.items());
      if (key.equals("-")) {
        items.add(child);
      } else {
        items.set(Integer.parseInt(key), child);
      }
      return new Sequence(items, node.position());
    }
    Map<String, Node> fields = new LinkedHashMap<>(node.fields());
    List<Scalar> keys = node.keys();
    if (child instanceof Node.Missing) {
      fields.remove(key);
      keys = keys.stream().filter(kept -> !kept.written().equals(key)).toList();
    } else if (fields.put(key, child) == null) {
      keys = new ArrayList<>(keys);
      keys.add(new Scalar(key, false, node.position()));
    }
    return new Mapping(fields, keys, node.position());
  }

  /** Visits every node with its path. The path is reused: copy it to keep it. */
  public static void walk(Node root, BiConsumer<List<String>, Node> visitor) {
    walk(root, new ArrayList<>(), visitor);
  }

  private static void walk(Node node, List<String> path, BiConsumer<List<String>, Node> visitor) {
    visitor.accept(path, node);
    if (node instanceof Scalar) {
      return;
    }
    path.add("");
    for (Map.Entry<String, Node> field : node.fields().entrySet()) {
      path.set(path.size() - 1, field.getKey());
      walk(field.getValue(), path, visitor);
    }
    for (int i = 0; i < node.items().size(); i++) {
      path.set(path.size() - 1, Integer.toString(i));
      walk(node.items().get(i), path, visitor);
    }
    path.remove(path.size() - 1);
  }

  /** Absent or null, or a text, list or map with nothing in it. */
  public static boolean isEmpty(Node node) {
    return node.text().isEmpty() && node.items().isEmpty() && node.fields().isEmpty();
  }
}
