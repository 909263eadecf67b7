package berth.view;

import berth.diagnostic.Words;
import java.util.ArrayList;
import java.util.List;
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
