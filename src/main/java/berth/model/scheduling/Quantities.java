package berth.model.scheduling;

import berth.yaml.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Amounts of resources. The scheduler counts CPU in thousandths, and all else in whole units. */
public final class Quantities {
  public static final String CPU = "cpu";
  public static final String MEMORY = "memory";
  public static final String PODS = "pods";
  public static final String STORAGE = "ephemeral-storage";
  public static final long MEBIBYTE = 1 << 20;

  /** The API server's grammar, without the sign, and with a bound on the exponent. */
  public static final String UNSIGNED =
      "(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?";

  public static final int LONGEST = 64;

  /** More than any node has, and small enough that sums do not overflow. */
  private static final long MOST = 1L << 52;

  /** A fleet repeats a few texts, and parsing one compiles a regular expression. */
  private static final Map<String, Optional<BigDecimal>> PARSED = new ConcurrentHashMap<>();

  private Quantities() {}

  /** As the API server stores it, rounded up to a thousandth; empty if it is no quantity. */
  public static Optional<BigDecimal> parse(Node amount) {
    Object value = amount.value();
    String text = value instanceof Number ? value.toString() : amount.text().strip();
    return parseText(text);
  }

  public static Optional<BigDecimal> parseText(String text) {
    return text.isEmpty() ? Optional.empty() : PARSED.computeIfAbsent(text, Quantities::parseAnew);
  }

  private static Optional<BigDecimal> parseAnew(String text) {
    if (text.length() > LONGEST || !text.matches("[+-]?" + UNSIGNED)) {
      return Optional.empty();
    }
    return Optional.of(Quantity.parse(text).getNumericalAmount().setScale(3, RoundingMode.UP));
  }

  /** Whether a sync's variable, a plugin, a decryption or a user's entry may yet replace it. */
  public static boolean isPlaceholder(Node amount) {
    return amount.text().chars().anyMatch(mark -> "${<[".indexOf(mark) >= 0);
  }

  /** In the scheduler's unit. */
  public static long count(String resource, BigDecimal amount) {
    BigDecimal units = resource.equals(CPU) ? amount.movePointRight(3) : amount;
    return units.min(BigDecimal.valueOf(MOST)).setScale(0, RoundingMode.CEILING).longValueExact();
  }

  /** The entries of a map that are quantities, in the scheduler's units. */
  public static SortedMap<String, Long> counts(Node quantities) {
    SortedMap<String, Long> counts = new TreeMap<>();
    for (Map.Entry<String, Node> entry : quantities.fields().entrySet()) {
      Optional<BigDecimal> amount = parse(entry.getValue());
      if (amount.isPresent()) {
        counts.put(entry.getKey(), count(entry.getKey(), amount.get()));
      }
    }
    return counts;
  }

  /** Such as {@code nvidia.com/gpu}. */
  public static boolean isExtended(String resource) {
    return resource.contains("/") && !resource.contains("kubernetes.io/");
  }

  public static boolean isHugePages(String resource) {
    return resource.startsWith("hugepages-");
  }

  /** A count for people to read. Bytes are given in Gi where that is exact, or else to 0.1Mi. */
  public static String format(String resource, long count) {
    if (resource.equals(CPU)) {
      return count % 1000 == 0 ? Long.toString(count / 1000) : count + "m";
    }
    boolean bytes = resource.equals(MEMORY) || resource.equals(STORAGE) || isHugePages(resource);
    if (!bytes || count < MEBIBYTE) {
      return Long.toString(count);
    }
    if (count % (MEBIBYTE << 10) == 0) {
      return count / (MEBIBYTE << 10) + "Gi";
    }
    BigDecimal mebibytes =
        BigDecimal.valueOf(count).divide(BigDecimal.valueOf(MEBIBYTE), 1, RoundingMode.HALF_UP);
    return mebibytes.stripTrailingZeros().toPlainString() + "Mi";
  }
}
