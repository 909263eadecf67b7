package berth.compile.check;

import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.withPrintedRules;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks of node agents, on what the real Helm renders. */
class RenderedAgentsIT {
  @TempDir private Path root;

  @Test
  void thePrintedRuleTakesInThePodsThatShareTheChartsValue() {
    String shared = "tolerations: {{ toJson .Values.tolerations }}, ";
    Workspace project =
        new Workspace(root)
            .write("chart/Chart.yaml", "{apiVersion: v2, name: disks, version: 1.0.0}")
            .write("chart/values.yaml", "tolerations: []")
            .write("chart/templates/linux.yaml", pods("DaemonSet", "node", shared + PLAIN))
            .write(
                "chart/templates/windows.yaml",
                pods(
                    "DaemonSet",
                    "node-windows",
                    "nodeSelector: {kubernetes.io/os: windows}, " + shared + PLAIN))
            .base("web", pods("Deployment", "web", "tolerations: [{operator: Exists}], " + PLAIN))
            .region(
                "eu",
                """
                apps: {disks: {chart: chart}, web: {base: bases/web}}
                pools: {core: {}, data: {taints: [{key: data, effect: NoSchedule}]}}
                """);

    Workspace.Run run = project.compile().succeeds();

    assertThat(run.codes()).containsExactly("agent-misses-pool");
    assertThat(withPrintedRules(project, run).compile().succeeds().err()).isEmpty();
  }
}
