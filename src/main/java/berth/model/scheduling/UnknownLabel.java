package berth.model.scheduling;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reasons about a label whose value nobody has declared. */
final class UnknownLabel {
  private UnknownLabel() {}

  /** Whether any value, or none, meets all these requirements on one key. */
  static boolean canMeet(List<Requirement> requirements) {
    List<@Nullable String> candidates = new ArrayList<>();
    candidates.add(null);
    candidates.add("a value that nobody names");
    for (Requirement requirement : requirements) {
      for (String value : requirement.values()) {
        candidates.add(value);
        Requirement.integer(value)
            .ifPresent(n -> candidates.addAll(List.of(Long.toString(n - 1), Long.toString(n + 1))));
      }
    }
    return candidates.stream()
        .anyMatch(value -> requirements.stream().allMatch(one -> one.accepts(value)));
  }

  /** The key; or the whole condition, if that rules out the usual system or architecture. */
  static String assumption(List<Requirement> requirements) {
    String key = requirements.get(0).key();
    String usual =
        key.endsWith("kubernetes.io/os")
            ? "linux"
            : key.endsWith("kubernetes.io/arch") ? "amd64" : "";
    return usual.isEmpty() || requirements.stream().allMatch(one -> one.accepts(usual))
        ? key
        : new Term(requirements, List.of()).toString();
  }
}
