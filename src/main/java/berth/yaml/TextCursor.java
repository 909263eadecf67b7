package berth.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Constant;

/**
 * Feeds SnakeYAML from a text that is in memory. Its own reader copies the token so far for each
 * kilobyte that it reads on, which takes minutes for a long base64 value.
 *
 * <p>Offsets count UTF-16 units. No surrogate means anything in YAML, so none is parted from its
 * pair.
 */
final class TextCursor extends StreamReader {
  private static final int[] NO_SNIPPET = {};

  private final String text;
  private int index;
  private int documentStart;
  private int line;
  private int column;

  TextCursor(String text) {
    super("");
    this.text = text;
    for (int at = 0; at < text.length(); ) {
      int codePoint = text.codePointAt(at);
      if (!isPrintable(codePoint)) {
        throw new ReaderException("", at, codePoint, "not printable");
      }
      at += Character.charCount(codePoint);
    }
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return index + ahead < text.length() ? text.charAt(index + ahead) : 0;
  }

  @Override
  public String prefix(int length) {
    return text.substring(index, Math.min(index + length, text.length()));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    index += prefix.length();
    column += prefix.codePointCount(0, prefix.length());
    return prefix;
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int length) {
    for (int end = Math.min(index + length, text.length()); index < end; ) {
      char passed = text.charAt(index++);
      if (Constant.LINEBR.has(passed) || (passed == '\r' && peek() != '\n' && peek() != 0)) {
        line++;
        column = 0;
      } else if (passed != '\uFEFF' && !Character.isLowSurrogate(passed)) {
        column++;
      }
    }
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  @Override
  public int getDocumentIndex() {
    return index - documentStart;
  }

  @Override
  public void resetDocumentIndex() {
    documentStart = index;
  }
}
