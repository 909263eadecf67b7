package berth.view;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.yaml.Excerpts;
import java.util.List;
import java.util.Optional;

/** Diagnostics for people: the fault, the line that has it, and the remedy. */
public final class DiagnosticText {
  private static final int WIDEST_LINE = 160;

  private static final int MOST_PLACES = 20;

  private DiagnosticText() {}

  public static String of(List<Diagnostic> diagnostics, Style style) {
    StringBuilder text = new StringBuilder();
    Excerpts excerpts = new Excerpts();
    long errors = 0;
    for (Diagnostic diagnostic : diagnostics) {
      append(text, diagnostic, excerpts, style);
      errors += diagnostic.isError() ? 1 : 0;
    }
    if (diagnostics.size() > 1) {
      text.append(Words.count(errors, "error"))
          .append(", ")
          .append(Words.count(diagnostics.size() - errors, "warning"))
          .append('\n');
    }
    return text.toString();
  }

  private static void append(
      StringBuilder text, Diagnostic diagnostic, Excerpts excerpts, Style style) {
    Position position = diagnostic.position();
    String label =
        (diagnostic.isError() ? "error" : "warning") + "[" + diagnostic.code().id() + "]";
    text.append(position == null ? "" : Words.printable(position.toString()) + ": ")
        .append(diagnostic.isError() ? style.red(label) : style.yellow(label))
        .append(": ")
        .append(style.bold(Words.printable(diagnostic.headline())))
        .append('\n');
    if (position != null) {
      appendLine(text, position, excerpts, style);
    }
    appendPlaces(text, diagnostic.elsewhere());
    for (Diagnostic.Note note : diagnostic.notes()) {
      Position at = note.position();
      text.append("  note: ")
          .append(Words.printable(note.text() + (at == null ? "" : ": " + at)))
          .append('\n');
      if (at != null) {
        appendLine(text, at, excerpts, style);
      }
      appendPlaces(text, note.elsewhere());
    }
    List<String> regions = diagnostic.regions();
    if (!regions.isEmpty()) {
      text.append("  in ")
          .append(regions.size() == 1 ? "region " : regions.size() + " regions: ")
          .append(Words.some(regions, 5))
          .append('\n');
    }
    String prefix = "  " + style.green("fix:") + " ";
    for (String line : diagnostic.remedy().lines().toList()) {
      text.append(prefix).append(Words.printable(line)).append('\n');
      prefix = "       ";
    }
    text.append('\n');
  }

  private static void appendPlaces(StringBuilder text, List<Position> places) {
    if (!places.isEmpty()) {
      text.append("  ").append(Words.printable(alsoAt(places))).append('\n');
    }
  }

  static String alsoAt(List<Position> places) {
    return "also at " + Words.some(places.stream().map(Position::toString).toList(), MOST_PLACES);
  }

  /** The line with a mark under the position; empty if it may not be shown. */
  static String excerpt(Position position, Excerpts excerpts) {
    StringBuilder text = new StringBuilder();
    appendLine(text, position, excerpts, Style.PLAIN);
    return text.toString();
  }

  private static void appendLine(
      StringBuilder text, Position position, Excerpts excerpts, Style style) {
    Optional<String> source = excerpts.at(position);
    if (source.isEmpty()) {
      return;
    }
    String line = source.get().replace('\t', ' ');
    int column = Math.min(position.column() - 1, line.length());
    int from = line.length() > WIDEST_LINE ? Math.max(0, column - WIDEST_LINE / 2) : 0;
    int to = Math.min(line.length(), from + WIDEST_LINE);
    String before = (from > 0 ? "..." : "") + Words.printable(line.substring(from, column));
    String after = Words.printable(line.substring(column, to)) + (to < line.length() ? "..." : "");
    String number = "  " + position.line();
    text.append(style.dim(number + " | ")).append(before).append(after).append('\n');
    text.append(style.dim(" ".repeat(number.length()) + " | "))
        .append(" ".repeat(before.length()))
        .append(style.red("^"))
        .append('\n');
  }
}
