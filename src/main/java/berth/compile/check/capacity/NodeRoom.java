package berth.compile.check.capacity;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What one sort of node has left for a pod.
 *
 * @param type its machine type; empty if the pool names none
 * @param allocatable by resource, where that is known
 * @param taken by the pool's {@code reserved} and by DaemonSets
 * @param whole false if some DaemonSet may take more than berth sees
 */
record NodeRoom(
    String type, Map<String, Span> allocatable, Map<String, Span> taken, boolean whole) {
  Span taken(String resource) {
    return taken.getOrDefault(resource, Span.ZERO);
  }

  Optional<Span> left(String resource) {
    return Optional.ofNullable(allocatable.get(resource)).map(all -> all.minus(taken(resource)));
  }

  /** How many such pods fit, by each resource of which the node's amount is known. */
  SortedMap<String, Span> copies(Demand demand) {
    SortedMap<String, Span> copies = new TreeMap<>();
    for (Map.Entry<String, Long> request : demand.requests().entrySet()) {
      long each = request.getValue();
      left(request.getKey())
          .ifPresent(
              left ->
                  copies.put(request.getKey(), new Span(left.low() / each, left.high() / each)));
    }
    return copies;
  }

  /** The requested resources of which the node's amount is unknown. */
  List<String> unknown(Demand demand) {
    List<String> unknown = new ArrayList<>(demand.requests().keySet());
    unknown.removeAll(allocatable.keySet());
    return unknown;
  }

  boolean isTooSmall(Demand demand) {
    for (Span copies : copies(demand).values()) {
      if (copies.high() == 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the request is above the low end of what is left. */
  boolean mayBeTooSmall(Demand demand) {
    for (Span copies : copies(demand).values()) {
      if (copies.low() == 0) {
        return true;
      }
    }
    return false;
  }

  /** Ranks rooms for a pod: the more of its scarcest resource a room has, the higher. */
  double share(Demand demand) {
    double low = 1;
    double high = 1;
    for (Map.Entry<String, Long> request : demand.requests().entrySet()) {
      Optional<Span> left = left(request.getKey());
      if (left.isPresent()) {
        low = Math.min(low, (double) left.get().low() / request.getValue());
        high = Math.min(high, (double) left.get().high() / request.getValue());
      }
    }
    // A room whose size is known comes before one in which the pod fits for want of figures.
    return low < 1
        ? (high < 1 ? high : 1 + low)
        : allocatable.keySet().containsAll(demand.requests().keySet()) ? 3 : 2;
  }
}
