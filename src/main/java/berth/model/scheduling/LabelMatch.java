package berth.model.scheduling;

import berth.model.scheduling.Verdict.Fit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Intersects what a pod requires of labels with what a set of nodes can have. Each label is an axis
 * of its own, but for those that follow from the machine type, which share one.
 */
final class LabelMatch {
  private static final String MACHINE = ".machine";

  /** The nodes that meet one alternative, as the options that are left on each axis. */
  private record Subset(
      Map<String, BitSet> options, Set<String> assumed, List<Obstacle> obstacles) {
    Verdict verdict() {
      if (!obstacles.isEmpty()) {
        return new Verdict(Fit.REFUSES, obstacles, Set.of());
      }
      return assumed.isEmpty() ? Verdict.ADMITS : new Verdict(Fit.ASSUMED, List.of(), assumed);
    }

    /** Zero for sure nodes. */
    int distance() {
      return obstacles.isEmpty()
          ? (verdict().isDoubtful() ? 2 : assumed.isEmpty() ? 0 : 1)
          : 2 + obstacles.size();
    }
  }

  private final Nodeset nodes;
  private final Provisioning provisioning;
  private final boolean toOrder;
  private final List<Map<String, List<Condition>>> alternatives = new ArrayList<>();
  private final Map<String, List<@Nullable String>> values = new HashMap<>();
  private final Map<String, Integer> sizes = new HashMap<>();
  private List<Machine> machines = List.of();

  /** A node must meet one of the alternatives whole. No node is built for a DaemonSet's pod. */
  LabelMatch(List<List<Condition>> alternatives, Nodeset nodes, boolean daemon) {
    this.nodes = nodes;
    this.provisioning = nodes.provisioning();
    this.toOrder = provisioning.toOrder() && !daemon;
    for (List<Condition> alternative : alternatives) {
      Map<String, List<Condition>> byKey = new LinkedHashMap<>();
      for (Condition condition : alternative) {
        byKey
            .computeIfAbsent(nodes.usualKey(condition.key()), k -> new ArrayList<>())
            .add(condition);
      }
      this.alternatives.add(byKey);
    }
  }

  Verdict verdict() {
    List<Subset> subsets = new ArrayList<>();
    for (Map<String, List<Condition>> alternative : alternatives) {
      subsets.add(intersect(alternative, false));
      if (!Collections.disjoint(alternative.keySet(), provisioning.machineKeys())) {
        subsets.add(intersect(alternative, true));
      }
    }
    if (subsets.isEmpty()) {
      return new Verdict(
          Fit.REFUSES, List.of(new Obstacle.Impossible("an empty affinity term")), Set.of());
    }
    if (subsets.size() > 1) {
      subsets.sort(Comparator.comparingInt(Subset::distance));
    }
    Verdict best = subsets.get(0).verdict();
    return !best.mayRun() || toOrder ? best : onEveryNode(subsets, best);
  }

  /** Assumes no more than it takes to cover all nodes. The subsets are sorted. */
  private Verdict onEveryNode(List<Subset> subsets, Verdict best) {
    Cover cover = new Cover(sizes);
    Cover.Answer answer = Cover.Answer.GAP;
    List<Map<String, BitSet>> taken = new ArrayList<>();
    Set<String> assumed = new TreeSet<>();
    for (int i = 0; i < subsets.size() && subsets.get(i).obstacles().isEmpty(); i++) {
      taken.add(subsets.get(i).options());
      assumed.addAll(subsets.get(i).assumed());
      if (i + 1 == subsets.size()
          || !assumed.containsAll(subsets.get(i + 1).assumed())
          || !subsets.get(i + 1).obstacles().isEmpty()) {
        answer = cover.by(taken);
        if (answer == Cover.Answer.WHOLE) {
          return assumed.isEmpty() ? Verdict.ADMITS : new Verdict(Fit.ASSUMED, List.of(), assumed);
        }
      }
    }
    return new Verdict(
        best.fit() == Fit.ADMITS ? Fit.PARTLY : Fit.ASSUMED,
        answer == Cover.Answer.GAP
            ? obstaclesIn(cover)
            : List.of(
                new Obstacle.Stated(
                    "its affinity has too many terms to tell whether all nodes meet it")),
        best.assumed());
  }

  /** With {@code hopeful}, a machine's unknown label is assumed to match. */
  private Subset intersect(Map<String, List<Condition>> alternative, boolean hopeful) {
    Subset subset = new Subset(new LinkedHashMap<>(), new TreeSet<>(), new ArrayList<>());
    Map<String, List<Condition>> onMachine = new LinkedHashMap<>();
    for (Map.Entry<String, List<Condition>> entry : alternative.entrySet()) {
      String key = entry.getKey();
      if (provisioning.machineKeys().contains(key)) {
        onMachine.put(key, entry.getValue());
      } else if (isUnknown(key)) {
        assume(key, entry.getValue(), subset);
      } else {
        narrow(key, entry.getValue(), subset);
      }
    }
    if (!onMachine.isEmpty()) {
      narrowMachines(onMachine, hopeful, subset);
    }
    return subset;
  }

  private boolean isUnknown(String key) {
    if (nodes.labels().containsKey(key) || provisioning.open().contains(key)) {
      return false;
    }
    return key.equals(Condition.NODE_NAME)
        || (toOrder ? provisioning.isUnknown(key) : nodes.mayHaveUndeclared(key));
  }

  private void assume(String key, List<Condition> conditions, Subset subset) {
    List<Requirement> all = Condition.requirements(conditions);
    subset.assumed().add(LabelValues.assumption(all));
    all.addAll(provisioning.requiredOf(key));
    if (all.size() > 1 && !LabelValues.canMeet(all)) {
      subset.obstacles().add(new Obstacle.Impossible(new Term(all, List.of()).toString()));
    }
  }

