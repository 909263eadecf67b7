package berth.inventory.found;

import berth.yaml.JsonWriter;
import berth.yaml.Node;
import berth.yaml.YamlWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as one line of YAML, for a file that people will edit: quoted only where in doubt. */
public final class Flow {
  private static final Pattern WORD =
      Pattern.compile("(?i)(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][-a-z0-9_./]*");
  private static final Set<String> NUMBERS = Set.of("tolerationSeconds", "weight");

  private Flow() {}

  /** Takes nodes too, whose scalars keep their text. */
  public static String of(@Nullable Object value) {
    if (value instanceof Node node) {
      if (node instanceof Node.Mapping) {
        return of(node.fields());
      }
      return node.isNull() ? "null" : of(node instanceof Node.Scalar ? node.text() : node.items());
    }
    if (value instanceof Map<?, ?> map) {
      StringJoiner fields = new StringJoiner(", ", "{", "}");
      map.forEach((key, field) -> fields.add(of(key) + ": " + field(key, field)));
      return fields.toString();
    }
    if (value instanceof Collection<?> list) {
      StringJoiner items = new StringJoiner(", ", "[", "]");
      list.forEach(item -> items.add(of(item)));
      return items.toString();
    }
    if (value instanceof String text && !WORD.matcher(text).matches()) {
      // YamlWriter would start a block for text with line ends, and a document for a lone "".
      return text.contains("\n")
          ? JsonWriter.write(text).strip()
          : YamlWriter.write(List.of(text)).substring("- ".length()).strip();
    }
    return String.valueOf(value);
  }

  private static String field(Object key, @Nullable Object value) {
    return NUMBERS.contains(key) && value instanceof Node node && node.text().matches("[1-9][0-9]*")
        ? node.text()
        : of(value);
  }
}
