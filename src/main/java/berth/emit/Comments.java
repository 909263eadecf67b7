package berth.emit;

import berth.diagnostic.Words;

/** The comments of generated YAML. */
final class Comments {
  static final String HEADER =
      Overlays.HEADER + ". Do not edit: change the policies and compile.\n";
  static final String BLANK = "#\n";

  private Comments() {}

  /** One line, whatever the text holds. */
  static String line(String text) {
    return "# " + Words.printable(text) + "\n";
  }
}
