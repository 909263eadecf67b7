package berth.diagnostic;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A text that diagnostics point into. It never gives out a line that may belong to a Secret. */
public final class Source {
  private static final String SECRET = "kind[\"']?\\s*:\\s*[\"']?Secret|secretGenerator";

  private final String name;
  private final String text;
  private final boolean confidential;
  private @Nullable List<String> lines;

  private Source(String name, String text, boolean confidential) {
    this.name = name;
    this.text = text;
    this.confidential = confidential;
  }

  /** A file, named by its path from the project root. */
  public static Source file(String name, String text) {
    return new Source(name, text, false);
  }

  /** Text that is no file's own, such as a program's output or a Secret's value. */
  public static Source derivedFrom(String name, String text) {
    return new Source(name, text, true);
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** Whether line numbers in this text are line numbers in the named file. */
  public boolean isFile() {
    return !confidential;
  }

  public Position start() {
    return new Position(this, 1, 1);
  }

  /** The line with this number, from 1, unless its YAML document may hold a Secret. */
  public synchronized Optional<String> line(int number) {
    if (confidential) {
      return Optional.empty();
    }
    if (lines == null) {
      lines = text.lines().toList();
    }
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    int index = Math.min(number, lines.size()) - 1;
    int first = index;
    int last = index + 1;
    while (first > 0 && !lines.get(first).startsWith("---")) {
      first--;
    }
    while (last < lines.size() && !lines.get(last).startsWith("---")) {
      last++;
    }
    // Judged on the raw text, because a document that does not parse needs the same care.
    String document = String.join("\n", lines.subList(first, last));
    return Pattern.compile(SECRET).matcher(document).find()
        ? Optional.empty()
        : Optional.of(number > lines.size() ? "" : lines.get(index));
  }
}
