package berth.yaml;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** What Kustomize makes of a scalar without quotes. */
final class PlainScalars {
  private static final int LONGEST_NUMBER = 64;
  private static final Pattern OCTAL = Pattern.compile("0o?[0-7]+");
  private static final Pattern HEX = Pattern.compile("0x[0-9a-fA-F]+");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?");

  private PlainScalars() {}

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
    if (OCTAL.matcher(digits).matches()) {
      return new BigInteger(digits.replace("o", ""), 8);
    }
    if (HEX.matcher(digits).matches()) {
      return new BigInteger(digits.substring(2), 16);
    }
    return DECIMAL.matcher(digits).matches() ? new BigDecimal(digits) : text;
  }
}
