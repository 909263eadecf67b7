package berth.cli;

import berth.view.Style;
import java.io.PrintStream;
import java.util.Map;

/** A run's streams and environment. Results go to {@code out}, all else to {@code err}. */
public record Console(
    PrintStream out,
    PrintStream err,
    boolean outIsTerminal,
    boolean errIsTerminal,
    Map<String, String> environment) {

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
