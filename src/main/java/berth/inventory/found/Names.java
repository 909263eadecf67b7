package berth.inventory.found;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.model.policy.KubernetesShapes;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Names for regions, apps and pools. */
public final class Names {
  /** Leaves room for a number within Kubernetes' 63 characters. */
  private static final int LONGEST_STEM = 57;

  private Names() {}

  /** The nearest name that Kubernetes takes. */
  public static String from(String text, String fallback) {
    String name =
        StringUtils.stripAccents(text).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = StringUtils.strip(StringUtils.left(name, 63), "-");
    return name.isEmpty() ? fallback : name;
  }

  /** The name, numbered if it is taken. The result is taken from then on. */
  public static String claim(String name, Set<String> taken) {
    String free = name;
    for (int number = 2; !taken.add(free); number++) {
      free = StringUtils.left(name, LONGEST_STEM) + "-" + number;
    }
    return free;
  }

  /** A name that the user chose, which is never changed silently. */
  public static String checked(String name, String what) {
    if (!KubernetesShapes.DNS_LABEL.accepts(name)) {
      throw new Failure(
          Code.USAGE, "`" + name + "` cannot name " + what, KubernetesShapes.DNS_LABEL.rule());
    }
    return name;
  }
}
