package berth.compile.platform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The newest version that an image tag or a chart's version range allows. Flux and Argo CD install
 * the newest in a range, so this tells a release that is surely too old.
 */
public final class VersionCeiling implements Comparable<VersionCeiling> {
  private static final int ANY = Integer.MAX_VALUE;

  /** For text that names no version, such as {@code latest} or a commit. */
  public static final VersionCeiling NONE = new VersionCeiling(new int[] {ANY, ANY, ANY});

  private static final Pattern CONDITION =
      Pattern.compile(
          "([<>=!~^]{0,2})v?(\\d{1,6})(?:\\.(\\d{1,6}|[xX*]))?(?:\\.(\\d{1,6}|[xX*]))?(?:[-+].*)?");

  private final int[] numbers;

  private VersionCeiling(int[] numbers) {
    this.numbers = numbers;
  }

  public static VersionCeiling of(String range) {
    List<VersionCeiling> alternatives = new ArrayList<>();
    for (String alternative : range.split("\\|\\|", -1)) {
      String conditions = alternative.replaceFirst("^.* - ", "").replaceAll("([<>=~^]) +", "$1");
      List<VersionCeiling> all = new ArrayList<>();
      for (String condition : conditions.split("[ ,]", -1)) {
        all.add(ofCondition(condition));
      }
      alternatives.add(Collections.min(all));
    }
    return Collections.max(alternatives);
  }

  /** The tag of an image reference, without any digest; empty if it has none. */
  public static String tagOf(String image) {
    String named = image.replaceFirst("@.*", "");
    int colon = named.lastIndexOf(':');
    return colon > named.lastIndexOf('/') ? named.substring(colon + 1) : "";
  }

  private static VersionCeiling ofCondition(String text) {
    Matcher condition = CONDITION.matcher(text);
    if (!condition.matches() || text.startsWith(">") || text.startsWith("!")) {
      return NONE;
    }
    int[] numbers = {ANY, ANY, ANY};
    int written = 0;
    while (written < 3 && String.valueOf(condition.group(written + 2)).matches("\\d+")) {
      numbers[written] = Integer.parseInt(condition.group(written + 2));
      written++;
    }
    switch (condition.group(1)) {
      case "<" -> {
        int last = written - 1;
        for (; last > 0 && numbers[last] == 0; last--) {
          numbers[last] = ANY;
        }
        numbers[last]--;
      }
      case "^" -> Arrays.fill(numbers, numbers[0] > 0 ? 1 : 2, 3, ANY);
      case "~", "~>" -> numbers[2] = ANY;
      default -> {}
    }
    return new VersionCeiling(numbers);
  }

  public boolean isBelow(String version) {
    return compareTo(of(version)) < 0;
  }

  @Override
  public int compareTo(VersionCeiling other) {
    return Arrays.compare(numbers, other.numbers);
  }

  /** Whether a version, a range or no text at all allows some version before this one. */
  public static boolean startsBelow(String range, String version) {
    Matcher first = Pattern.compile("^[>=~^v\\s]*(\\d{1,6}(\\.\\d{1,6}){0,2})").matcher(range);
    return !first.find()
        || of((first.group(1) + ".0.0").replaceFirst("^((\\d+\\.){2}\\d+).*", "$1"))
            .isBelow(version);
  }
}