  private void narrow(String key, List<Condition> conditions, Subset subset) {
    List<@Nullable String> options = valuesOf(key);
    List<Requirement> all = Condition.requirements(conditions);
    BitSet left = new BitSet();
    for (int i = 0; i < options.size(); i++) {
      left.set(i, LabelValues.meets(all, options.get(i)));
    }
    subset.options().put(key, left);
    if (left.isEmpty()) {
      blame(conditions, one -> options.stream().anyMatch(one.requirement()::accepts), subset);
    }
  }

  private void narrowMachines(Map<String, List<Condition>> byKey, boolean hopeful, Subset subset) {
    List<Machine> options = machines();
    BitSet left = new BitSet();
    left.set(0, options.size());
    for (Map.Entry<String, List<Condition>> entry : byKey.entrySet()) {
      String key = entry.getKey();
      List<Requirement> all = Condition.requirements(entry.getValue());
      boolean possible = hopeful && LabelValues.canMeet(all);
      for (int i = left.nextSetBit(0); i >= 0; i = left.nextSetBit(i + 1)) {
        Machine machine = options.get(i);
        left.set(
            i,
            machine.isUnknown(key)
                ? possible
                : machine.mayMeet(key, all) && (hopeful || i < provisioning.machines().size()));
      }
    }
    subset.options().put(MACHINE, left);
    if (left.isEmpty()) {
      blame(
          byKey.values().stream().flatMap(List::stream).toList(),
          one ->
              options.stream()
                  .anyMatch(
                      machine ->
                          machine.mayMeet(nodes.usualKey(one.key()), List.of(one.requirement()))),
          subset);
    } else if (hopeful) {
      byKey.forEach(
          (key, conditions) -> {
            if (left.stream()
                .anyMatch(
                    i -> options.get(i).isUnknown(key) || i >= provisioning.machines().size())) {
              subset.assumed().add(LabelValues.assumption(Condition.requirements(conditions)));
            }
          });
    }
  }

  /** Names the conditions that no node meets; or all, if they only fail together. */
  private void blame(List<Condition> conditions, Predicate<Condition> isMet, Subset subset) {
    List<Condition> unmet = conditions.stream().filter(isMet.negate()).toList();
    unmet.forEach(one -> subset.obstacles().add(unmet(one)));
    if (unmet.isEmpty()) {
      subset
          .obstacles()
          .add(
              new Obstacle.Stated(
                  "none of the pool's nodes has "
                      + new Term(Condition.requirements(conditions), List.of())
                      + " together"));
    }
  }

  private Obstacle unmet(Condition condition) {
    return new Obstacle.Unmet(condition.field(), condition.requirement(), nodes);
  }

  /** What the node in the gap lacks for the alternative that comes nearest to holding. */
  private List<Obstacle> obstaclesIn(Cover gap) {
    List<Obstacle> fewest = List.of();
    for (Map<String, List<Condition>> alternative : alternatives) {
      List<Obstacle> obstacles = new ArrayList<>();
      alternative.forEach(
          (key, conditions) -> {
            for (Condition one : conditions) {
              boolean met =
                  provisioning.machineKeys().contains(key)
                      ? machines()
                          .get(gap.optionOn(MACHINE))
                          .mayMeet(key, List.of(one.requirement()))
                      : isUnknown(key)
                          || one.requirement().accepts(valuesOf(key).get(gap.optionOn(key)));
              if (!met) {
                obstacles.add(unmet(one));
              }
            }
          });
      if (!obstacles.isEmpty() && (fewest.isEmpty() || obstacles.size() < fewest.size())) {
        fewest = obstacles;
      }
    }
    return fewest.isEmpty()
        ? List.of(new Obstacle.Stated("some machine types do not match"))
        : fewest;
  }

  /** The options on a label's axis. Null is a node without the label. */
  private List<@Nullable String> valuesOf(String key) {
    List<@Nullable String> options = values.get(key);
    if (options == null) {
      options = new ArrayList<>(nodes.valuesOf(key));
      if (options.isEmpty() && provisioning.open().contains(key)) {
        List<Requirement> required = provisioning.requiredOf(key);
        List<Requirement> all = askedOf(key);
        all.addAll(required);
        options = LabelValues.samples(all);
        options.removeIf(value -> !LabelValues.meets(required, value));
      } else if (options.isEmpty()) {
        options.add(null);
      }
      values.put(key, options);
      sizes.put(key, options.size());
    }
    return options;
  }

  /** The pool's machines, and then those that the pod names and berth's table lacks. */
  private List<Machine> machines() {
    if (!sizes.containsKey(MACHINE)) {
      machines = provisioning.machines();
      if (provisioning.catalog().isPresent()) {
        Ec2Catalog catalog = provisioning.catalog().get();
        List<Requirement> asked = askedOf(Nodeset.TYPE);
        asked.addAll(askedOf(catalog.key("family")));
        machines =
            Stream.concat(
                    machines.stream(),
                    catalog.unlisted(asked).stream().filter(provisioning::allows))
                .toList();
      }
      sizes.put(MACHINE, provisioning.machines().size());
    }
    return machines;
  }

  private List<Requirement> askedOf(String key) {
    List<Requirement> asked = new ArrayList<>();
    for (Map<String, List<Condition>> alternative : alternatives) {
      for (Requirement one : Condition.requirements(alternative.getOrDefault(key, List.of()))) {
        asked.add(new Requirement(key, one.operator(), one.values()));
      }
    }
    return asked;
  }
}
