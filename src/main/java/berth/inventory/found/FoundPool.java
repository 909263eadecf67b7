package berth.inventory.found;

import berth.diagnostic.Position;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A pool, as its nodes or its definition show it.
 *
 * @param selectBy empty where no label marks the pool
 * @param startupTaints those that its definition gives a node until an agent lifts them
 * @param gates the gates' taints that its definition or any of its nodes has
 * @param nodes the names of the nodes that show it; empty for a definition
 * @param imported the pool as an eksctl or Karpenter file defines it, with what lists of labels
 *     cannot say
 * @param droppedLabels the keys of the labels that a plan takes away
 * @param remarks what the reader should know of what was left out
 */
public record FoundPool(
    String name,
    SortedMap<String, List<String>> labels,
    List<String> selectBy,
    List<Taint> taints,
    List<Taint> startupTaints,
    List<Taint> gates,
    PoolSize size,
    OptionalInt minNodes,
    OptionalInt maxNodes,
    Unknowns unknown,
    List<String> nodes,
    List<String> remarks,
    Position position,
    Optional<Pool> imported,
    Set<String> droppedLabels) {

  /** A definition lists all taints together. This tells the gates and the startup taints apart. */
  public FoundPool sortingTaints(Predicate<Taint> isGate, Predicate<Taint> isStartup) {
    List<Taint> lasting = new ArrayList<>();
    List<Taint> starting = new ArrayList<>();
    List<Taint> gating = new ArrayList<>(gates);
    taints.forEach(
        one ->
            (isGate.test(one)
                    ? gating
                    : isStartup.test(one) && imported.isEmpty() ? starting : lasting)
                .add(one));
    startupTaints.forEach(one -> (isGate.test(one) ? gating : starting).add(one));
    return new FoundPool(
        name,
        labels,
        selectBy,
        lasting,
        starting,
        gating,
        size,
        minNodes,
        maxNodes,
        unknown,
        nodes,
        remarks,
        position,
        imported,
        droppedLabels);
  }

  public FoundPool named(String other) {
    return new FoundPool(
        other,
        labels,
        selectBy,
        taints,
        startupTaints,
        gates,
        size,
        minNodes,
        maxNodes,
        unknown,
        nodes,
        remarks,
        position,
        imported,
        droppedLabels);
  }

  /** A pool of this name, of which nothing is known. */
  public FoundPool unknowable() {
    Unknowns all = Unknowns.none();
    all.labels().addAll(labels.keySet());
    all.labels().addAll(List.of(Unknowns.ANY, PoolSize.TYPE_LABEL));
    all.taints().add(Unknowns.ANY);
    PoolSize none = new PoolSize(List.of(), new TreeMap<>(), new TreeMap<>());
    return new FoundPool(
        name,
        new TreeMap<>(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        none,
        OptionalInt.empty(),
        OptionalInt.empty(),
        all,
        nodes,
        remarks,
        position,
        imported,
        droppedLabels);
  }

  /** Whether the label is neither given nor known to be absent. */
  public boolean hidesLabel(String key) {
    return !labels.containsKey(key) && unknown.hidesLabel(key);
  }

  public FoundPool sized(PoolSize other) {
    return new FoundPool(
        name,
        labels,
        selectBy,
        taints,
        startupTaints,
        gates,
        other,
        minNodes,
        maxNodes,
        unknown,
        nodes,
        remarks,
        position,
        imported,
        droppedLabels);
  }

  /** A pool of a policy or of a file that {@code poolsFrom} takes. */
  public static FoundPool of(Pool pool) {
    return new FoundPool(
        pool.name(),
        pool.nodes().labels(),
        pool.selector().stream().map(Requirement::key).distinct().toList(),
        pool.nodes().taints(),
        pool.startupTaints(),
        List.of(),
        pool.size(),
        pool.minNodes(),
        pool.maxNodes(),
        Unknowns.none(),
        List.of(),
        List.of(),
        pool.position(),
        Optional.of(pool).filter(one -> one.provenance().isImported()),
        Set.of());
  }
}
