package berth.property;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.fabric8.zjsonpatch.JsonPatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlayPropertiesTest {
  private static final int SEEDS = Integer.getInteger("berth.rounds", 300);

  @Test
  void nothingIsLostOrderChangesNoByteAndExclusivityHoldsOrCompileRefuses(@TempDir Path root) {
    int compiled = 0;
    int exclusivityRefusals = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Scenario scenario = new Scenario(seed);
      Workspace project = scenario.write(new Workspace(root.resolve(seed + "a")), 1);
      Workspace reordered = scenario.write(new Workspace(root.resolve(seed + "b")), seed * 7919L);

      Run run = project.compile();

      assertThat(run.codes().contains("not-exclusive"))
          .as("seed %d%n%s", seed, run.err())
          .isEqualTo(scenario.oracle().breaksExclusivity());
      assertThat(reordered.compile().status()).isEqualTo(run.status());
      assertThat(reordered.files("overlays"))
          .as("seed %d", seed)
          .isEqualTo(project.files("overlays"));
      if (run.status() == 0) {
        compiled++;
        scenario.oracle().assertPlaced(patched(scenario, project));
      } else {
        exclusivityRefusals += scenario.oracle().breaksExclusivity() ? 1 : 0;
        assertThat(run.codes())
            .as(run.err())
            .containsAnyOf("not-exclusive", "rule-conflict", "base-conflict");
        assertThat(project.files("overlays")).isEmpty();
      }
    }
    assertThat(compiled).isGreaterThan(SEEDS / 3);
    assertThat(exclusivityRefusals).isGreaterThan(SEEDS / 10);
  }

  /**
   * Applies the overlay's changes with another library. The real Kustomize has its turn in an IT.
   */
  private static List<JsonNode> patched(Scenario scenario, Workspace project) {
    JsonNode steps = Yaml.parse(project.read("overlays/eu/app/kustomization.yaml")).get("patches");
    List<JsonNode> results = new ArrayList<>();
    for (JsonNode original : scenario.objects()) {
      JsonNode object = original;
      for (JsonNode step : steps) {
        JsonNode target = step.get("target");
        if (object.get("kind").equals(target.get("kind"))
            && object.at("/metadata/name").asText().matches(target.get("name").asText())
            && object
                .at("/metadata/namespace")
                .asText("default")
                .matches(target.get("namespace").asText())) {
          ArrayNode operations =
              (ArrayNode) Yaml.parse(project.read("overlays/eu/app/" + step.get("path").asText()));
          // Only Kustomize takes a null to test for absence.
          operations.removeIf(
              operation ->
                  operation.get("op").asText().equals("test") && operation.get("value").isNull());
          object = JsonPatch.apply(operations, object);
        }
      }
      results.add(object);
    }
    return results;
  }
}
