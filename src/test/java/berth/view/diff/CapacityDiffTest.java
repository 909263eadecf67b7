package berth.view.diff;

import static berth.testing.CapacitySamples.CILIUM_TAINT;
import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.project;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapacityDiffTest {
  private static final String REGION = "policies/test.yaml";

  private Workspace project;

  @BeforeEach
  void commit(@TempDir Path root) throws GitAPIException {
    project =
        project(
            root,
            "core: {labels: {pool: core}}, big: {labels: {pool: big}, allocatable: {memory: 16Gi},"
                + " maxNodes: 5}",
            pods("Deployment", "web", asking("requests: {memory: 4Gi}")),
            pods("DaemonSet", "logs", asking("requests: {memory: 0}")));
    History.commit(root);
  }

  @Test
  void anAgentThatGrowsTakesASeat() {
    project.edit("bases/app/manifests.yaml", "memory: 0", "memory: 1Mi");

    assertThat(History.diff(project).out())
        .contains(
            "test: app: seats change\n"
                + "  Deployment/web on big: 4 a node, 20 in the pool -> 3 a node, 15 in the pool,"
                + " limited by memory");
    JsonNode change = History.changes(project, "seats").get(0).at("/seats/0");
    assertThat(change.findValuesAsText("perPool")).containsExactly("20", "15");
  }

  @Test
  void aSizeThatKeepsTheSeatsChangesOnlyThePool() {
    project.edit(REGION, "16Gi", "17Gi");

    assertThat(History.diff(project).out())
        .contains("+ allocatable memory=17Gi")
        .doesNotContain("seats");
  }

  @Test
  void anAgentThatLosesAPoolIsAnAlert() {
    project.edit(REGION, "maxNodes: 5", "taints: [{key: own, effect: NoExecute}]");

    assertThat(History.diff(project).out())
        .contains("! test: the node agent DaemonSet/logs in app loses pool big");
    assertThat(History.changes(project, "agent-leaves")).hasSize(1);
  }

  @Test
  void aPoolThatGoesIsNoLossToItsAgents() {
    project.edit(REGION, "core: {labels: {pool: core}}, ", "");

    assertThat(History.changes(project, "agent-leaves")).isEmpty();
  }

  @Test
  void aNewStartupTaintIsAnAlert() {
    project.edit(REGION, "maxNodes: 5", "startupTaints: [" + CILIUM_TAINT + "]");

    assertThat(History.changes(project, "startup-taints")).hasSize(1);
  }
}
