package berth.compile.platform.nidhogg;

import berth.compile.resolve.Gate;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.inventory.CloudLabels;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Finds the one label selector under which nidhogg gates every gated pool, and no other. */
final class GateSelector {
  private GateSelector() {}

  /**
   * The selector; or nothing, where each puller's own node selector, which nidhogg then uses, picks
   * exactly the pools that wait for it. Tells {@code refuse} the fault and its remedy.
   */
  static Optional<String> of(
      List<Gate> gates,
      List<RegionPool> pools,
      List<Placed> placed,
      boolean watchesOthers,
      BiConsumer<String, String> refuse) {
    List<RegionPool> gated = waitingFor(gates.get(0), pools);
    if (gates.stream().anyMatch(gate -> !names(waitingFor(gate, pools)).equals(names(gated)))) {
      if (watchesOthers || !gates.stream().allMatch(gate -> ownSelectorFits(gate, pools, placed))) {
        refuse.accept(
            "pools wait for different pullers, and nidhogg has one selector for all",
            "Gate each pool for all hubs (`gated: true`), or give each hub's puller a"
                + " `nodeSelector` that picks exactly its gated pools.");
      }
      return Optional.empty();
    }
    return Optional.of(picking(gated, pools, refuse));
  }

  private static String picking(
      List<RegionPool> gated, List<RegionPool> pools, BiConsumer<String, String> refuse) {
    List<RegionPool> open = new ArrayList<>(pools);
    open.removeAll(gated);
    List<Requirement> selector = new ArrayList<>();
    boolean imported = gated.stream().anyMatch(pool -> pool.declared().provenance().isImported());
    // A node group's name changes when it is replaced, so such labels are the last resort.
    SortedSet<String> keys =
        new TreeSet<>(
            Comparator.comparing((String key) -> imported && CloudLabels.isAutomatic(key))
                .thenComparing(Comparator.naturalOrder()));
    pools.forEach(pool -> keys.addAll(pool.open().labels().keySet()));
    // The labels that rules select on come first, needed or not: they keep undeclared nodes out.
    for (boolean selectedOn : new boolean[] {true, false}) {
      for (String key : keys) {
        Optional<Requirement> tightest =
            tightest(key, gated, open)
                .filter(one -> !imported || !one.operator().equals(Requirement.NOT_IN));
        boolean common = gated.stream().allMatch(pool -> isSelectedBy(key, pool));
        if (tightest.isPresent() && common == selectedOn) {
          boolean useful = open.removeIf(pool -> excludes(tightest.get(), pool.open()));
          boolean unanchored =
              imported
                  ? open.isEmpty() && selector.stream().allMatch(label -> label.accepts(null))
                  : selector.isEmpty();
          if (useful
              || common
              || (unanchored && tightest.get().operator().equals(Requirement.IN))) {
            selector.add(tightest.get());
          }
        }
      }
    }
    // One that only rules pools out would also gate a control plane's nodes, for good.
    if (!open.isEmpty() || selector.stream().allMatch(label -> label.accepts(null))) {
      refuse.accept(
          "no one label selector picks the gated pools ("
              + String.join(", ", names(gated))
              + ")"
              + (open.isEmpty()
                  ? " and no other nodes"
                  : " without " + String.join(", ", names(open))),
          "Give the gated pools' nodes a label that the others lack, and declare it. Any pool may"
              + " have a label in the `kubernetes.io` or `k8s.io` domain, so use another.");
    }
    return selector.stream().map(Requirement::toString).collect(Collectors.joining(","));
  }

  private static boolean isSelectedBy(String key, RegionPool pool) {
    return !(pool.declared().provenance().isImported() && CloudLabels.isAutomatic(key))
        && pool.declared().selector().stream().anyMatch(label -> label.key().equals(key));
  }

  /** The narrowest condition on this key that all nodes of the gated pools meet. */
  private static Optional<Requirement> tightest(
      String key, List<RegionPool> gated, List<RegionPool> open) {
    if (gated.stream().anyMatch(pool -> pool.open().mayHaveUndeclared(key))) {
      return Optional.empty();
    }
    SortedSet<String> theirs = values(key, gated);
    if (gated.stream().allMatch(pool -> pool.open().labels().containsKey(key))) {
      return Optional.of(new Requirement(key, Requirement.IN, List.copyOf(theirs)));
    }
    if (theirs.isEmpty()) {
      return Optional.of(new Requirement(key, Requirement.DOES_NOT_EXIST, List.of()));
    }
    SortedSet<String> others = values(key, open);
    others.removeAll(theirs);
    return others.isEmpty()
        ? Optional.empty()
        : Optional.of(new Requirement(key, Requirement.NOT_IN, List.copyOf(others)));
  }

  private static SortedSet<String> values(String key, List<RegionPool> pools) {
    SortedSet<String> values = new TreeSet<>();
    pools.forEach(pool -> values.addAll(pool.open().labels().getOrDefault(key, List.of())));
    return values;
  }

  /** Whether none of the nodes can meet the condition. */
  private static boolean excludes(Requirement condition, Nodeset nodes) {
    List<String> values = nodes.labels().get(condition.key());
    if (values == null) {
      return !nodes.mayHaveUndeclared(condition.key()) && !condition.accepts(null);
    }
    return values.stream().noneMatch(condition::accepts);
  }

  /** That the puller reaches all of its own pools is checked anyway. */
  private static boolean ownSelectorFits(Gate gate, List<RegionPool> pools, List<Placed> placed) {
    Placed puller =
        placed.stream()
            .filter(one -> one.subject().equals(gate.puller()))
            .findFirst()
            .orElseThrow();
    List<Requirement> selector = Term.of(puller.placement().nodeSelector()).labels();
    return pools.stream()
        .filter(pool -> !pool.gateTaints().contains(gate.taint()))
        .allMatch(pool -> selector.stream().anyMatch(label -> excludes(label, pool.open())));
  }

  private static List<RegionPool> waitingFor(Gate gate, List<RegionPool> pools) {
    return pools.stream().filter(pool -> pool.gateTaints().contains(gate.taint())).toList();
  }

  private static List<String> names(List<RegionPool> pools) {
    return pools.stream().map(RegionPool::name).toList();
  }
}
