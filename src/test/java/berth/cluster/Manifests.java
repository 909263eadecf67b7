package berth.cluster;

import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads and writes test documents without any of berth's own code. */
final class Manifests {
  private Manifests() {}

  static ObjectNode tree(Map<String, ?> fields) {
    return (ObjectNode) Yaml.tree(fields);
  }

  static JsonNode read(Path file) {
    try {
      return Yaml.parse(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String stream(List<? extends JsonNode> documents) {
    return documents.stream()
        .map(document -> "---\n" + document + "\n")
        .collect(Collectors.joining());
  }

  static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  /**
   * A Deployment or DaemonSet whose pods have the label {@code app: NAME}.
   *
   * @param podFields may hold {@code nodeAffinity} at the top, as a rule does
   */
  static ObjectNode workload(String kind, String name, ObjectNode podFields) {
    ObjectNode pod = tree(Map.of("containers", List.of(Map.of("name", "main", "image", "main"))));
    pod.setAll(podFields);
    if (pod.has("nodeAffinity")) {
      pod.putObject("affinity").set("nodeAffinity", pod.remove("nodeAffinity"));
    }
    Map<String, String> labels = Map.of("app", name);
    return tree(
        Map.of(
            "apiVersion",
            "apps/v1",
            "kind",
            kind,
            "metadata",
            Map.of("name", name),
            "spec",
            Map.of(
                "selector", Map.of("matchLabels", labels),
                "template", Map.of("metadata", Map.of("labels", labels), "spec", pod))));
  }

  /** Writes the region {@code test}, whose one app, {@code app}, has the base of that name. */
  static Workspace region(Workspace project, Map<String, ?> fields) {
    ObjectNode spec = tree(Map.of("apps", Map.of("app", Map.of("base", "bases/app"))));
    spec.setAll(tree(fields));
    return project.region("test", spec.toString());
  }

  /** Compiles that region, and builds its overlay with the real kustomize. */
  static List<JsonNode> compile(Workspace project) {
    project.compile().succeeds();
    return List.copyOf(Kustomize.build(project.root().resolve("overlays/test/app")).values());
  }
}
