package berth.view;

import berth.diagnostic.Words;
import java.util.List;

/** Puts users' text into Markdown so that it stays text. */
public final class Markdown {
  private Markdown() {}

  /** A code span, in which nothing is markup, a link or a mention. */
  public static String code(String text) {
    String line = Words.printable(text);
    String fence = "`";
    while (line.contains(fence)) {
      fence += "`";
    }
    String pad = fence.length() > 1 || line.isEmpty() ? " " : "";
    return fence + pad + line + pad + fence;
  }

  /** A table's row, from cells that are Markdown already. */
  public static String row(List<String> cells) {
    StringBuilder row = new StringBuilder("|");
    cells.forEach(cell -> row.append(' ').append(cell.replace("|", "\\|")).append(" |"));
    return row.append('\n').toString();
  }

  public static String header(List<String> cells) {
    return row(cells) + "|---".repeat(cells.size()) + "|\n";
  }
}
