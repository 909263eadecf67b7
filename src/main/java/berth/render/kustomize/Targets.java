package berth.render.kustomize;

import berth.render.Manifest;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes the {@code target} of a patch, whose fields are anchored regular expressions. */
public final class Targets {
  private static final String METACHARACTERS = "\\.+*?()|[]{}^$";

  private Targets() {}

  /** For objects of one group, kind and namespace. */
  public static Map<String, Object> of(List<Manifest> objects) {
    Manifest first = objects.get(0);
    StringJoiner names = new StringJoiner("|");
    for (Manifest object : objects) {
      names.add(literal(object.current().name()));
    }
    Map<String, Object> target = Nodes.map();
    if (!first.group().isEmpty()) {
      target.put("group", literal(first.group()));
    }
    target.put("kind", literal(first.kind()));
    target.put("name", names.toString());
    target.put("namespace", literal(first.current().namespace()));
    return target;
  }

  static String literal(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < 'a' || c > 'z') && METACHARACTERS.indexOf(c) >= 0) {
        escaped.append('\\');
      }
      escaped.append(c);
    }
    return escaped.toString();
  }
}
