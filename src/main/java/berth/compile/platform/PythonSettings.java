package berth.compile.platform;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the amounts in a Python service's settings as that service does. */
public final class PythonSettings {
  private static final String UNITS = "KMGT";
  private static final Pattern SIZE = Pattern.compile("\\s*(\\d+\\.?\\d*|\\.\\d+)\\s*([KMGT])");

  private final Node config;
  private final Position holder;
  private final List<Diagnostic> faults = new ArrayList<>();
  private boolean known = true;

  public PythonSettings(Node config, Position holder) {
    this.config = config;
    this.holder = holder;
  }

  /** A number of bytes, or a decimal with a unit that is a power of 1024. */
  public String bytes(Pointer path, String byDefault) {
    Node amount = config.at(path);
    Matcher size = SIZE.matcher(amount.text());
    if (amount.isNull()) {
      return byDefault;
    } else if (amount.value() instanceof Number number) {
      return Long.toString(number.longValue());
    } else if (size.matches()) {
      double unit = Math.pow(1024, UNITS.indexOf(size.group(2)) + 1);
      return Long.toString((long) (Double.parseDouble(size.group(1)) * unit));
    }
    known = false;
    if (!amount.text().matches(".+[KMGT]")) {
      refuse(path, "Give a number of bytes, or end it in K, M, G or T: `4G` is 4Gi.");
    }
    return byDefault;
  }

  /** Rounded to thousandths. */
  public String cores(Pointer path, String byDefault) {
    Node amount = config.at(path);
    if (amount.value() instanceof Number number) {
      return String.format(Locale.ROOT, "%.3f", number.doubleValue());
    }
    if (amount.isPresent()) {
      known = false;
      refuse(path, "Give a number without quotes: `0.5` is 500m.");
    }
    return byDefault;
  }

  private void refuse(Pointer path, String remedy) {
    faults.add(
        Diagnostic.of(
            Code.INVALID_POD,
            holder,
            "`" + path.dotted() + "` is no amount that its service takes, so no pod starts",
            remedy));
  }

  /** Whether all amounts so far could be read. */
  public boolean areKnown() {
    return known;
  }

  public List<Diagnostic> faults() {
    return faults;
  }

  /** The first of the words that the code has outside its comment lines. */
  public static Optional<String> mentioned(String code, List<String> words) {
    String live = code.replaceAll("(?m)^\\s*#.*", "");
    return words.stream().filter(live::contains).findFirst();
  }
}
