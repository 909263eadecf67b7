package berth.compile.platform;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;

/** The files that a Deployment's first container gets from ConfigMaps by {@code subPath}. */
public final class MountedFiles {
  private MountedFiles() {}

  /** Their texts, by path from this folder. */
  public static Map<String, String> under(
      String folder, String deployment, Map<String, JsonNode> objects) {
    JsonNode pod = objects.get("Deployment/" + deployment).at("/spec/template/spec");
    Map<String, JsonNode> volumes = new TreeMap<>();
    pod.path("volumes").forEach(volume -> volumes.put(volume.get("name").asText(), volume));
    Map<String, String> files = new TreeMap<>();
    for (JsonNode mount : pod.at("/containers/0/volumeMounts")) {
      String path = mount.get("mountPath").asText();
      if (path.startsWith(folder)) {
        String configMap = volumes.get(mount.get("name").asText()).at("/configMap/name").asText();
        JsonNode text =
            objects.get("ConfigMap/" + configMap).get("data").get(mount.get("subPath").asText());
        assertThat(files.put(path.substring(folder.length()), text.asText())).as(path).isNull();
      }
    }
    return files;
  }
}
