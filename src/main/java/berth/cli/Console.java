package berth.cli;

import berth.view.Style;
import java.io.PrintStream;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.commons.lang3.math.NumberUtils;

/** A run's streams and environment. Results go to {@code out}, all else to {@code err}. */
public record Console(
    PrintStream out,
    PrintStream err,
    boolean outIsTerminal,
    boolean errIsTerminal,
    Map<String, String> environment) {

  private static final int FEWEST_COLUMNS = 40;

  /** The terminal's width, if it is known. */
  static OptionalInt columns(Map<String, String> environment) {
    int columns = NumberUtils.toInt(environment.get("COLUMNS"));
    return columns > 0 ? OptionalInt.of(Math.max(FEWEST_COLUMNS, columns)) : OptionalInt.empty();
  }

  Style outStyle() {
    return style(outIsTerminal);
  }

  Style errStyle() {
    return style(errIsTerminal);
  }

  boolean showsProgress() {
    return errIsTerminal && !isDumb();
  }

  private Style style(boolean terminal) {
    return terminal && !isDumb() && environment.getOrDefault("NO_COLOR", "").isEmpty()
        ? Style.COLOUR
        : Style.PLAIN;
  }

  private boolean isDumb() {
    return environment.getOrDefault("TERM", "").equals("dumb");
  }
}
