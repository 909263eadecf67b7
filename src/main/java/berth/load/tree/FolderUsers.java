package berth.load.tree;

import berth.load.ArgoSource;
import berth.load.Followed;
import berth.load.charts.RegionCharts;
import berth.render.Manifest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds who else would feel an edit of a folder: in this tree, for other clusters, or in any file.
 */
public final class FolderUsers {
  private final List<Manifest> inTree;
  private final TreeTools tools;
  private final RegionCharts charts;

  FolderUsers(List<Manifest> inTree, TreeTools tools, RegionCharts charts) {
    this.inTree = inTree;
    this.tools = tools;
    this.charts = charts;
  }

  /** The other sync objects that name the folder, or apply every file of one above it. */
  public List<Manifest> besides(SyncNode node, SyncedFolder folder) {
    Set<String> seen = new HashSet<>(inTree.stream().map(Manifest::toString).toList());
    return Stream.concat(
            inTree.stream(),
            tools.syncObjects().stream()
                .filter(one -> !Followed.isSet(one) && seen.add(one.toString())))
        .filter(other -> !other.equals(node.object()))
        .filter(
            other ->
                SyncSearch.foldersOf(other, charts).stream()
                    .anyMatch(
                        path ->
                            path.equals(folder.path())
                                || (folder.path().startsWith(path) && recurses(other))))
        .toList();
  }

  private static boolean recurses(Manifest object) {
    return ArgoSource.sourcesOf(object).stream()
        .anyMatch(source -> object.node().at(source).get("directory", "recurse").isTrue());
  }

  /** Whether an Application picks its files itself, and so not as a kustomization would. */
  public static boolean picksFiles(Manifest object) {
    return ArgoSource.sourcesOf(object).stream()
        .anyMatch(source -> ArgoDirectory.isAskedFor(object.node().at(source).get("directory")));
  }
}
