package berth.compile.check.capacity;

import berth.compile.check.Judged;
import berth.model.policy.Pool;
import berth.model.scheduling.HostPort;
import berth.model.scheduling.LabelSelector;
import berth.model.scheduling.Pod;
import berth.model.scheduling.RequiredAffinity;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Counts a workload's seats on one pool. */
final class SeatCount {
  private SeatCount() {}

  static Seats of(Judged judged, int index, Demand demand, List<NodeRoom> rooms, Pool pool) {
    Workload workload = judged.placed().workload();
    long least = Span.UNBOUNDED;
    long most = 0;
    String limit = "";
    boolean known = demand.whole();
    for (NodeRoom room : rooms) {
      long highest = Span.UNBOUNDED;
      for (Map.Entry<String, Span> copies : room.copies(demand).entrySet()) {
        if (copies.getValue().low() < least) {
          least = copies.getValue().low();
          limit = copies.getKey();
        }
        highest = Math.min(highest, copies.getValue().high());
      }
      most = Math.max(most, highest);
      known &= room.whole() && room.unknown(demand).isEmpty();
    }
    List<String> apartBy = keysThatKeepApart(workload);
    String single = whyOneANode(workload, apartBy);
    if (!single.isEmpty() && most > 1) {
      limit = least > 0 ? single : limit;
      least = Math.min(least, 1);
      most = 1;
    }
    boolean everyNode =
        judged.verdicts().get(index).obstacles().isEmpty()
            && apartBy.stream().allMatch("kubernetes.io/hostname"::equals);
    return new Seats(
        known || most == 0 ? OptionalLong.of(least) : OptionalLong.empty(),
        most,
        limit,
        everyNode ? pool.maxNodes() : OptionalInt.empty());
  }

  private static String whyOneANode(Workload workload, List<String> apartBy) {
    if (workload.isDaemon()) {
      return "being a DaemonSet";
    }
    if (workload.pod().filter(pod -> !HostPort.of(pod).isEmpty()).isPresent()) {
      return "a host port";
    }
    return apartBy.isEmpty() ? "" : "anti-affinity";
  }

  /** The topology keys of the required anti-affinity that its pods have to each other. */
  private static List<String> keysThatKeepApart(Workload workload) {
    List<String> keys = new ArrayList<>();
    List<Node> terms =
        workload
            .pod()
            .flatMap(Pod::spec)
            .map(spec -> spec.get("affinity", "podAntiAffinity", RequiredAffinity.FIELD).items())
            .orElse(List.of());
    for (Node term : terms) {
      List<String> namespaces = term.get("namespaces").texts();
      if (term.get("labelSelector").isPresent()
          && LabelSelector.read(term.get("labelSelector")).selects(workload.labels())
          && term.get("mismatchLabelKeys").items().isEmpty()
          && (namespaces.isEmpty() || namespaces.contains(workload.id().namespaceOrDefault()))) {
        keys.add(term.get("topologyKey").text());
      }
    }
    return keys;
  }
}
