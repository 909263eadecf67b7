package berth.init;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** Inputs for init, and what it made of them. */
final class Cluster {
  static final String GKE = "cloud.google.com/gke-nodepool";
  static final String GATE = "nidhogg.uswitch.com/jhub.continuous-image-puller";

  private Cluster() {}

  /** Labels are the inside of a flow map; taints are as {@code kubectl taint} takes them. */
  static JsonNode node(String name, String labels, String... taints) {
    List<Map<String, String>> all =
        List.of(taints).stream()
            .map(taint -> taint.split("[=:]", -1))
            .map(
                parts ->
                    parts.length == 2
                        ? Map.of("key", parts[0], "effect", parts[1])
                        : Map.of("key", parts[0], "value", parts[1], "effect", parts[2]))
            .toList();
    return Yaml.parse(
        "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %s, %s}}, spec: {taints: %s}}"
            .formatted(name, name, labels, Yaml.tree(all)));
  }

  static String list(JsonNode... nodes) {
    return Yaml.tree(Map.of("apiVersion", "v1", "kind", "List", "items", nodes)).toString();
  }

  static String deployment(String name, String metadata, String pod) {
    return """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: %s, %s}
    spec:
      template:
        spec: {containers: [{name: main, image: main}], %s}
    """
        .formatted(name, metadata, pod);
  }

  static String release(String chart, String namespace, String values) {
    return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: %s, namespace: %s}
    spec:
      chart: {spec: {chart: %s}}
      values:
    %s\
    """
        .formatted(chart, namespace, chart, values.indent(4));
  }

  static JsonNode spec(Workspace project, String region) {
    return Yaml.parse(project.read("policies/" + region + ".yaml")).get("spec");
  }

  static List<String> names(JsonNode map) {
    return map.properties().stream().map(Map.Entry::getKey).toList();
  }
}
