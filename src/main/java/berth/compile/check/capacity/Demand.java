package berth.compile.check.capacity;

import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Quantities;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What one pod takes of a node.
 *
 * @param requests in the scheduler's units, with the pod's own place among the node's {@code pods}
 * @param whole false if the pod may ask for more than berth sees
 * @param refusals why the API server would not create it
 */
record Demand(SortedMap<String, Long> requests, boolean whole, List<Diagnostic> refusals) {
  static final Demand UNKNOWN =
      new Demand(new TreeMap<>(Map.of(Quantities.PODS, 1L)), false, List.of());
}
