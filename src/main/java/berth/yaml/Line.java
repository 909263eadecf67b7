package berth.yaml;

import berth.diagnostic.Position;
import berth.diagnostic.Source;

/** The line that a position is on, as offsets into its source's text. It may be private. */
public record Line(Source source, int start, int end) {
  /** Counts lines as the parser does. A position past the end is on an empty line. */
  public static Line of(Position position) {
    Source source = position.source();
    int start = source.lineStart(position.line());
    int end = start;
    while (end < source.text().length() && !source.breaksLineAt(end)) {
      end++;
    }
    return new Line(source, start, end);
  }

  String text() {
    return source.text().substring(start, end);
  }

  /** The column after its last character. */
  public int endColumn() {
    return source.text().codePointCount(start, end) + 1;
  }
}
