package berth.render.helm;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Tells whether a text, taken as a Go template, may read the clock. In doubt, it does. */
final class ClockUse {
  /** Those that format a date take the present for anything that is no date. */
  private static final Pattern FUNCTION =
      Pattern.compile(
          "(?<![\\w.$])(now|ago|date|dateInZone|date_in_zone|htmlDate|htmlDateInZone|durationRound)\\b");

  private ClockUse() {}

  /** Many charts run their values as templates. */
  static boolean isIn(Node values) {
    List<Node> found = new ArrayList<>();
    Nodes.walk(
        values,
        (path, node) -> {
          if (isIn(node.text()) || (!path.isEmpty() && isIn(path.get(path.size() - 1)))) {
            found.add(node);
          }
        });
    return !found.isEmpty();
  }

  static boolean isIn(String text) {
    StringBuilder code = new StringBuilder();
    for (int at = text.indexOf("{{"); at >= 0; at = text.indexOf("{{", at)) {
      at = readAction(text, at + 2, code);
      code.append(' ');
    }
    return !code.isEmpty() && FUNCTION.matcher(code).find();
  }

  /** Adds all but comments and prose to {@code code}, and returns where the action ends. */
  private static int readAction(String text, int start, StringBuilder code) {
    int at = start;
    while (at < text.length() && !text.startsWith("}}", at)) {
      char next = text.charAt(at);
      if (at <= start + 2 && text.startsWith("/*", at) && text.indexOf("*/", at) > 0) {
        at = text.indexOf("*/", at) + 2;
      } else if (next == '"' || next == '`' || next == '\'') {
        int end = endOfLiteral(text, at);
        String literal = text.substring(at, end);
        // `tpl` can run it, or a text that it is put into.
        if (literal.contains("{{") || literal.contains("|") || !literal.contains(" ")) {
          code.append(literal.replace("\\n", " ").replace("\\t", " "));
        }
        code.append(' ');
        at = end;
      } else {
        code.append(next);
        at++;
      }
    }
    return at;
  }

  private static int endOfLiteral(String text, int start) {
    char quote = text.charAt(start);
    int at = start + 1;
    while (at < text.length() && text.charAt(at) != quote) {
      at += quote != '`' && text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }
}
