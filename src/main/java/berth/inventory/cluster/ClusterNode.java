package berth.inventory.cluster;

import berth.diagnostic.Position;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a node shows the scheduler.
 *
 * @param allocatable in the scheduler's units; empty if the list has no status
 * @param heartbeat when its kubelet last reported
 */
public record ClusterNode(
    String name,
    SortedMap<String, String> labels,
    List<Taint> taints,
    SortedMap<String, Long> allocatable,
    Optional<Instant> created,
    Optional<Instant> heartbeat,
    Position position) {

  public static ClusterNode of(Node node) {
    List<Taint> taints = new ArrayList<>();
    for (Node taint : node.get("spec", "taints").items()) {
      if (taint.isPresent()) {
        taints.add(
            new Taint(
                taint.get("key").text(), taint.get("value").text(), taint.get("effect").text()));
      }
    }
    taints.sort(Comparator.comparing(Taint::toString));
    return new ClusterNode(
        node.get("metadata", "name").text(),
        node.get("metadata", "labels").textsByKey(),
        taints,
        Quantities.counts(node.get("status", "allocatable")),
        time(node.get("metadata", "creationTimestamp")),
        node.get("status", "conditions").items().stream()
            .flatMap(condition -> time(condition.get("lastHeartbeatTime")).stream())
            .max(Comparator.naturalOrder()),
        node.position());
  }

  static Optional<Instant> time(Node stamp) {
    try {
      return stamp.isNull() ? Optional.empty() : Optional.of(Instant.parse(stamp.text()));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** Its labels, as those of a pool of one. */
  public SortedMap<String, List<String>> labelValues() {
    SortedMap<String, List<String>> values = new TreeMap<>();
    labels.forEach((key, value) -> values.put(key, List.of(value)));
    return values;
  }
}
