package berth.inventory.cluster;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.diagnostic.Words;
import berth.inventory.found.Conventions;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Names;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Groups a cluster's nodes into pools. */
public final class NodeGrouping {
  /** The label that marks a node's pool. Its key is empty where the node has none. */
  private record Mark(String key, String name, boolean isPoolLabel) {}

  private final List<String> poolLabels = new ArrayList<>(Conventions.POOL_LABELS);
  private final Set<String> selected;
  private final Predicate<Taint> isGate;

  /** The selected labels are those that some workload's placement asks about. */
  public NodeGrouping(Set<String> selected, Predicate<Taint> isGate) {
    this.selected = new TreeSet<>(selected);
    this.selected.remove(Conventions.HOSTNAME_LABEL);
    this.isGate = isGate;
  }

  public List<FoundPool> of(List<ClusterNode> cluster, Optional<String> poolLabel) {
    poolLabel.ifPresent(label -> poolLabels.add(0, known(label, cluster)));
    List<ClusterNode> nodes = new ArrayList<>(cluster);
    nodes.sort(Comparator.comparing(ClusterNode::name));
    List<List<ClusterNode>> marked = new ArrayList<>(split(nodes, this::markOf));
    marked.sort(Comparator.comparing(group -> !markOf(group.get(0)).isPoolLabel()));
    // A pool's own name goes before any numbered one.
    Set<String> taken = new HashSet<>();
    List<String> names =
        marked.stream().map(group -> Names.claim(markOf(group.get(0)).name(), taken)).toList();
    List<FoundPool> pools = new ArrayList<>();
    for (int i = 0; i < marked.size(); i++) {
      List<List<ClusterNode>> parts = parts(marked.get(i));
      for (int j = 0; j < parts.size(); j++) {
        String name = j == 0 ? names.get(i) : Names.claim(names.get(i), taken);
        pools.add(draft(name, parts.get(j), parts.get(0)));
      }
    }
    pools.sort(Comparator.comparing(FoundPool::name));
    return pools;
  }

  private static String known(String label, List<ClusterNode> nodes) {
    Set<String> keys = new TreeSet<>();
    nodes.forEach(node -> keys.addAll(node.labels().keySet()));
    if (!keys.contains(label)) {
      throw new Failure(
          Code.USAGE, "no node has the label `" + label + "`", Suggestions.didYouMean(label, keys));
    }
    return label;
  }

  private Mark markOf(ClusterNode node) {
    for (String key : poolLabels) {
      String value = node.labels().get(key);
      if (value != null) {
        return new Mark(key, value.isEmpty() ? lastPart(key) : value, true);
      }
    }
    for (String key : node.labels().keySet()) {
      if (key.startsWith(Conventions.ROLE_PREFIX)) {
        return new Mark(key, lastPart(key), false);
      }
    }
    return new Mark("", "default", false);
  }

  private static String lastPart(String key) {
    return key.substring(key.indexOf('/') + 1);
  }

  /**
   * Nodes that workloads tell apart cannot be one pool. But within a cloud's pool, a taint on top
   * of what the other nodes have is someone's handiwork, which a new node will not have.
   */
  private List<List<ClusterNode>> parts(List<ClusterNode> group) {
    List<List<ClusterNode>> parts = new ArrayList<>();
    for (List<ClusterNode> alike : split(group, this::selectedOn)) {
      List<Taint> common = commonTaints(alike);
      boolean whole =
          markOf(alike.get(0)).isPoolLabel()
              && alike.stream().anyMatch(node -> lasting(node).equals(common));
      parts.addAll(whole ? List.of(alike) : split(alike, this::lasting));
    }
    parts.sort(Comparator.comparing(part -> -part.size()));
    return parts;
  }

  private FoundPool draft(String name, List<ClusterNode> nodes, List<ClusterNode> mainPart) {
    ClusterNode first = nodes.get(0);
    Mark mark = markOf(first);
    List<String> selectBy = new ArrayList<>();
    List<String> remarks = new ArrayList<>();
    if (mark.key().isEmpty()) {
      remarks.add("No label marks these nodes as a pool: set `selectBy` before a rule names it.");
    } else {
      selectBy.add(mark.key());
      selectedOn(first).stream()
          .filter(key -> !mainPart.get(0).labels().containsKey(key))
          .forEach(selectBy::add);
    }
    if (!first.equals(mainPart.get(0))) {
      remarks.add(
          "They differ from the rest of " + mark.name() + " in a taint or a selected label.");
    }
    List<Taint> taints = commonTaints(nodes);
    List<Taint> all = nodes.stream().flatMap(node -> node.taints().stream()).distinct().toList();
    List<String> partial =
        all.stream()
            .filter(one -> isLasting(one) && !taints.contains(one))
            .map(Taint::toString)
            .toList();
    if (!partial.isEmpty()) {
      remarks.add("Left out, as only some nodes have these taints: " + Words.some(partial, 5));
    }
    Set<String> needed = new HashSet<>(selected);
    needed.addAll(selectBy);
    Conventions.MANAGED_LABELS.stream()
        .filter(key -> nodes.stream().allMatch(node -> node.labels().containsKey(key)))
        .forEach(needed::add);
    SortedMap<String, List<String>> labels = new TreeMap<>();
    PoolLabels.of(nodes, needed, remarks)
        .forEach((key, values) -> labels.put(key, List.copyOf(values)));
    selectBy.retainAll(labels.keySet());
    return RunningPool.of(
        name,
        nodes,
        labels,
        selectBy,
        taints,
        all.stream().filter(isGate).toList(),
        remarks,
        first.position());
  }

  private List<String> selectedOn(ClusterNode node) {
    return selected.stream().filter(label -> node.labels().containsKey(label)).toList();
  }

  private List<Taint> commonTaints(List<ClusterNode> nodes) {
    List<Taint> common = new ArrayList<>(lasting(nodes.get(0)));
    nodes.forEach(node -> common.retainAll(node.taints()));
    return common;
  }

  private List<Taint> lasting(ClusterNode node) {
    return node.taints().stream().filter(this::isLasting).toList();
  }

  private boolean isLasting(Taint taint) {
    return !isGate.test(taint) && !Conventions.isPassing(taint);
  }

  private static Collection<List<ClusterNode>> split(
      List<ClusterNode> nodes, Function<ClusterNode, Object> trait) {
    Map<Object, List<ClusterNode>> groups = new LinkedHashMap<>();
    nodes.forEach(
        node -> groups.computeIfAbsent(trait.apply(node), k -> new ArrayList<>()).add(node));
    return groups.values();
  }
}
