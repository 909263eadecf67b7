package berth.view;

import berth.diagnostic.Words;
import java.util.function.UnaryOperator;
import org.apache.commons.text.WordUtils;

/** Breaks text into lines that fit a terminal. */
final class Wrap {
  private static final String HANG = "  ";

  private Wrap() {}

  /** Whole lines, of which those after the first are indented further. */
  static String lines(String indent, String text, int width, UnaryOperator<String> paint) {
    String printable = Words.printable(text);
    if (indent.length() + printable.length() <= width) {
      return indent + paint.apply(printable) + "\n";
    }
    StringBuilder lines = new StringBuilder();
    int room = width - indent.length() - HANG.length();
    for (String line : WordUtils.wrap(printable, room, "\n", true).lines().toList()) {
      lines.append(lines.isEmpty() ? indent : indent + HANG).append(paint.apply(line)).append('\n');
    }
    return lines.toString();
  }
}
