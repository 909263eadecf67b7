package berth.cluster;

import berth.testbed.ControlPlane;
import java.util.List;
import java.util.Map;

/** Nodes with a given room. */
final class SizedNodes {
  private SizedNodes() {}

  /** The node has the label {@code pool}, with its own name. */
  static void add(ControlPlane cluster, String name, Map<String, String> room, List<?> taints) {
    cluster
        .api()
        .post(
            "/api/v1/nodes",
            Map.of(
                "metadata",
                    Map.of(
                        "name",
                        name,
                        "labels",
                        Map.of("pool", name, "kubernetes.io/hostname", name)),
                "spec", Map.of("taints", taints),
                "status", Map.of("capacity", room, "allocatable", room)));
  }
}
