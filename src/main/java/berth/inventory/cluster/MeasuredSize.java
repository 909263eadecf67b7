package berth.inventory.cluster;

import berth.inventory.found.Conventions;
import berth.inventory.found.FoundPool;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Quantities;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The size of a pool's next node, as far as its present ones tell. */
public final class MeasuredSize {
  private MeasuredSize() {}

  /** Karpenter builds each node to suit its pods, so the present ones tell nothing of the next. */
  public static boolean isBuiltToSuit(ClusterNode node) {
    return node.labels().containsKey(Conventions.KARPENTER_POOL)
        || node.labels().containsKey("karpenter.sh/provisioner-name");
  }

  /** Empty unless the nodes are of one type. Nodes that have not reported yet are passed over. */
  public static SortedMap<String, Long> allocatable(List<ClusterNode> all) {
    List<ClusterNode> nodes =
        all.stream().filter(node -> node.allocatable().containsKey(Quantities.CPU)).toList();
    SortedMap<String, Long> amounts = new TreeMap<>();
    if (nodes.stream().anyMatch(MeasuredSize::isBuiltToSuit)
        || all.stream()
                .map(node -> node.labels().getOrDefault(PoolSize.TYPE_LABEL, ""))
                .distinct()
                .count()
            > 1
        || nodes.stream().map(node -> node.allocatable().get(Quantities.CPU)).distinct().count()
            > 1) {
      return amounts;
    }
    for (ClusterNode node : nodes) {
      node.allocatable()
          .forEach(
              (resource, amount) -> {
                if (resource.equals(Quantities.MEMORY) || resource.equals(Quantities.STORAGE)) {
                  amounts.merge(resource, amount - amount % Quantities.MEBIBYTE, Math::min);
                } else if (resource.equals(Quantities.CPU) || resource.equals(Quantities.PODS)) {
                  amounts.merge(resource, amount, Math::min);
                } else if (amount > 0
                    && (Quantities.isExtended(resource) || Quantities.isHugePages(resource))) {
                  // A node shows its devices only once their plugin runs.
                  amounts.merge(resource, amount, Math::max);
                }
              });
    }
    return amounts;
  }

  /** A defined pool takes the size of its nodes, if they are of the one type that it is to have. */
  public static FoundPool of(FoundPool pool, List<ClusterNode> nodes) {
    PoolSize size = pool.size();
    SortedMap<String, Long> allocatable =
        allocatable(
            nodes.stream()
                .filter(
                    node ->
                        size.instanceTypes()
                            .equals(List.of(node.labels().getOrDefault(PoolSize.TYPE_LABEL, ""))))
                .toList());
    allocatable.putAll(size.allocatable());
    return pool.sized(
        new PoolSize(size.instanceTypes(), allocatable, size.reserved(), size.kubelet()));
  }
}
