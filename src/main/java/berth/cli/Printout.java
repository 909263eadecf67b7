package berth.cli;

import berth.view.Report;
import berth.view.Style;
import java.util.Map;

/** A result that is a file's whole text, and that value under one name in JSON. */
record Printout(String content, String name, Object value) implements Report {
  @Override
  public String text(Style style) {
    return content;
  }

  @Override
  public Map<String, Object> json() {
    return Map.of(name, value);
  }
}
