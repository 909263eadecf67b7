package berth.compile.platform.jupyterhub;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The order in which Helm writes a map's keys: punctuation, numbers by value, and then letters. */
final class HelmKeyOrder {
  private static final Pattern PIECE = Pattern.compile("(?s)\\d+|.");
  private static final Comparator<String> PIECES =
      Comparator.<String, Boolean>comparing(piece -> Character.isLetter(piece.codePointAt(0)))
          .thenComparing(piece -> isNumber(piece) ? new BigInteger(piece) : BigInteger.ONE.negate())
          .thenComparing(String::length)
          .thenComparing(Comparator.naturalOrder());

  private HelmKeyOrder() {}

  static int compare(String one, String other) {
    return Arrays.compare(pieces(one), pieces(other), PIECES);
  }

  private static String[] pieces(String key) {
    return PIECE.matcher(key).results().map(MatchResult::group).toArray(String[]::new);
  }

  private static boolean isNumber(String piece) {
    return piece.charAt(0) >= '0' && piece.charAt(0) <= '9';
  }
}
