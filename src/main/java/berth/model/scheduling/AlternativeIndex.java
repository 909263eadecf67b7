package berth.model.scheduling;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the alternatives that a set of nodes could meet without trying each, since a rule that
 * names many pools makes one for each. An alternative is filed under its rarest label.
 */
final class AlternativeIndex {
  /** So few are all tried, so that a refusal names the nearest of them. */
  private static final int FEW = 16;

  private final List<List<Condition>> alternatives;
  private final BitSet unfiled = new BitSet();
  private final Map<String, Map<String, BitSet>> byLabel = new HashMap<>();

  AlternativeIndex(List<List<Condition>> alternatives) {
    this.alternatives = alternatives;
    if (alternatives.size() <= FEW) {
      return;
    }
    Map<Condition, Integer> uses = new HashMap<>();
    alternatives.forEach(all -> all.forEach(one -> uses.merge(one, 1, Integer::sum)));
    for (int i = 0; i < alternatives.size(); i++) {
      Optional<Condition> rarest =
          alternatives.get(i).stream()
              .filter(one -> one.requirement().operator().equals(Requirement.IN))
              .filter(one -> !one.requirement().values().isEmpty())
              .min(Comparator.comparingInt(one -> uses.getOrDefault(one, 0)));
      if (rarest.isEmpty()) {
        unfiled.set(i);
        continue;
      }
      for (String value : rarest.get().requirement().values()) {
        byLabel
            .computeIfAbsent(rarest.get().key(), k -> new HashMap<>())
            .computeIfAbsent(value, k -> new BitSet())
            .set(i);
      }
    }
  }

  /** All that the nodes could meet; or else a few, to give the refusal its reason. */
  List<List<Condition>> candidatesFor(Nodeset nodes) {
    if (alternatives.size() <= FEW) {
      return alternatives;
    }
    BitSet possible = (BitSet) unfiled.clone();
    byLabel.forEach(
        (key, byValue) -> {
          List<String> declared = nodes.labels().getOrDefault(key, List.of());
          if (nodes.provisioning().machineKeys().contains(key)
              || (declared.isEmpty() && mayBeSet(key, nodes))) {
            byValue.values().forEach(possible::or);
          } else {
            declared.forEach(value -> possible.or(byValue.getOrDefault(value, new BitSet(0))));
          }
        });
    List<List<Condition>> candidates = new ArrayList<>();
    possible.stream().forEach(i -> candidates.add(alternatives.get(i)));
    return candidates.isEmpty() ? alternatives.subList(0, FEW) : candidates;
  }

  private static boolean mayBeSet(String key, Nodeset nodes) {
    return key.equals(Condition.NODE_NAME)
        || !nodes.usualKey(key).equals(key)
        || nodes.labels().containsKey(key)
        || nodes.mayHaveUndeclared(key);
  }
}
