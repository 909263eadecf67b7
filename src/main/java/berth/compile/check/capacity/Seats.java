package berth.compile.check.capacity;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * How many pods of a workload a pool takes, if nothing but its DaemonSets runs beside them.
 *
 * @param perNode the number that surely fits a node; empty if a request or an amount is unknown
 * @param perNodeAtMost higher where the node's size is an estimate, or the pool is mixed
 * @param limitedBy a resource, or what else keeps more pods off a node
 * @param nodes the most nodes that can take them, where that is known
 */
public record Seats(OptionalLong perNode, long perNodeAtMost, String limitedBy, OptionalInt nodes) {
  public OptionalLong perPool() {
    return perNode.isPresent() && nodes.isPresent()
        ? OptionalLong.of(perNode.getAsLong() * nodes.getAsInt())
        : OptionalLong.empty();
  }

  /** "3 to 4 a node, 60 to 80 in the pool". */
  public String counts() {
    return times(1)
        + " a node"
        + (nodes.isPresent() ? ", " + times(nodes.getAsInt()) + " in the pool" : "");
  }

  private String times(long count) {
    long most = perNodeAtMost * count;
    if (perNode.isEmpty()) {
      return "at most " + most;
    }
    long least = perNode.getAsLong() * count;
    return least == most ? Long.toString(most) : least + " to " + most;
  }

  @Override
  public String toString() {
    return counts() + ", limited by " + limitedBy;
  }
}
