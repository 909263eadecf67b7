package berth.cli;

import java.util.Locale;

/** The values of {@code --format}. */
enum Format {
  TEXT,
  JSON,
  MARKDOWN,
  HTML,
  GITHUB,
  SARIF;

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
