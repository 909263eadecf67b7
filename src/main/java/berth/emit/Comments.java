package berth.emit;

import berth.diagnostic.Words;
import berth.render.GeneratedText;

/** The comments of generated YAML. */
final class Comments {
  static final String HEADER =
      GeneratedText.HEADER + ". Do not edit: change the policies and compile.\n";
  static final String BLANK = "#\n";

  private Comments() {}

  /** One line, whatever the text holds. */
  static String line(String text) {
    return "# " + Words.printable(text) + "\n";
  }
}
