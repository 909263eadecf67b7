package berth.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Kustomize;
import berth.testing.Samples;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pasted as printed, a remedy clears its diagnostic, and Kustomize builds the right result. */
class RemediesIT {
  @ParameterizedTest
  @MethodSource("berth.remedy.Remedy#all")
  void worksAsPrinted(Remedy remedy, @TempDir Path root) {
    Workspace project = remedy.write(Samples.withExampleBases(root), "");
    List<String> pasted = new ArrayList<>();
    for (JsonNode fault : project.run("compile", "--format", "json").json().get("diagnostics")) {
      if (fault.get("code").equals(remedy.fields().get("code"))) {
        pasted.add(
            remedy.textIn(
                String.join("\n", fault.get("notes").findValuesAsText("message"))
                    + "\n"
                    + fault.get("remedy").asText()));
      }
    }
    assertThat(pasted).isNotEmpty();

    Workspace.Run run =
        remedy.write(project, String.join("\n", pasted.stream().distinct().toList())).compile();

    assertThat(run.succeeds().codes()).as(run.err()).isEmpty();
    assertThat(remedy.fields().get("built")).isNotEmpty();
    for (Map.Entry<String, JsonNode> app : remedy.fields().get("built").properties()) {
      Map<String, JsonNode> built = Kustomize.build(root.resolve("overlays/eu/" + app.getKey()));
      for (Map.Entry<String, JsonNode> object : app.getValue().properties()) {
        assertThat(built).containsKey(object.getKey());
        for (Map.Entry<String, JsonNode> value : object.getValue().properties()) {
          JsonNode actual = built.get(object.getKey()).at(value.getKey());
          assertThat(actual.isMissingNode() ? NullNode.getInstance() : actual)
              .as(object.getKey() + value.getKey())
              .isEqualTo(value.getValue());
        }
      }
    }
  }
}
