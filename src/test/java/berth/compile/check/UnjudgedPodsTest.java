package berth.compile.check;

import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.project;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnjudgedPodsTest {
  @TempDir private Path root;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resource claims | resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          scheduling gates | schedulingGates: [{name: example.org/quota}]
          required affinity to other pods | affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}}]}}
          """)
  void theSummaryNamesWhatOnlyTheClusterCanTell(String sort, String field) {
    String web = pods("Deployment", "web", field + ", " + PLAIN);

    assertThat(project(root, "core: {allocatable: {cpu: 1}}", web).compile().succeeds().out())
        .contains("Not judged: workloads with " + sort + " (1");
  }
}
