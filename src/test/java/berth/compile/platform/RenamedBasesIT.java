package berth.compile.platform;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that an overlay mounts are found in a base that Kustomize renames and moves. */
class RenamedBasesIT {
  @ParameterizedTest
  @CsvSource({
    "jupyterhub, hub, /usr/local/etc/jupyterhub/jupyterhub_config.d/, berth_placement.py",
    "onyxia, demo-onyxia-api, /schemas/default/, tolerations.json"
  })
  void mountsWhatItGenerates(
      String chart, String deployment, String folder, String file, @TempDir Path root) {
    String values =
        "api: {schemas: {enabled: true, files: [{relativePath: tolerations.json, content: '{}'}]}}";
    Workspace project =
        Route.RENDERED
            .install(new Workspace(root), chart, values)
            .edit(
                "bases/demo/kustomization.yaml",
                "resources",
                "namespace: n1\nnamePrefix: p-\nresources")
            .region("eu", Route.APP + "tolerations: [{key: spot, operator: Exists}]");

    assertThat(project.compile().succeeds().codes()).isEmpty();

    Map<String, JsonNode> inNamespace = new TreeMap<>();
    Route.RENDERED
        .deploy(project, chart)
        .forEach((name, object) -> inNamespace.put(name.replace("/n1/", "/"), object));
    assertThat(inNamespace.values())
        .allMatch(object -> object.at("/metadata/namespace").asText().equals("n1"));
    assertThat(MountedFiles.under(folder, "p-" + deployment, inNamespace).get(file))
        .contains("\"spot\"");
  }
}
