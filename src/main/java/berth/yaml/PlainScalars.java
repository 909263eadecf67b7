package berth.yaml;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Kustomize makes of a scalar without quotes. */
public final class PlainScalars {
  private static final int LONGEST_NUMBER = 64;
  private static final Pattern WITH_RADIX =
      Pattern.compile("([-+]?)0(?:[oO]?([0-7]+)|[xX]([0-9a-fA-F]+)|[bB]([01]+))");
  private static final int[] RADIXES = {8, 16, 2};
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]{1,3})?");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern DATE =
      Pattern.compile("[0-9]{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])([Tt ][0-9]{1,2}:.*)?");

  private PlainScalars() {}

  /** A date, an infinity and a NaN stay text here, as JSON has no such values. */
  static Object typed(String text) {
    if (text.equals("true") || text.equals("True") || text.equals("TRUE")) {
      return true;
    }
    if (text.equals("false") || text.equals("False") || text.equals("FALSE")) {
      return false;
    }
    if (text.length() > LONGEST_NUMBER || text.charAt(0) > '9') {
      return text;
    }
    String digits = text.replace("_", "");
    Matcher whole = WITH_RADIX.matcher(digits);
    boolean hasRadix = whole.matches();
    for (int i = 0; hasRadix && i < RADIXES.length; i++) {
      if (whole.group(i + 2) != null) {
        return new BigInteger(whole.group(1) + whole.group(i + 2), RADIXES[i]);
      }
    }
    return DECIMAL.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits))
        ? new BigDecimal(digits)
        : text;
  }

  /** Whether these characters are text even without quotes. */
  public static boolean isText(String written) {
    return !isNull(written)
        && typed(written) instanceof String
        && (written.charAt(0) > '9' || !(isNotFinite(written) || DATE.matcher(written).matches()));
  }

  static boolean isNull(String written) {
    return switch (written) {
      case "", "~", "null", "Null", "NULL" -> true;
      default -> false;
    };
  }

  public static boolean isNotFinite(String written) {
    return written.length() <= 5 && written.contains(".") && NOT_FINITE.matcher(written).matches();
  }
}
