package berth.inventory.cluster;

import berth.diagnostic.Position;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Unknowns;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Taint;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Makes the pool that some running nodes show. They say nothing of its bounds or startup taints.
 */
public final class RunningPool {
  private RunningPool() {}

  public static FoundPool of(
      String name,
      List<ClusterNode> nodes,
      SortedMap<String, List<String>> labels,
      List<String> selectBy,
      List<Taint> taints,
      List<Taint> gates,
      List<String> remarks,
      Position position) {
    return new FoundPool(
        name,
        labels,
        selectBy,
        taints,
        List.of(),
        gates,
        new PoolSize(
            labels.getOrDefault(PoolSize.TYPE_LABEL, List.of()),
            MeasuredSize.allocatable(nodes),
            new TreeMap<>()),
        OptionalInt.empty(),
        OptionalInt.empty(),
        Unknowns.none(),
        nodes.stream().map(ClusterNode::name).toList(),
        remarks,
        position,
        Optional.empty(),
        Set.of());
  }
}
