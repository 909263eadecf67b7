package berth.diagnostic;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A text that diagnostics point into. It never gives out a line that may belong to a Secret. */
public final class Source {
  private static final String KIND = "kind[\"']?\\s*:";
  private static final String SECRET =
      "(?i)" + KIND + "\\s*[\"']?Secret|secretGenerator|stringData";

  private enum Origin {
    FILE,
    MANIFESTS,
    DERIVED
  }

  private final String name;
  private final String text;
  private final Origin origin;
  private final BitSet hidden = new BitSet();
  private @Nullable List<String> lines;

  private Source(String name, String text, Origin origin) {
    this.name = name;
    this.text = text;
    this.origin = origin;
  }

  /** A file, named by its path from the project root. */
  public static Source file(String name, String text) {
    return new Source(name, text, Origin.FILE);
  }

  /**
   * A file that should hold Kubernetes objects. A document without a kind is not shown, as it may
   * be a piece of a Secret, or a generator's input that was listed by mistake.
   */
  public static Source manifests(String name, String text) {
    return new Source(name, text, Origin.MANIFESTS);
  }

  /** Text that is no file's own, such as a program's output or a Secret's value. */
  public static Source derivedFrom(String name, String text) {
    return new Source(name, text, Origin.DERIVED);
  }

  /** As private as this one. */
  public Source withText(String other) {
    return new Source(name, other, origin);
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** Whether line numbers in this text are line numbers in the named file. */
  public boolean isFile() {
    return origin != Origin.DERIVED;
  }

  public Position start() {
    return new Position(this, 1, 1);
  }

  /** The line with this number, from 1, unless its YAML document may hold a Secret. */
  public synchronized Optional<String> line(int number) {
    if (!isFile()) {
      return Optional.empty();
    }
    if (lines == null) {
      lines = text.lines().toList();
      hidePrivateDocuments(lines);
    }
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    int index = Math.min(number, lines.size()) - 1;
    return hidden.get(index)
        ? Optional.empty()
        : Optional.of(number > lines.size() ? "" : lines.get(index));
  }

  /** Judged on the raw text, because a document that does not parse needs the same care. */
  private void hidePrivateDocuments(List<String> all) {
    Pattern secret = Pattern.compile(SECRET);
    Pattern kind = Pattern.compile(KIND);
    int first = 0;
    for (int end = 1; end <= all.size(); end++) {
      if (end == all.size() || isSeparator(all.get(end))) {
        String document = String.join("\n", all.subList(first, end));
        boolean kindless = origin == Origin.MANIFESTS && !kind.matcher(document).find();
        hidden.set(first, end, kindless || secret.matcher(document).find());
        first = end;
      }
    }
  }

  /** The first line of a PEM key is none. */
  private static boolean isSeparator(String line) {
    return line.startsWith("---") && (line.length() == 3 || Character.isWhitespace(line.charAt(3)));
  }
}
