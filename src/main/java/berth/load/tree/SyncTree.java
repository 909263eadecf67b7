package berth.load.tree;

import berth.load.LoadedRegion;
import berth.load.Release.Sight;
import berth.render.Manifest;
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
 * @param passedOver the Applications for other clusters, which are not followed
 * @param inRepository for a path from the project root, the one from the top of its repository
 */
public record SyncTree(
    LoadedRegion loaded,
    List<SyncNode> nodes,
    Optional<SyncedFolder> entry,
    List<Manifest> passedOver,
    FolderUsers users,
    UnaryOperator<String> inRepository) {

  /** Whether a sync needs a file of berth's. */
  public boolean listsGenerated() {
    return nodes.stream()
        .anyMatch(
            node ->
                !node.values().listed().isEmpty()
                    || node.folders().stream().anyMatch(folder -> !folder.generated().isEmpty()));
  }

  /** Whether berth has read all the files that are synced from the entry. */
  public boolean isWhollyRead() {
    return passedOver.isEmpty()
        && loaded.apps().stream()
            .filter(app -> app.followed().isPresent())
            .allMatch(
                app ->
                    app.followed().orElseThrow().gaps().isEmpty()
                        && app.releases().stream()
                            .noneMatch(release -> release.sight() instanceof Sight.Unseen));
  }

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
