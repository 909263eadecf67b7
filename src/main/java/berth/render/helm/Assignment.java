package berth.render.helm;

import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One {@code --set} or {@code --set-string} of Helm's command line.
 *
 * @param name the value's path, in Helm's syntax: {@code a.b\.c[0].d}
 * @param text in Helm's syntax too, where a backslash escapes the next character
 */
public record Assignment(String name, String text, boolean forceString, Position position) {
  private static final Pattern STEP = Pattern.compile("((?:[^.\\[\\\\]|\\\\.)++)|\\[([0-9]{1,4})]");

  /** Sets exactly this scalar. {@code steps} are map keys and list indices. */
  public static Assignment of(List<Object> steps, Node scalar) {
    StringBuilder name = new StringBuilder();
    for (Object step : steps) {
      if (step instanceof String key) {
        name.append(name.isEmpty() ? "" : ".").append(key.replaceAll("[\\\\.,=\\[]", "\\\\$0"));
      } else {
        name.append('[').append(step).append(']');
      }
    }
    Object value = scalar.value();
    return new Assignment(
        name.toString(),
        escaped(String.valueOf(value)),
        value instanceof String,
        scalar.position());
  }

  public static String escaped(String text) {
    return text.replaceAll("[\\\\,]|^\\{", "\\\\$0");
  }

  private static String unescaped(String text) {
    return text.replaceAll("(?s)\\\\(.)", "$1");
  }

  private List<Object> steps() {
    List<Object> steps = new ArrayList<>();
    for (Matcher step = STEP.matcher(name); step.find(); ) {
      steps.add(step.group(1) == null ? Integer.valueOf(step.group(2)) : unescaped(step.group(1)));
    }
    return steps;
  }

  /** The value that it sets, up to the first list. */
  public Pointer path() {
    return new Pointer(
        steps().stream().takeWhile(String.class::isInstance).map(String.class::cast).toList());
  }

  public boolean reachesIntoList() {
    return path().length() < steps().size();
  }

  public Node applyTo(Node values) {
    return set(values, steps());
  }

  private Node set(Node node, List<Object> steps) {
    if (steps.isEmpty()) {
      return value();
    }
    List<Object> rest = steps.subList(1, steps.size());
    if (steps.get(0) instanceof Integer index) {
      List<Node> items = new ArrayList<>(node.items());
      while (items.size() <= index) {
        items.add(Nodes.of(null, position));
      }
      items.set(index, set(items.get(index), rest));
      return new Node.Sequence(items, node.position());
    }
    String key = (String) steps.get(0);
    Node map = node instanceof Node.Mapping ? node : Nodes.of(Map.of(), position);
    return Nodes.with(map, Pointer.of(key), set(map.get(key), rest));
  }

  private Node value() {
    if (!text.startsWith("{") || !text.endsWith("}")) {
      return scalar(text);
    }
    String[] items = text.substring(1, text.length() - 1).split("(?<!\\\\),", -1);
    return new Node.Sequence(Stream.of(items).map(this::scalar).toList(), position);
  }

  private Node scalar(String written) {
    String word = unescaped(written);
    boolean typed = !forceString && word.matches("(?i)true|false|null|0|-?[1-9][0-9]{0,17}");
    return new Node.Scalar(typed ? word.toLowerCase(Locale.ROOT) : word, typed, position);
  }
}
