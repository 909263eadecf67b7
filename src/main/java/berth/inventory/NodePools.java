package berth.inventory;

import berth.diagnostic.Diagnostics;
import berth.model.policy.Pool;
import berth.model.policy.Provenance.Kind;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads the NodePools of one cluster, each with its node class. */
final class NodePools {
  private static final String AUTO_MODE = "eks.amazonaws.com";

  private final List<Node> classes;
  private final Diagnostics faults;

  /** Of two node classes with one name, the first counts. */
  NodePools(List<Node> documents, Diagnostics faults) {
    this.classes = documents.stream().filter(NodePools::isNodeClass).toList();
    this.faults = faults;
  }

  static boolean isNodePool(Node document) {
    return document.get("kind").text().equals("NodePool")
        && document.get("apiVersion").text().startsWith("karpenter.sh/");
  }

  static boolean isNodeClass(Node document) {
    return document.get("kind").text().equals("EC2NodeClass")
        && document.get("apiVersion").text().startsWith("karpenter.k8s.aws/");
  }

  /** Empty for any other document. */
  Optional<Pool> read(Node document, Kind kind, Predicate<String> counts) {
    if (!isNodePool(document) || !counts.test(document.get("metadata", "name").text())) {
      return Optional.empty();
    }
    Node reference = document.get("spec", "template", "spec", "nodeClassRef");
    Node nodeClass =
        classes.stream()
            .filter(one -> reference.get("kind").textOr("EC2NodeClass").equals("EC2NodeClass"))
            .filter(one -> one.get("metadata", "name").text().equals(reference.get("name").text()))
            .findFirst()
            .orElse(new Node.Missing(reference.position()));
    return Optional.of(new NodePool(document, nodeClass, kind, new PoolFields(faults)).pool());
  }

  /** Those that EKS Auto Mode makes for a ClusterConfig. */
  List<Pool> builtInto(Node cluster, Predicate<String> counts) {
    Node autoMode = cluster.get("autoModeConfig");
    List<Pool> pools = new ArrayList<>();
    List<String> builtIn = List.of("general-purpose", "system");
    for (String name : autoMode.get("enabled").isTrue() ? builtIn : List.<String>of()) {
      if (autoMode.get("nodePools").isNull() || autoMode.get("nodePools").texts().contains(name)) {
        read(
                Nodes.of(builtIn(name), cluster.positionOf("autoModeConfig")),
                Kind.BUILT_IN_NODE_POOL,
                counts)
            .ifPresent(pools::add);
      }
    }
    return pools;
  }

  private static Map<String, Object> builtIn(String name) {
    boolean system = name.equals("system");
    Map<String, Object> spec =
        Nodes.map(
            "nodeClassRef",
            Nodes.map("group", AUTO_MODE, "kind", "NodeClass", "name", "default"),
            "taints",
            system
                ? List.of(Nodes.map("key", "CriticalAddonsOnly", "effect", Taint.NO_SCHEDULE))
                : List.of(),
            "requirements",
            List.of(
                requirement(NodePool.CAPACITY_TYPE, Requirement.IN, List.of("on-demand")),
                requirement(
                    AUTO_MODE + "/instance-category", Requirement.IN, List.of("c", "m", "r")),
                requirement(AUTO_MODE + "/instance-generation", Requirement.GT, List.of("4")),
                requirement(
                    Nodeset.ARCH,
                    Requirement.IN,
                    system ? List.of("amd64", "arm64") : List.of("amd64"))));
    return Nodes.map(
        "apiVersion",
        "karpenter.sh/v1",
        "kind",
        "NodePool",
        "metadata",
        Nodes.map("name", name),
        "spec",
        Nodes.map("template", Nodes.map("spec", spec)));
  }

  private static Map<String, Object> requirement(String key, String operator, List<String> values) {
    return Nodes.map("key", key, "operator", operator, "values", values);
  }
}
