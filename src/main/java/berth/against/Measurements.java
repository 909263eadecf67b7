package berth.against;

import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.MeasuredSize;
import berth.inventory.found.FoundPool;
import berth.model.policy.PoolSize;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a cluster's nodes and pods tell of the room on each pool's nodes. */
final class Measurements {
  private final Map<String, SortedMap<String, Long>> takenByNode;

  /** The least that any node gives up, which a pool that has none now will too. */
  private final SortedMap<String, Long> takenEverywhere = new TreeMap<>();

  /** {@code takenByNode} is what the DaemonSets outside the plan take. */
  Measurements(List<ClusterNode> nodes, Map<String, SortedMap<String, Long>> takenByNode) {
    this.takenByNode = takenByNode;
    List<SortedMap<String, Long>> all =
        nodes.stream().map(node -> takenByNode.get(node.name())).filter(Objects::nonNull).toList();
    all.stream().limit(1).forEach(first -> takenEverywhere.putAll(first));
    all.forEach(
        taken ->
            takenEverywhere.replaceAll(
                (resource, least) -> Math.min(least, taken.getOrDefault(resource, 0L))));
    takenEverywhere.values().removeIf(amount -> amount == 0);
  }

  /** The most on any of its nodes, as a new one has yet to get all its DaemonSets. */
  SortedMap<String, Long> takenOf(Counterpart pool) {
    return takenOf(pool.nodes());
  }

  private SortedMap<String, Long> takenOf(List<ClusterNode> nodes) {
    SortedMap<String, Long> most = new TreeMap<>(nodes.isEmpty() ? takenEverywhere : Map.of());
    for (ClusterNode node : nodes) {
      takenByNode
          .getOrDefault(node.name(), Collections.emptySortedMap())
          .forEach((resource, amount) -> most.merge(resource, amount, Math::max));
    }
    return most;
  }

  Counterpart addTo(Counterpart pool) {
    return new Counterpart(
        pool.declared(),
        pool.found().stream().map(found -> measured(found, pool.nodes())).toList(),
        pool.status(),
        pool.file(),
        pool.nodes());
  }

  private FoundPool measured(FoundPool found, List<ClusterNode> nodes) {
    Set<String> names = Set.copyOf(found.nodes());
    List<ClusterNode> own =
        nodes.stream().filter(node -> names.isEmpty() || names.contains(node.name())).toList();
    PoolSize size = MeasuredSize.of(found, own).size();
    return found.sized(
        new PoolSize(size.instanceTypes(), size.allocatable(), takenOf(own), size.kubelet()));
  }
}
