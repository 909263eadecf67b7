package berth.inventory;

import berth.diagnostic.Diagnostics;
import berth.model.policy.Pool;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Reads the node groups of one ClusterConfig of eksctl. */
final class NodeGroups {
  private static final String VERSION = "eksctl.io/v1alpha5";

  private final Node cluster;
  private final Diagnostics faults;

  NodeGroups(Node cluster, Diagnostics faults) {
    this.cluster = cluster;
    this.faults = faults;
  }

  static boolean isClusterConfig(Node document) {
    return document.get("kind").text().equals("ClusterConfig")
        && document.get("apiVersion").text().startsWith("eksctl.io/");
  }

  List<Pool> read(Predicate<String> counts) {
    PoolFields fields = new PoolFields(faults);
    if (!cluster.get("apiVersion").text().equals(VERSION)) {
      fields.refuse(cluster.get("apiVersion"), "berth reads only " + VERSION, "Use that version.");
    }
    fields.refuseSlips(cluster, List.of("nodeGroups", "managedNodeGroups"));
    List<Pool> pools = new ArrayList<>();
    for (boolean managed : new boolean[] {false, true}) {
      for (Node group : fields.list(cluster, managed ? "managedNodeGroups" : "nodeGroups")) {
        if (group.get("name").text().isEmpty()) {
          fields.refuse(group, "this node group has no `name`", "Give it one.");
        } else if (counts.test(group.get("name").text())) {
          pools.add(new NodeGroup(cluster, group, managed, faults).pool());
        }
      }
    }
    return pools;
  }
}
