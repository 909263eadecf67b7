package berth.compile.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PoolRankTest {
  private static final String REGION =
      """
      apps: {web: {base: bases/web}}
      pools: {core: {labels: {pool: core}}, a: {labels: {pool: a}}, b: {labels: {pool: b}}}
      """;
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project = Samples.withExampleBases(root);
    project.write("bases/web/kustomization.yaml", "resources: [web.yaml]");
    project.write(
        "bases/web/web.yaml",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec:"
            + " {nodeSelector: {kubernetes.io/os: linux}}}}}");
  }

  private JsonNode selector() {
    assertThat(project.compile().succeeds().codes()).isEmpty();
    return project.explain("eu", "web", "web").get("nodeSelector");
  }

  @Test
  void severalPoolsOutrankASelectorAsOnePoolDoes() {
    project.region("eu", REGION + "nodeSelector: {pool: core}\nrules: [{name: r, pools: [a, b]}]");

    assertThat(selector().fieldNames()).toIterable().containsExactly("kubernetes.io/os");
  }

  @Test
  void severalPoolsReplaceTheBasesSelectorOnlyWithOverride() {
    project.edit("bases/web/web.yaml", "os: linux", "os: linux, pool: a");

    project.region("eu", REGION + "rules: [{name: r, pools: [a, b]}]");
    assertThat(project.compile().succeeds().codes()).containsExactly("unreachable-pool");
    project.region("eu", REGION + "rules: [{name: r, pools: [a, b], override: true}]");
    assertThat(selector().fieldNames()).toIterable().containsExactly("kubernetes.io/os");
  }

  @Test
  void aRegionMayOutrankASharedRuleWhosePoolItLacks() {
    project.write(
        "policies/fleet.yaml",
        "{apiVersion: berth/v1, kind: Policy, metadata: {name: fleet}, spec: {rules: [{name: r,"
            + " pools: [big]}]}}");
    project.region("eu", REGION + "rules: [{name: small, pools: [a], priority: 1}]");
    project.compile().isRefused("unknown-pool");

    project.region("us", REGION.replace("core", "big"));
    assertThat(selector().get("pool").asText()).isEqualTo("a");
  }

  @Test
  void aMisspeltPoolIsOneError() {
    project.edit("bases/web/web.yaml", "os: linux", "os: linux, pool: none");
    project.region("eu", REGION + "rules: [{name: r, pools: [cor]}]");

    assertThat(project.compile().codes()).containsExactly("unknown-pool");
  }
}
