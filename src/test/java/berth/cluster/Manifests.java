package berth.cluster;

import berth.testbed.Programs;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads and writes test documents without any of berth's own code. */
final class Manifests {
  private static final ObjectMapper YAML = new YAMLMapper();

  private Manifests() {}

  static ObjectNode tree(Map<String, ?> fields) {
    return YAML.valueToTree(fields);
  }

  static List<JsonNode> parse(String yaml) {
    try {
      return YAML.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode read(Path file) {
    try {
      return YAML.readTree(file.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String stream(List<? extends JsonNode> documents) {
    return documents.stream()
        .map(document -> "---\n" + document + "\n")
        .collect(Collectors.joining());
  }

  /** What the real kustomize makes of a folder. */
  static String build(Path folder) {
    return Programs.command("kustomize", "build", folder).output();
  }

  static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  /** A Deployment or DaemonSet whose pods have the label {@code app: NAME}. */
  static ObjectNode workload(String kind, String name, ObjectNode podFields) {
    ObjectNode pod = tree(Map.of("containers", List.of(Map.of("name", "main", "image", "main"))));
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
                "template",
                    Map.of(
                        "metadata",
                        Map.of("labels", labels),
                        "spec",
                        pod.<JsonNode>setAll(podFields)))));
  }

  /** The region {@code test}, whose one app, {@code app}, has its base in {@code base}. */
  static String region(Map<String, ?> fields) {
    ObjectNode spec = tree(Map.of("apps", Map.of("app", Map.of("base", "base"))));
    return tree(Map.of(
            "apiVersion",
            "berth/v1",
            "kind",
            "Region",
            "metadata",
            Map.of("name", "test"),
            "spec",
            spec.<JsonNode>setAll(tree(fields))))
        .toPrettyString();
  }
}
