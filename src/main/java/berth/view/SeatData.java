package berth.view;

import berth.compile.check.capacity.Seats;
import berth.model.scheduling.Quantities;
import berth.yaml.Nodes;
import java.util.Map;
import java.util.OptionalLong;

/** Seats and requests for programs. docs/capacity.md describes the fields. */
public final class SeatData {
  private SeatData() {}

  public static Map<String, Object> of(Seats seats) {
    Map<String, Object> json = Nodes.map();
    seats.perNode().ifPresent(count -> json.put("perNode", count));
    seats.perPool().ifPresent(count -> json.put("perPool", count));
    if (!seats.perNode().equals(OptionalLong.of(seats.perNodeAtMost()))) {
      json.put("perNodeAtMost", seats.perNodeAtMost());
    }
    json.put("limitedBy", seats.limitedBy());
    return json;
  }

  /** Exact, and as Kubernetes reads them. */
  static Map<String, Object> quantities(Map<String, Long> requests) {
    Map<String, Object> json = Nodes.map();
    requests.forEach(
        (name, count) -> json.put(name, count + (name.equals(Quantities.CPU) ? "m" : "")));
    return json;
  }
}
