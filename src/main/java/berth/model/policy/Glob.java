package berth.model.policy;

import berth.diagnostic.Position;
import berth.yaml.Node;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A name in which {@code *} stands for any text and {@code ?} for one character. */
public final class Glob {
  private final String text;
  private final Position position;
  private final @Nullable Pattern pattern;

  /** The text between wildcards. Most names lack some of it, and need no pattern or memory. */
  private final String[] pieces;

  /** A shared rule is asked about the same few names by every region. */
  private final Map<String, Boolean> answers = new ConcurrentHashMap<>();

  private Glob(String text, Position position) {
    this.text = text;
    this.position = position;
    this.pattern = text.contains("*") || text.contains("?") ? compile(text) : null;
    this.pieces = text.replace('?', '*').split("\\*", -1);
  }

  public static Glob read(Node name) {
    return new Glob(name.text(), name.position());
  }

  static List<Glob> readAll(Node list) {
    List<Glob> globs = new ArrayList<>();
    for (Node item : list.items()) {
      globs.add(read(item));
    }
    return globs;
  }

  /** With RE2, because backtracking would let a pull request hang the check. */
  private static Pattern compile(String glob) {
    return Pattern.compile(
        Pattern.quote(glob).replace("\\*", ".*").replace("\\?", "."), Pattern.DOTALL);
  }

  public boolean matches(String name) {
    if (pattern == null) {
      return text.equals(name);
    }
    for (String piece : pieces) {
      if (!name.contains(piece)) {
        return false;
      }
    }
    Boolean known = answers.get(name);
    if (known == null) {
      known = pattern.matches(name);
      answers.put(name, known);
    }
    return known;
  }

  public static boolean anyMatches(List<Glob> globs, List<String> names) {
    for (int i = 0; i < globs.size(); i++) {
      for (int j = 0; j < names.size(); j++) {
        if (globs.get(i).matches(names.get(j))) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean isLiteral() {
    return pattern == null;
  }

  public Position position() {
    return position;
  }

  @Override
  public String toString() {
    return text;
  }
}
