package berth.view;

import berth.diagnostic.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Columns that line up in a terminal, whatever colour their cells have. */
final class Table {
  /** Text, and the colour to give it once its width is known. */
  record Cell(String text, UnaryOperator<String> paint) {
    Cell {
      text = Words.printable(text);
    }

    static Cell plain(String text) {
      return new Cell(text, UnaryOperator.identity());
    }
  }

  private final List<List<Cell>> rows = new ArrayList<>();
  private final List<Integer> widths = new ArrayList<>();

  void add(List<Cell> row) {
    rows.add(row);
    for (int i = 0; i < row.size() - 1; i++) {
      if (i == widths.size()) {
        widths.add(0);
      }
      widths.set(i, Math.max(widths.get(i), row.get(i).text().length()));
    }
  }

  /** That of its longest line. */
  int width() {
    int widest = 0;
    for (List<Cell> row : rows) {
      int width = row.get(row.size() - 1).text().length();
      for (int i = 0; i < row.size() - 1; i++) {
        width += widths.get(i) + 2;
      }
      widest = Math.max(widest, width);
    }
    return widest;
  }

  /**
   * As it is, if it fits. Otherwise the rows that differ only in their first cell are joined, and
   * the other cells stand below it.
   */
  String within(int width) {
    if (width() <= width) {
      return toString();
    }
    Map<String, List<Cell>> alike = new LinkedHashMap<>();
    for (List<Cell> row : rows) {
      List<String> rest = row.stream().skip(1).map(Cell::text).toList();
      alike.computeIfAbsent(String.join("  ", rest), k -> new ArrayList<>()).add(row.get(0));
    }
    StringBuilder text = new StringBuilder();
    alike.forEach(
        (rest, firsts) -> {
          List<String> names = firsts.stream().map(first -> first.text().strip()).toList();
          text.append(Wrap.lines("  ", String.join(", ", names), width, firsts.get(0).paint()))
              .append(Wrap.lines("      ", rest, width, UnaryOperator.identity()));
        });
    return text.toString();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (List<Cell> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        Cell cell = row.get(i);
        text.append(cell.paint().apply(cell.text()));
        text.append(
            i == row.size() - 1 ? "\n" : " ".repeat(widths.get(i) - cell.text().length() + 2));
      }
    }
    return text.toString();
  }
}
