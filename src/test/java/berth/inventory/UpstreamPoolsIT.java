package berth.inventory;

import static berth.inventory.PoolSamples.project;
import static berth.inventory.PoolSamples.web;
import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples of eksctl and Karpenter, and a real fleet's files. */
class UpstreamPoolsIT {
  private static final Path UPSTREAM = Workspace.corpusFolder().resolveSibling("upstream");

  static List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(UPSTREAM)) {
      return files
          .filter(
              file ->
                  file.startsWith(UPSTREAM.resolve("pools"))
                      ? file.toString().endsWith(".yaml")
                      : file.endsWith("eksctl.yaml"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void everyGroupAndNodePoolBecomesAPoolThatTakesAPod(Path file, @TempDir Path root)
      throws IOException {
    String text = Files.readString(file);
    List<String> names = new ArrayList<>();
    for (JsonNode document : Yaml.documents(text)) {
      if (document.path("kind").asText().equals("NodePool")) {
        names.add(document.at("/metadata/name").asText());
      }
      document.path("nodeGroups").forEach(group -> names.add(group.get("name").asText()));
      document.path("managedNodeGroups").forEach(group -> names.add(group.get("name").asText()));
      document.at("/autoModeConfig/nodePools").forEach(name -> names.add(name.asText()));
    }
    Workspace project =
        project(
            root,
            text,
            "",
            pods("DaemonSet", "all", PLAIN + ", tolerations: [{operator: Exists}]"),
            web(""));

    JsonNode region = project.run("explain", "--format", "json").json().at("/regions/0");

    assertThat(region.get("pools"))
        .map(pool -> pool.get("name").asText())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(names);
    assertThat(project.explain("test", "app", "DaemonSet/all").toString())
        .contains("admits")
        .doesNotContain("refuses");
  }
}
