package berth.load.sets;

import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;

/**
 * What a generator gives for one Application.
 *
 * @param stringMaps the paths, such as {@code .values}, that Argo CD holds as Go's {@code
 *     map[string]string}, in which a missing key reads as empty text
 */
record Parameters(Node values, Set<String> stringMaps) {
  Parameters(Node values) {
    this(values, Set.of());
  }

  boolean isEmpty() {
    return values.fields().isEmpty();
  }

  /** Maps are merged to any depth. Anything else is replaced. */
  Parameters overriddenBy(Parameters other) {
    Set<String> both = new TreeSet<>(stringMaps);
    both.addAll(other.stringMaps);
    return new Parameters(merge(values, other.values), both);
  }

  private static Node merge(Node under, Node over) {
    if (!(under instanceof Node.Mapping && over instanceof Node.Mapping)) {
      return over;
    }
    Map<String, Node> fields = new LinkedHashMap<>(under.fields());
    over.fields().forEach((key, value) -> fields.merge(key, value, Parameters::merge));
    return mapping(fields, under.position());
  }

  /** Only for looking up fields: it does not know where its keys stand. */
  static Node mapping(Map<String, Node> fields, Position at) {
    return new Node.Mapping(fields, List.of(), at);
  }

  /** Each scalar as text, under its path with dots. */
  Map<String, String> flattened() {
    Map<String, String> flat = new LinkedHashMap<>();
    Nodes.walk(
        values,
        (path, node) -> {
          if (node instanceof Node.Scalar) {
            flat.put(String.join(".", path), printed(node));
          }
        });
    return flat;
  }

  /** As Go's {@code %v} prints a scalar that came from JSON, where every number is a float. */
  static String printed(Node scalar) {
    if (!(scalar.value() instanceof Number number)) {
      return Objects.toString(scalar.value(), "<nil>");
    }
    BigDecimal value = BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros();
    int exponent = value.precision() - value.scale() - 1;
    return exponent >= -4 && exponent < 6
        ? value.toPlainString()
        : String.format(
            Locale.ROOT,
            "%se%+03d",
            value.movePointLeft(exponent).stripTrailingZeros().toPlainString(),
            exponent);
  }

  /** Argo CD's {@code normalize}. */
  static String normalized(String name) {
    String legal = name.toLowerCase(Locale.ROOT).replaceAll("[^-a-z0-9.]", "-");
    return StringUtils.strip(StringUtils.left(legal, 253), "-.");
  }
}
