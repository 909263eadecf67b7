package berth.model.scheduling;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The set of values that some requirements on one key leave, which may be infinite. */
public final class LabelValues {
  private LabelValues() {}

  /** Null is a label that is not there. */
  public static boolean meets(List<Requirement> requirements, @Nullable String value) {
    for (Requirement requirement : requirements) {
      if (!requirement.accepts(value)) {
        return false;
      }
    }
    return true;
  }

  /** Whether any value, or none, meets them all. */
  public static boolean canMeet(List<Requirement> requirements) {
    return samples(requirements).stream().anyMatch(value -> meets(requirements, value));
  }

  /** At least one value of each sort that the requirements can tell apart. */
  static List<@Nullable String> samples(List<Requirement> requirements) {
    Set<@Nullable String> samples = new LinkedHashSet<>();
    samples.add(null);
    samples.add("a value that nobody names");
    for (Requirement requirement : requirements) {
      for (String value : requirement.values()) {
        samples.add(value);
        Requirement.integer(value)
            .ifPresent(n -> samples.addAll(List.of(Long.toString(n - 1), Long.toString(n + 1))));
      }
    }
    return new ArrayList<>(samples);
  }

  /** The key; or the whole condition, if that rules out the usual system or architecture. */
  static String assumption(List<Requirement> requirements) {
    String key = requirements.get(0).key();
    String usual =
        key.endsWith("kubernetes.io/os")
            ? "linux"
            : key.endsWith("kubernetes.io/arch") ? "amd64" : "";
    return usual.isEmpty() || meets(requirements, usual)
        ? key
        : new Term(requirements, List.of()).toString();
  }
}
