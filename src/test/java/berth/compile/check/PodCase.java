package berth.compile.check;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A document of {@code pod-cases.yaml}: a region with a fault, and its cure.
 *
 * <ul>
 *   <li>{@code pools} and {@code rules}: the region's.
 *   <li>{@code workloads}: by name, each with {@code pod}, and perhaps {@code kind}, {@code spec}
 *       and {@code labels}.
 *   <li>{@code objects}: other manifests, by name. {@code namespace} has their namespace's
 *       annotations.
 *   <li>{@code codes} and {@code says}: berth's diagnostics, and text that they hold.
 *   <li>{@code cluster}: what Kubernetes itself says, after a rollout if {@code rollout} is set.
 *   <li>{@code cure}: a merge patch of the case, after which there is no finding.
 * </ul>
 *
 * <p>{@code CASE} stands for the namespace, so that names in one cluster differ from case to case.
 */
public record PodCase(String namespace, JsonNode fields) {
  public static List<PodCase> all() throws IOException {
    List<PodCase> all = new ArrayList<>();
    for (JsonNode fields :
        Yaml.documents(
            Files.readString(Path.of("src/test/resources/berth/compile/check/pod-cases.yaml")))) {
      all.add(new PodCase("case" + all.size(), fields));
    }
    return all;
  }

  public PodCase cured() {
    assertThat(fields.path("cure")).as("the cure of %s", this).isNotEmpty();
    return new PodCase(namespace + "-cured", merge(fields, fields.get("cure")));
  }

  private static JsonNode merge(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode merged =
        target.isObject() ? target.deepCopy() : JsonNodeFactory.instance.objectNode();
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            merged.remove(key);
          } else {
            merged.set(key, merge(merged.path(key), value));
          }
        });
    return merged;
  }

  public JsonNode get(String field) {
    return fields.has(field)
        ? Yaml.json(fields.get(field).toString().replace("CASE", namespace))
        : MissingNode.getInstance();
  }

  /** The namespace first, and the workloads last. */
  public List<ObjectNode> manifests() {
    ObjectNode home =
        (ObjectNode)
            Yaml.parse(
                "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(namespace));
    get("namespace")
        .forEachEntry(
            (key, value) ->
                home.withObject("/metadata/annotations")
                    .put(
                        "scheduler.alpha.kubernetes.io/" + key,
                        value.isTextual() ? value.asText() : value.toString()));
    List<ObjectNode> all = new ArrayList<>(List.of(home));
    get("objects")
        .forEachEntry(
            (name, object) -> {
              object.withObject("/metadata").put("name", name);
              all.add((ObjectNode) object);
            });
    get("workloads").forEachEntry((name, workload) -> all.add(workload(name, workload)));
    return all;
  }

  private static ObjectNode workload(String name, JsonNode given) {
    String kind = given.path("kind").asText("Deployment");
    JsonNode pod =
        merge(
            Yaml.parse(
                "{containers: [{name: main, image: main}], terminationGracePeriodSeconds: 0}"),
            given.has("pod") ? given.get("pod") : Yaml.parse("{}"));
    Object labels = given.has("labels") ? given.get("labels") : Map.of("app", name);
    JsonNode spec =
        kind.equals("Pod")
            ? pod
            : Yaml.tree(
                Map.of(
                    "selector",
                    Map.of("matchLabels", labels),
                    "template",
                    Map.of("metadata", Map.of("labels", labels), "spec", pod)));
    return (ObjectNode)
        Yaml.tree(
            Map.of(
                "apiVersion",
                kind.equals("Pod") ? "v1" : "apps/v1",
                "kind",
                kind,
                "metadata",
                Map.of("name", name),
                "spec",
                given.has("spec") ? merge(spec, given.get("spec")) : spec));
  }

  public Workspace write(Path root) {
    ObjectNode region =
        (ObjectNode)
            Yaml.parse("{apps: {app: {base: bases/app, namespace: %s}}}".formatted(namespace));
    Stream.of("pools", "rules").filter(fields::has).forEach(field -> region.set(field, get(field)));
    return new Workspace(root)
        .base("app", manifests().stream().map(JsonNode::toString).toArray(String[]::new))
        .region("eu", region.toString());
  }

  @Override
  public String toString() {
    return fields.get("name").asText();
  }
}
