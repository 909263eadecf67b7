package berth.compile.resolve;

import berth.model.policy.Glob;
import berth.model.policy.Match.Aspect;
import berth.model.policy.Match.Subject;
import berth.model.policy.Rule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a workload's rules without trying each one: most rules name their workloads outright. */
final class RuleIndex {
  private final List<Rule> rules;
  private final BitSet unnamed = new BitSet();
  private final Map<String, List<Integer>> byName = new HashMap<>();

  RuleIndex(List<Rule> rules) {
    this.rules = rules;
    for (int i = 0; i < rules.size(); i++) {
      List<Glob> names = rules.get(i).match().globs(Aspect.NAMES);
      boolean literal = !names.isEmpty();
      for (Glob name : names) {
        literal &= name.isLiteral();
        byName.computeIfAbsent(name.toString(), k -> new ArrayList<>()).add(i);
      }
      unnamed.set(i, !literal);
    }
  }

  /** In the region's order, which is that of rank. */
  List<Rule> applyingTo(Subject subject) {
    BitSet candidates = (BitSet) unnamed.clone();
    for (String name : Aspect.NAMES.of(subject)) {
      for (int index : byName.getOrDefault(name, List.of())) {
        candidates.set(index);
      }
    }
    List<Rule> applying = new ArrayList<>();
    for (int i = candidates.nextSetBit(0); i >= 0; i = candidates.nextSetBit(i + 1)) {
      if (rules.get(i).appliesTo(subject)) {
        applying.add(rules.get(i));
      }
    }
    return applying;
  }
}
