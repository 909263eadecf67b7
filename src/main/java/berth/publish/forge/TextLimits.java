package berth.publish.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Words;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;

/** Fits text to the forges' limits, beyond which they refuse the whole request. */
final class TextLimits {
  // The limit is 255, and a reviewer may add a draft mark.
  private static final int LONGEST_TITLE = 240;

  private TextLimits() {}

  static String title(String title) {
    return cut(Words.printable(title.strip()), LONGEST_TITLE, "...");
  }

  static String body(String markdown, int mostBytes) {
    return cut(markdown, mostBytes, "\n\n(Cut short. `berth diff` shows the whole change.)");
  }

  /** Counts UTF-8 bytes, which satisfies a limit on characters too. The ending is ASCII. */
  static String cut(String text, int mostBytes, String ending) {
    if (text.getBytes(UTF_8).length <= mostBytes) {
      return text;
    }
    CharBuffer characters = CharBuffer.wrap(text);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(characters, ByteBuffer.allocate(mostBytes - ending.length()), true);
    return text.substring(0, characters.position()) + ending;
  }
}
