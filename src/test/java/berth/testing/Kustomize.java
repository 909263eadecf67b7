package berth.testing;

import berth.testbed.Programs;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The real Kustomize, for the tests that let it judge. */
public final class Kustomize {
  private Kustomize() {}

  /** The objects that a folder builds, as {@code Kind/name} or {@code Kind/namespace/name}. */
  public static Map<String, JsonNode> build(Path folder) {
    return byName(command(folder).output());
  }

  public static Programs command(Path folder) {
    return Programs.command("kustomize", "build", "--enable-helm", folder);
  }

  public static Map<String, JsonNode> byName(String manifests) {
    Map<String, JsonNode> objects = new LinkedHashMap<>();
    for (JsonNode object : Yaml.documents(manifests)) {
      if (object.has("kind")) {
        String namespace = object.at("/metadata/namespace").asText();
        String name =
            (namespace.isEmpty() ? "" : namespace + "/") + object.at("/metadata/name").asText();
        objects.put(object.get("kind").asText() + "/" + name, object);
      }
    }
    return objects;
  }
}
