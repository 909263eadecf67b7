package berth.model.policy;

import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import java.util.List;

/**
 * Where a region's pools come from, besides {@code spec.pools}.
 *
 * @param named the items of {@code poolsFrom}
 * @param documents what those files hold, once they are read
 * @param files those that were read and the links to them, by path from the project root
 * @param ignored the names of the imported pools that do not count
 * @param settled whether the region's pools are complete, so that nothing more is imported
 */
public record PoolSources(
    List<Node> named,
    List<Node> documents,
    List<String> files,
    List<Glob> ignored,
    boolean settled) {
  static Fields addTo(Fields spec) {
    return spec.optional(
            "poolsFrom",
            new Shape.ListOf(CommonShapes.LINE, true),
            "eksctl or Karpenter files that define pools. `{region}` stands for the region's name.")
        .optional(
            "ignorePools",
            new Shape.ListOf(CommonShapes.LINE, true),
            "Names of node groups and NodePools that do not count, with `*` and `?`.");
  }

  static PoolSources read(Node poolsFrom, Node ignorePools) {
    return new PoolSources(
        poolsFrom.items(), List.of(), List.of(), Glob.readAll(ignorePools), false);
  }

  public PoolSources holding(List<Node> read, List<String> paths) {
    return new PoolSources(named, read, paths, ignored, settled);
  }

  PoolSources asSettled() {
    return new PoolSources(named, documents, files, ignored, true);
  }
}
