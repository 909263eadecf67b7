package berth.compile.platform.onyxia;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.MountedFiles;
import berth.compile.platform.Where;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A deployed API's schemas, looked up as it does and judged by a JSON Schema validator. */
record Instance(Map<String, JsonNode> objects) {
  static final String API = "demo-onyxia-api";

  /** The chart's values for an operator's own nodeSelector.json. */
  static String withOwnSelector(String json) {
    return "api: {schemas: {enabled: true, files: [{relativePath: nodeSelector.json, content: '%s'}]}}"
        .formatted(json);
  }

  /** The instance's files by name, and the roles' as {@code role/name}. */
  Map<String, String> files() {
    JsonNode env = pod().at("/spec/containers/0/env");
    Map<String, String> files = new TreeMap<>();
    for (String folder :
        List.of(
            env.at("/0/value").asText("/external-schemas/"),
            env.at("/1/value").asText("/role-schemas/"))) {
      files.putAll(MountedFiles.under(folder, API, objects));
    }
    return files;
  }

  JsonNode pod() {
    return objects.get("Deployment/" + API).at("/spec/template");
  }

  JsonNode schema(String file) {
    return Yaml.json(files().getOrDefault(file, files().get(file.replaceFirst(".*/", ""))));
  }

  boolean accepts(String file, Object yaml) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(schema(file))
        .validate(Yaml.parse(yaml.toString()))
        .isEmpty();
  }

  /** What the launch form starts with, which the API has to accept. */
  JsonNode untouched(String file) {
    JsonNode schema = schema(file);
    JsonNode value = LaunchForm.open(schema);
    assertThat(accepts(file, value)).as("%s accepts %s", schema, value).isTrue();
    return value;
  }

  /** Where a service runs whose user, with a role such as {@code vip/}, changes nothing. */
  Where launch(String role, String selectorFile) {
    return Where.ofPod(
        Yaml.tree(
            Map.of(
                "tolerations", untouched(role + "tolerations.json"),
                "nodeSelector", untouched(role + selectorFile))));
  }
}
