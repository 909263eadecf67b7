package berth.compile.platform.jupyterhub;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.compile.platform.MountedFiles;
import berth.compile.platform.Where;
import berth.testbed.Programs;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs a deployed hub's configuration under the real Python. Among a spawn's options, {@code
 * groups} are the user's.
 *
 * @param kubeSpawner the release that the stand-in behaves as
 */
public record Hub(Map<String, JsonNode> objects, String kubeSpawner) {
  private static final Path STAND_IN =
      Path.of("src/test/resources/berth/compile/platform/jupyterhub");

  public Hub(Map<String, JsonNode> objects) {
    this(objects, "7.1");
  }

  /** The spec of each pod that one user gets from spawns with these options, in YAML. */
  List<JsonNode> spawnInTurn(String... options) {
    return run(List.of(Stream.of(options).map(Yaml::parse).toList())).get(0).valueStream().toList();
  }

  /** Where the pod goes that each of several users gets with their options, by the same keys. */
  public Map<String, Where> spawnEach(Map<String, String> options) {
    List<String> keys = List.copyOf(options.keySet());
    JsonNode pods = run(keys.stream().map(key -> List.of(Yaml.parse(options.get(key)))).toList());
    Map<String, Where> spawned = new TreeMap<>();
    keys.forEach(key -> spawned.put(key, Where.ofPod(pods.get(keys.indexOf(key)).get(0))));
    return spawned;
  }

  JsonNode values() {
    String encoded = objects.get("Secret/hub").at("/data/values.yaml").asText();
    return Yaml.parse(new String(Base64.getMimeDecoder().decode(encoded), UTF_8));
  }

  private JsonNode run(List<List<JsonNode>> users) {
    Map<String, Object> job =
        Map.of(
            "values", values(),
            "files",
                MountedFiles.under(
                    "/usr/local/etc/jupyterhub/jupyterhub_config.d/", "hub", objects),
            "users", users);
    return Yaml.json(
        Programs.command("python", "-B", "-X", "utf8", STAND_IN.resolve("hub.py"))
            .env("KUBESPAWNER_VERSION", kubeSpawner)
            .stdin(Yaml.tree(job).toString())
            .output());
  }
}
