package berth.against;

import berth.compile.resolve.RegionPool;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.found.FoundPool;
import java.util.List;
import java.util.Optional;

/**
 * A declared pool, and what the files have in its place.
 *
 * @param declared empty for a pool that only the files have
 * @param found several where one declared pool stands for several of the cloud's
 * @param file the file that shows it, or that lacks it
 * @param nodes its nodes in the node list
 */
record Counterpart(
    Optional<RegionPool> declared,
    List<FoundPool> found,
    Status status,
    String file,
    List<ClusterNode> nodes) {
  enum Status {
    /** A file defines it. */
    DEFINED,
    /** Only its nodes show it. */
    LIVE,
    /** No file shows it, and none had to. It counts as declared. */
    UNSEEN,
    /** The plan takes it away. */
    DESTROYED,
    /** The file that should have it does not. */
    ABSENT,
    /** It has no node, and must have one. */
    EMPTY
  }

  String name() {
    return declared.map(RegionPool::name).orElseGet(() -> found.get(0).name());
  }

  boolean isGone() {
    return found.isEmpty() && status != Status.UNSEEN;
  }
}
