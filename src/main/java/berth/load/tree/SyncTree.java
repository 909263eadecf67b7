package berth.load.tree;

import berth.load.LoadedRegion;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * All that a region's entry leads to.
 *
 * @param nodes each after the one that deploys it; the first is the root
 * @param entry the entry's folder among the root's; empty if it is a chart
 * @param inRepository for a path from the project root, the one from the top of its repository
 */
public record SyncTree(
    LoadedRegion loaded,
    List<SyncNode> nodes,
    Optional<SyncedFolder> entry,
    UnaryOperator<String> inRepository) {

  /** The nodes by their distance from the root. */
  public List<List<SyncNode>> levels() {
    return List.copyOf(
        nodes.stream()
            .collect(
                Collectors.groupingBy(
                    node -> node.ancestors().count(), TreeMap::new, Collectors.toList()))
            .values());
  }
}
