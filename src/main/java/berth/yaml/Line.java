package berth.yaml;

import berth.diagnostic.Position;
import berth.diagnostic.Source;

/** The line that a position is on, as offsets into its source's text. It may be private. */
public record Line(Source source, int start, int end) {
  /** Counts lines as the parser does. A position past the end is on an empty line. */
  public static Line of(Position position) {
    String text = position.source().text();
    int start = 0;
    int end = endOfLine(text, 0);
    for (int number = 1; number < position.line() && start < text.length(); number++) {
      start = Math.min(text.length(), end + (text.startsWith("\r\n", end) ? 2 : 1));
      end = endOfLine(text, start);
    }
    return new Line(position.source(), start, end);
  }

  private static int endOfLine(String text, int start) {
    for (int at = start; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '\n' || c == '\r' || c == '\u0085' || c == '\u2028' || c == '\u2029') {
        return at;
      }
    }
    return text.length();
  }

  String text() {
    return source.text().substring(start, end);
  }

  /** The column after its last character. */
  public int endColumn() {
    return source.text().codePointCount(start, end) + 1;
  }
}
