package berth.inventory.cluster;

import berth.diagnostic.Words;
import berth.inventory.found.Conventions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Picks the labels that describe a pool, and so its future nodes too. */
final class PoolLabels {
  /** From this many nodes on, a label that differs on each is taken to identify them. */
  private static final int TELLING_COUNT = 3;

  private static final int MOST_VALUES = 20;
  private static final Set<String> VARIED =
      Set.of("topology.kubernetes.io/zone", "node.kubernetes.io/instance-type");

  private PoolLabels() {}

  /** The needed labels stay even where they would be left out as incidental. */
  static NavigableMap<String, NavigableSet<String>> of(
      List<ClusterNode> nodes, Set<String> needed, List<String> remarks) {
    NavigableMap<String, NavigableSet<String>> labels = new TreeMap<>();
    Map<String, Integer> holders = new HashMap<>();
    Set<String> personal = new HashSet<>();
    for (ClusterNode node : nodes) {
      node.labels()
          .forEach(
              (key, value) -> {
                labels.computeIfAbsent(key, k -> new TreeSet<>()).add(value);
                holders.merge(key, 1, Integer::sum);
                if (value.equals(node.name())) {
                  personal.add(key);
                }
              });
    }
    labels.remove(Conventions.HOSTNAME_LABEL);
    List<String> partial = new ArrayList<>();
    List<String> varied = new ArrayList<>();
    for (String key : List.copyOf(labels.keySet())) {
      int values = labels.getOrDefault(key, new TreeSet<>()).size();
      boolean unique = values == nodes.size() && values >= TELLING_COUNT && !VARIED.contains(key);
      if (needed.contains(key)) {
        continue;
      }
      if (unique || personal.contains(key) || Conventions.INCIDENTAL_LABEL.matcher(key).matches()) {
        labels.remove(key);
      } else if (holders.getOrDefault(key, 0) < nodes.size()) {
        labels.remove(key);
        partial.add(key);
      } else if (values > MOST_VALUES) {
        labels.remove(key);
        varied.add(key);
      }
    }
    if (!partial.isEmpty()) {
      remarks.add("Left out, as only some nodes have them: " + Words.some(partial, 5));
    }
    if (!varied.isEmpty()) {
      remarks.add("Left out for their many values: " + Words.some(varied, 5));
    }
    return labels;
  }
}
