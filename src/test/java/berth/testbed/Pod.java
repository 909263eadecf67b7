package berth.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What the scheduler has made of a pod.
 *
 * @param node empty until it is bound
 * @param refusal empty unless the scheduler has tried and found no node
 */
public record Pod(String name, Map<String, String> labels, String node, String refusal) {
  static Pod of(JsonNode json) {
    return new Pod(
        json.at("/metadata/name").asText(),
        json.at("/metadata/labels")
            .propertyStream()
            .collect(Collectors.toMap(Map.Entry::getKey, label -> label.getValue().asText())),
        json.at("/spec/nodeName").asText(),
        json.at("/status/conditions")
            .valueStream()
            .filter(condition -> condition.path("reason").asText().equals("Unschedulable"))
            .map(condition -> condition.path("message").asText())
            .collect(Collectors.joining()));
  }

  public boolean isBound() {
    return !node.isEmpty();
  }

  public boolean isDecided() {
    return isBound() || !refusal.isEmpty();
  }
}
