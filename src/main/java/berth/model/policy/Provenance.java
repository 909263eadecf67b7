package berth.model.policy;

import berth.diagnostic.Position;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a pool comes from.
 *
 * @param definition its entry under {@code spec.pools}, its node group or its NodePool
 * @param lines where an imported pool says things: by label key, by {@link #lineOf(Taint)}, and
 *     under {@code minNodes} and {@code maxNodes}
 * @param gaps what its file leaves to something that berth cannot see, each as a plural such as
 *     "node groups with a launch template"
 * @param template the node that its autoscaler expects, where that can differ from a real one
 * @param fargate the selectors of the cluster's Fargate profiles, whose pods get none of its nodes
 */
public record Provenance(
    Kind kind,
    Node definition,
    Map<String, Position> lines,
    List<String> gaps,
    Optional<NodeTemplate> template,
    List<Node> fargate) {
  /** What defines a pool. */
  public enum Kind {
    DECLARED,
    NODE_GROUP,
    MANAGED_NODE_GROUP,
    NODE_POOL,
    DEPLOYED_NODE_POOL,
    /** A NodePool that comes with EKS Auto Mode, and cannot be changed. */
    BUILT_IN_NODE_POOL;

    public boolean isNodeGroup() {
      return this == NODE_GROUP || this == MANAGED_NODE_GROUP;
    }

    public boolean isKarpenter() {
      return this != DECLARED && !isNodeGroup();
    }
  }

  public static Provenance declared(Node definition) {
    return new Provenance(
        Kind.DECLARED, definition, Map.of(), List.of(), Optional.empty(), List.of());
  }

  public boolean isImported() {
    return kind != Kind.DECLARED;
  }

  /** A node has one taint for each key and effect. */
  public static String lineOf(Taint taint) {
    return taint.key() + ":" + taint.effect();
  }

  /** Whether an imported pool's own file has the taint. */
  public boolean lists(Taint taint) {
    return lines.containsKey(lineOf(taint));
  }

  public Position positionOf(String line) {
    return lines.getOrDefault(line, definition.position());
  }
}
