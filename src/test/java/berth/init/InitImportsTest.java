package berth.init;

import static berth.init.Cluster.GATE;
import static berth.init.Cluster.GKE;
import static berth.init.Cluster.list;
import static berth.init.Cluster.node;
import static berth.init.Cluster.release;
import static berth.init.Cluster.spec;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InitImportsTest {
  private static final String VALUES =
      """
      proxy:
        secretToken: hunter2
        chp: {nodeSelector: {edge: true}}
      hub:
        config: {GitHubOAuthenticator: {client_secret: hunter2}}
        nodeSelector: {pool: core}
        tolerations: [{key: core, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
      singleuser:
        nodeSelector: {pool: users, release: "1.10"}
        extraTolerations: [{key: spot, operator: Exists}]
        extraNodeAffinity:
          required:
            - matchExpressions: [{key: disk, operator: In, values: [ssd]}]
            - matchExpressions: [{key: disk, operator: In, values: [nvme]}]
          preferred: [{weight: 5, preference: {matchExpressions: [{key: fast, operator: Exists}]}}]
        profileList:
          - {display_name: Small}
          - display_name: GPU
            kubespawner_override:
              node_selector: {pool: gpu}
              tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      prePuller:
        extraTolerations:
          - {key: nvidia.com/gpu, operator: Exists}
          - {key: nidhogg.uswitch.com/jhub.continuous-image-puller, operator: Exists}
      """;
  private static final String REGIONS =
      """
      [{"id": "Paris 1", "data": {"S3": {"secret": "hunter2"}},
      \t"services": {"defaultConfiguration": {"nodeSelector": {"ide": "true"},
      \t\t"tolerations": [{"key": "ide", "operator": "Exists", "effect": "NoSchedule"}]}}},
       {"id": "lyon", "services": {}}]
      """;

  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
  }

  private JsonNode rule(String name) {
    return spec(project, "main")
        .get("rules")
        .valueStream()
        .filter(rule -> rule.get("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void rulesFromAHubsOwnValuesChangeNoPod() {
    project.base("hub", release("jupyterhub", "jhub", VALUES)).write("values.yaml", VALUES);
    assertThat(project.run("init", "--jupyterhub-values", "values.yaml").succeeds().err())
        .isEmpty();
    assertThat(spec(project, "main").get("rules")).hasSize(7);
    assertThat(project.compile().succeeds().out())
        .contains(" 0 of 10 workloads placed by a policy");
    assertThat(project.read("policies/main.yaml")).doesNotContain("hunter2");
  }

  @Test
  void rulesGiveABareHubWhatTheValuesWould() {
    project.copy(Path.of("examples/bases/jupyterhub"), "hub").write("values.yaml", VALUES);
    project.run("init", "--jupyterhub-values", "values.yaml").succeeds();
    assertThat(project.explain("main", "hub", "Deployment/proxy").toString())
        .contains("edge")
        .doesNotContain("spot", "NoExecute");
    assertThat(project.explain("main", "hub", "user-placeholder").toString())
        .contains("1.10", "spot", "nvme", "fast")
        .doesNotContain("nvidia", GATE);
    assertThat(project.explain("main", "hub", "hook-image-puller").toString())
        .contains("spot", "nvidia", GATE)
        .doesNotContain("fast");
  }

  @Test
  void onlyAGatesTolerationBecomesExclusive() {
    project.base("hub", release("jupyterhub", "jhub", VALUES));
    project.run("init", "--jupyterhub-values", "bases/hub/manifests.yaml").succeeds();
    assertThat(spec(project, "main").get("prePuller").findValuesAsText("key"))
        .containsExactly(GATE);
    assertThat(rule("puller-tolerations").findValuesAsText("key"))
        .containsExactly("nvidia.com/gpu");
    assertThat(rule("puller-tolerations").at("/match/roles")).isEqualTo(Yaml.parse("[prePuller]"));
  }

  @Test
  void mergesFilesAsHelmDoesAndCompilesWithoutABase() {
    project.write("a", ("jupyterhub:\n" + VALUES.indent(2)).replace("\n", "\r\n").getBytes(UTF_16));
    project.write(
        "b",
        "x: &x {zone: 010, pool: null}\n"
            + "singleuser: {nodeSelector: {<<: *x}, extraTolerations: [{key: b, value: on}]}");
    Run run =
        project.run("init", "--jupyterhub-values", "a", "--jupyterhub-values", "b").succeeds();
    assertThat(run.codes()).containsOnly("not-imported");
    assertThat(rule("user-selector").get("nodeSelector"))
        .isEqualTo(Yaml.parse("{release: '1.10', zone: '010'}"));
    assertThat(rule("user-tolerations").get("tolerations"))
        .isEqualTo(Yaml.parse("[{key: b, value: 'on'}]"));
  }

  @Test
  void severalHubsNeedTheirNamesAndKeepTheirOwnGates() {
    project
        .base("prod", release("jupyterhub", "jhub", VALUES))
        .base("test", release("jupyterhub", "test", "{}"));
    project.write("v", "hub: {nodeSelector: {a: b}}");
    assertThat(project.run("init", "--jupyterhub-values", "v").says("APP=FILE").status())
        .isEqualTo(2);
    project.write("n", list(node("a", GKE + ": users", GATE + ":NoSchedule")));
    project.run("init", "--jupyterhub-values", "test=v", "--nodes", "n");
    assertThat(rule("test-hub-pod").at("/match/apps")).isEqualTo(Yaml.parse("[test]"));
    assertThat(spec(project, "main").at("/pools/users/gated")).isEqualTo(Yaml.parse("[prod]"));
  }

  @Test
  void aFaultInTheValuesIsShownRatherThanDropped() {
    project.write("v", "hub: {tolerations: \"a\\nkind: b\", nodeSelector: [x]}");
    project
        .run("init", "--jupyterhub-values", "v")
        .isRefused("invalid-value", "invalid-value", "not-imported");
    assertThat(rule("hub-pod").at("/tolerations/0").asText()).isEqualTo("a\nkind: b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--jupyterhub-values", "--onyxia-regions"})
  void aBrokenFileIsNotShown(String option) {
    Run run =
        project
            .write("v", "a: b\ntoken: hunter2: x\n")
            .run("init", option, "v")
            .isRefused("yaml-syntax")
            .says("v:2:");
    assertThat(run.err()).doesNotContain("hunter2");
    project.write("v", "- hunter2").run("init", option, "v").isRefused("invalid-import");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"LIST", "{\"regions\": LIST}", "{\"onyxia\": {\"api\": {\"regions\": LIST}}}"})
  void eachOnyxiaRegionBecomesARegion(String file) {
    project
        .base("onyxia", release("onyxia", "onyxia", "{}"))
        .write("r", file.replace("LIST", REGIONS));
    assertThat(project.run("init", "--onyxia-regions", "r").succeeds().err()).isEmpty();
    assertThat(project.files("policies").toString()).doesNotContain("hunter2");
    project.compile().succeeds();
    assertThat(project.files("overlays/paris-1").toString())
        .contains("tolerations.json", "nodeSelector.json", "ide");
    assertThat(project.files("overlays/lyon").toString()).doesNotContain("tolerations.json");
  }

  @Test
  void aBareListOfRegionsMayHaveTabsAndEscapedSlashes() {
    project.write("r", "[\n\t" + REGIONS.substring(1).replace("{\"ide\"", "{\"a.org\\/ide\""));
    project.run("init", "--onyxia-regions", "r").succeeds();
    assertThat(spec(project, "paris-1").at("/rules/0/nodeSelector").toString())
        .isEqualTo("{\"a.org/ide\":\"true\"}");
  }

  @Test
  void aNodeListGoesWithOneOnyxiaRegion() {
    project.write("r", REGIONS).write("n", list(node("a", GKE + ": p")));
    assertThat(project.run("init", "--onyxia-regions", "r", "--nodes", "n").status()).isEqualTo(2);
    Run run =
        project
            .run("init", "--onyxia-regions", "r", "--nodes", "n", "--region", "paris-1")
            .succeeds();
    assertThat(run.codes()).containsExactly("not-imported");
    assertThat(project.files("policies")).containsOnlyKeys(".schema.json", "paris-1.yaml");
  }
}
