package berth.compile.platform;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A pod's placement, whatever the order of its lists, to compare the plan with what comes out. */
public record Where(
    List<JsonNode> tolerations,
    Map<String, String> selector,
    List<JsonNode> required,
    List<JsonNode> preferred) {

  public static Where ofPod(JsonNode spec) {
    JsonNode affinity = spec.at("/affinity/nodeAffinity");
    return of(
        spec,
        affinity.at("/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms"),
        affinity.path("preferredDuringSchedulingIgnoredDuringExecution"));
  }

  public static Where ofObject(JsonNode object) {
    return ofPod(object.at("/spec/template/spec"));
  }

  /** What {@code explain} says of each workload of region eu, by its label. */
  public static Map<String, Where> planned(Workspace project) {
    Map<String, Where> all = new TreeMap<>();
    JsonNode plan = project.run("explain", "eu", "--format", "json").succeeds().json();
    for (JsonNode one : plan.findParents("requiredTerms")) {
      all.put(
          one.get("workload").asText(),
          of(one, one.get("requiredTerms"), one.get("preferredTerms")));
    }
    return all;
  }

  private static Where of(JsonNode holder, JsonNode required, JsonNode preferred) {
    Map<String, String> selector = new TreeMap<>();
    holder.path("nodeSelector").forEachEntry((key, value) -> selector.put(key, value.textValue()));
    return new Where(
        sorted(holder.path("tolerations")), selector, sorted(required), sorted(preferred));
  }

  private static List<JsonNode> sorted(JsonNode list) {
    return list.valueStream().sorted(Comparator.comparingInt(JsonNode::hashCode)).toList();
  }

  public List<String> tolerated() {
    return tolerations.stream().map(one -> one.path("key").asText()).toList();
  }
}
