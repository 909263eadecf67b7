package berth.view;

import java.util.Map;

/** A command's result, in each format that it may be asked for. */
public interface Report {
  /** For a run that has only diagnostics to give. */
  Report NONE =
      new Report() {
        @Override
        public String text(Style style) {
          return "";
        }

        @Override
        public Map<String, Object> json() {
          return Map.of();
        }
      };

  String text(Style style);

  /** The fields that it adds to the JSON object of the run. */
  Map<String, Object> json();

  default String markdown() {
    return text(Style.PLAIN);
  }

  /** The fields that it adds to the data of the HTML page. */
  default Map<String, Object> page() {
    return Map.of();
  }
}
