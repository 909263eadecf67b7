package berth.load;

import java.util.Optional;
import java.util.regex.Pattern;

/** The text that takes the place of a Flux variable whose value berth cannot read. */
public final class StandIns {
  private static final String PREFIX = "unread--";
  private static final Pattern ANY = Pattern.compile(PREFIX + "(\\w+)");

  private StandIns() {}

  public static String of(String variable) {
    return PREFIX + variable;
  }

  /** The first variable that has a stand-in in this text. */
  public static Optional<String> in(String text) {
    return ANY.matcher(text).results().map(found -> found.group(1)).findFirst();
  }
}
