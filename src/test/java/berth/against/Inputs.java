package berth.against;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** What Terraform and kubectl print, from flow-style YAML. */
final class Inputs {
  static final String GKE = "cloud.google.com/gke-nodepool";
  static final String TYPE = "node.kubernetes.io/instance-type";

  private Inputs() {}

  /** A resource, with what a plan says of it. */
  record Resource(
      String type, String name, String values, String unknown, String before, String action) {
    Resource unknown(String marks) {
      return new Resource(type, name, values, marks, before, action);
    }

    Resource from(String earlier) {
      return new Resource(type, name, values, unknown, "{" + earlier + "}", "update");
    }

    Resource ending(String how) {
      return new Resource(type, name, values, unknown, "{" + values + "}", how);
    }

    private boolean stays() {
      return !action.equals("delete") && !action.equals("forget");
    }

    private String head() {
      return "address: module.a.module.b.%s.%s, mode: managed, type: %s"
          .formatted(type, name, type);
    }
  }

  static Resource resource(String type, String name, String values) {
    return new Resource(type, name, values, "", "null", "create");
  }

  /** A zonal pool of the cluster {@code prod}. */
  static Resource gke(String name, String config, String more) {
    return resource(
        "google_container_node_pool",
        name,
        "name: %s, cluster: prod, location: europe-west1-b, node_config: [{%s}], %s"
            .formatted(name, config, more));
  }

  static String state(Resource... resources) {
    return json("{format_version: '1.0', values: %s}".formatted(values(resources)));
  }

  static String plan(Resource... resources) {
    List<String> changes =
        Stream.of(resources)
            .map(
                one ->
                    "{%s, change: {actions: [%s], before: %s, after: %s, after_unknown: {%s}}}"
                        .formatted(
                            one.head(),
                            one.action(),
                            one.before(),
                            one.stays() ? "{" + one.values() + "}" : "null",
                            one.unknown()))
            .toList();
    return json(
        "{format_version: '1.2', planned_values: %s, resource_changes: %s}"
            .formatted(values(resources), changes));
  }

  private static String values(Resource... resources) {
    List<String> all =
        Stream.of(resources)
            .filter(Resource::stays)
            .map(one -> "{%s, values: {%s}}".formatted(one.head(), one.values()))
            .toList();
    return "{root_module: {child_modules: [{address: module.a, child_modules: [{address: module.a.module.b, resources: %s}]}]}}"
        .formatted(all);
  }

  static String node(String name, String labels, String taints, String status) {
    return "{kind: Node, metadata: {name: %s, creationTimestamp: '2026-01-01T10:00:00Z', labels: {%s}}, spec: {taints: [%s]}, status: {%s}}"
        .formatted(name, labels, taints, status);
  }

  /** The owner is {@code Kind/name}, or empty. */
  static String pod(String namespace, String name, String owner, String node, String spec) {
    String owners =
        owner.isEmpty() ? "" : "{kind: %s, name: %s}".formatted((Object[]) owner.split("/", -1));
    return "{kind: Pod, metadata: {namespace: %s, name: %s, ownerReferences: [%s]}, spec: {nodeName: '%s', %s}, status: {phase: Running}}"
        .formatted(namespace, name, owners, node, spec);
  }

  static String list(String... items) {
    return json("{apiVersion: v1, items: %s, kind: List}".formatted(List.of(items)));
  }

  static String json(String yaml) {
    return Yaml.parse(yaml).toPrettyString();
  }

  /** The YAML that the one diagnostic of this code prints, below the first line of its remedy. */
  static String printed(JsonNode result, String code) {
    List<String> remedies =
        result
            .get("diagnostics")
            .valueStream()
            .filter(one -> one.get("code").asText().equals(code))
            .map(one -> one.get("remedy").asText())
            .toList();
    assertThat(remedies).hasSize(1);
    return remedies.get(0).substring(remedies.get(0).indexOf('\n') + 1) + "\n";
  }
}
