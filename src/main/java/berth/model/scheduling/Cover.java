package berth.model.scheduling;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for a node that none of several subsets has. A node is one option on each axis, and a
 * subset holds some options of some axes, with all of the others.
 */
final class Cover {
  /** The question is NP-hard. A real pod's affinity takes a few dozen steps. */
  private static final int MOST_STEPS = 100_000;

  enum Answer {
    WHOLE,
    GAP,
    UNDECIDED
  }

  private final Map<String, Integer> sizes;
  private final Map<String, Integer> node = new HashMap<>();
  private int steps;

  /** {@code sizes} has the number of options on each axis. */
  Cover(Map<String, Integer> sizes) {
    this.sizes = sizes;
  }

  Answer by(List<Map<String, BitSet>> subsets) {
    node.clear();
    return search(subsets);
  }

  /** After a gap, the option that a node in it has on this axis. */
  int optionOn(String axis) {
    return node.getOrDefault(axis, 0);
  }

  /** Each of the subsets has all the options that are chosen so far. */
  private Answer search(List<Map<String, BitSet>> subsets) {
    String axis = null;
    for (Map<String, BitSet> subset : subsets) {
      Optional<String> limited = limitedAxis(subset);
      if (limited.isEmpty()) {
        return Answer.WHOLE;
      }
      axis = axis == null ? limited.get() : axis;
    }
    if (axis == null) {
      return Answer.GAP;
    }
    Set<BitSet> tried = new HashSet<>();
    for (int option = 0; option < sizes.getOrDefault(axis, 0); option++) {
      BitSet holding = new BitSet();
      for (int i = 0; i < subsets.size(); i++) {
        BitSet options = subsets.get(i).get(axis);
        holding.set(i, options == null || options.get(option));
      }
      if (tried.add(holding)) {
        node.put(axis, option);
        Answer answer =
            ++steps > MOST_STEPS
                ? Answer.UNDECIDED
                : search(holding.stream().mapToObj(subsets::get).toList());
        if (answer != Answer.WHOLE) {
          return answer;
        }
      }
    }
    node.remove(axis);
    return Answer.WHOLE;
  }

  private Optional<String> limitedAxis(Map<String, BitSet> subset) {
    for (Map.Entry<String, BitSet> axis : subset.entrySet()) {
      if (!node.containsKey(axis.getKey())
          && axis.getValue().cardinality() < sizes.getOrDefault(axis.getKey(), 0)) {
        return Optional.of(axis.getKey());
      }
    }
    return Optional.empty();
  }
}
