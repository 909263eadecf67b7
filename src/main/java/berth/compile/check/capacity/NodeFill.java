package berth.compile.check.capacity;

import berth.compile.check.Judged;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How full one pod makes a node. Of a pool with several machine types, that is the one it fills
 * most.
 *
 * @param type the machine type; empty if the pool names none
 * @param shares for each requested resource of which the node's amount is known, the largest first
 * @param whole false if the pod or a DaemonSet may take more than berth sees
 */
public record NodeFill(String type, List<Share> shares, boolean whole) {
  /**
   * One resource of the node, in the scheduler's units.
   *
   * @param taken the most that DaemonSets and the pool's {@code reserved} take
   * @param allocatable the low end, if it is estimated
   */
  public record Share(
      String resource, long request, long taken, long allocatable, boolean estimated) {
    double ofFreeRoom() {
      return (double) request / Math.max(0, allocatable - taken);
    }
  }

  /** For a pool on which the workload has seats. */
  public static Optional<NodeFill> of(Capacity capacity, Judged judged, int pool) {
    Demand demand = capacity.demand(judged);
    return capacity.roomsFor(judged, pool).stream()
        .map(room -> of(room, demand))
        .filter(fill -> !fill.shares.isEmpty())
        .max(Comparator.comparingDouble(fill -> fill.shares.get(0).ofFreeRoom()));
  }

  private static NodeFill of(NodeRoom room, Demand demand) {
    List<Share> shares = new ArrayList<>();
    demand
        .requests()
        .forEach(
            (resource, request) -> {
              Span all = room.allocatable().get(resource);
              if (all != null && (all.low() > 0 || all.high() == 0)) {
                long taken = room.taken(resource).high();
                shares.add(new Share(resource, request, taken, all.low(), all.low() < all.high()));
              }
            });
    shares.sort(Comparator.comparingDouble(Share::ofFreeRoom).reversed());
    return new NodeFill(
        room.type(), shares, demand.whole() && room.whole() && room.unknown(demand).isEmpty());
  }
}
