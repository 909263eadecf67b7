package berth.against;

import berth.compile.resolve.RegionPool;
import berth.diagnostic.Words;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.MeasuredSize;
import berth.inventory.cluster.RunningPool;
import berth.inventory.found.Conventions;
import berth.inventory.found.FoundPool;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What the nodes of a declared pool show of it. */
final class LivePool {
  private LivePool() {}

  /** One for each of the cloud's pools, and for each part of one that workloads tell apart. */
  static List<FoundPool> groups(List<ClusterNode> nodes, RegionPool declared, RegionKeys keys) {
    Map<List<Object>, List<ClusterNode>> groups = new LinkedHashMap<>();
    for (ClusterNode node : nodes) {
      List<String> asked =
          node.labels().keySet().stream()
              .filter(
                  key ->
                      keys.needsDeclaring(key)
                          && !declared.open().labels().containsKey(key)
                          && !MeasuredSize.isBuiltToSuit(node))
              .toList();
      groups
          .computeIfAbsent(List.of(Counterparts.cloudName(node), asked), key -> new ArrayList<>())
          .add(node);
    }
    return groups.values().stream().map(group -> of(group, declared, keys)).toList();
  }

  private static FoundPool of(List<ClusterNode> nodes, RegionPool declared, RegionKeys keys) {
    ClusterNode first = nodes.get(0);
    Map<String, SortedSet<String>> values = new TreeMap<>();
    for (ClusterNode node : nodes) {
      node.labels()
          .forEach((key, value) -> values.computeIfAbsent(key, any -> new TreeSet<>()).add(value));
    }
    // Where it is does not tell where the next node will be, nor, with Karpenter, what it will be.
    Predicate<String> isLasting =
        key ->
            !key.equals(Nodeset.HOSTNAME)
                && !key.endsWith("/zone")
                && !(MeasuredSize.isBuiltToSuit(first)
                    && Conventions.ADDED_LABEL.matcher(key).matches());
    SortedMap<String, List<String>> labels = new TreeMap<>();
    values.forEach(
        (key, all) -> {
          boolean telling = keys.askedLabels().contains(key) || key.equals(PoolSize.TYPE_LABEL);
          if (declared.open().labels().containsKey(key)
              || Conventions.POOL_LABELS.contains(key)
              || (telling
                  && isLasting.test(key)
                  && !declared.open().provisioning().open().contains(key))) {
            labels.put(key, List.copyOf(all));
          }
        });
    List<Taint> all = nodes.stream().flatMap(node -> node.taints().stream()).distinct().toList();
    // A taint on top of what another node has is someone's handiwork, which a new node will not
    // have.
    List<Taint> fewest =
        nodes.stream()
            .map(node -> keys.lasting(node.taints()))
            .min(
                Comparator.comparing(
                    taints ->
                        taints.stream()
                            .filter(one -> !declared.open().taints().contains(one))
                            .count()))
            .orElseThrow();
    List<Taint> taints =
        keys.lasting(all).stream()
            .filter(one -> fewest.contains(one) || declared.open().taints().contains(one))
            .toList();
    List<String> remarks = new ArrayList<>();
    for (Taint taint : keys.lasting(all)) {
      remark(
          "the taint " + taint,
          taints.contains(taint),
          nodes,
          node -> node.taints().contains(taint),
          remarks);
    }
    for (String key : labels.keySet()) {
      if (declared.open().labels().containsKey(key) && !MeasuredSize.isBuiltToSuit(first)) {
        remark("the label " + key, true, nodes, node -> node.labels().containsKey(key), remarks);
      }
    }
    return RunningPool.of(
        Counterparts.cloudName(first).orElse(declared.name()),
        nodes,
        labels,
        Conventions.POOL_LABELS.stream()
            .filter(label -> labels.containsKey(label))
            .limit(1)
            .toList(),
        taints,
        all.stream().filter(keys::isGate).toList(),
        remarks,
        first.position());
  }

  /** Names the nodes that are not like the pool in some respect. */
  private static void remark(
      String what,
      boolean usual,
      List<ClusterNode> nodes,
      Predicate<ClusterNode> has,
      List<String> remarks) {
    List<String> odd =
        nodes.stream().filter(node -> has.test(node) != usual).map(ClusterNode::name).toList();
    if (!odd.isEmpty()) {
      remarks.add(
          what
              + " is "
              + (usual ? "missing from " : "on ")
              + odd.size()
              + " of "
              + Words.count(nodes.size(), "node")
              + ": "
              + Words.some(odd, 3));
    }
  }
}
