package berth.compile.check;

import static berth.testing.Samples.GATE_KEY;
import static berth.testing.Samples.daemonSet;
import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExclusivityTest {
  private static final String APPS =
      "apps: {hub: {base: bases/jupyterhub, namespace: jhub}, other: {base: bases/other}}\n";
  private static final String GATE =
      "prePuller:\n  extraTolerations: [{key: "
          + GATE_KEY
          + ", operator: Exists, effect: NoSchedule}]\n";
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project =
        Samples.withExampleBases(root)
            .base("other", deployment("web", ""))
            .region("eu", APPS + GATE);
  }

  private List<String> holders() {
    JsonNode workloads =
        project
            .run("explain", "eu", "--format", "json")
            .succeeds()
            .json()
            .at("/regions/0/workloads");
    return StreamSupport.stream(workloads.spliterator(), false)
        .filter(one -> one.get("tolerations").findValuesAsText("key").contains(GATE_KEY))
        .map(one -> one.get("workload").asText())
        .toList();
  }

  @Test
  void bothPullersGetItAndNothingElse() {
    assertThat(holders())
        .containsExactly("DaemonSet/continuous-image-puller", "DaemonSet/hook-image-puller");
  }

  @Test
  void matchNamesOtherPullersButNeverJupyterHubsOtherWorkloads() {
    project
        .base("other", daemonSet("warmer", ""))
        .region("eu", APPS + GATE + "  match: {names: [warmer, user-placeholder]}");

    assertThat(holders())
        .containsExactly(
            "DaemonSet/continuous-image-puller", "DaemonSet/hook-image-puller", "DaemonSet/warmer");
  }

  @Test
  void anotherChartsProxyHasNoRole() {
    project.base(
        "other", deployment("web", "").replace("{app: web}", "{app: web, component: proxy}"));

    assertThat(project.explain("eu", "other", "web").get("roles")).isEmpty();
    assertThat(project.explain("eu", "hub", "proxy").get("roles"))
        .map(JsonNode::asText)
        .containsExactly("core");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {operator: Exists}                              | 1
          {operator: Exists, effect: NoSchedule}          | 1
          {key: KEY}                                      | 1
          {key: KEY, value: x, effect: NoSchedule}        | 1
          {operator: Exists, effect: NoExecute}           | 0
          {key: KEY, operator: Exists, effect: NoExecute} | 0
          {key: KEY2, operator: Exists}                   | 0
          """)
  void kubernetesMatchingRulesDecide(String toleration, int status) {
    project.base(
        "other", deployment("web", "tolerations: [" + toleration.replace("KEY", GATE_KEY) + "]"));

    assertThat(project.compile().status()).isEqualTo(status);
  }

  @Test
  void thePlaceholdersBaseMayNotHoldIt() {
    project.edit(
        "bases/jupyterhub/users.yaml",
        "      tolerations:\n",
        "      tolerations:\n        - {key: " + GATE_KEY + ", operator: Exists}\n");

    project
        .compile()
        .isRefused("not-exclusive")
        .says(
            "StatefulSet/user-placeholder of app hub: it tolerates",
            "bases/jupyterhub/users.yaml:");
  }

  @Test
  void theEntryThatTheErrorPrintsLetsANodeAgentThrough() {
    String all = "tolerations: [{operator: Exists}]";
    project.base("other", daemonSet("cni", all), daemonSet("logs", all));
    String entries =
        Remedies.items(project.compile().isRefused("not-exclusive", "not-exclusive"), "apps");

    project.region("eu", APPS + GATE + "  alsoTolerated:\n" + entries).compile().succeeds();
    project
        .edit("policies/eu.yaml", "keys: [\"nidhogg", "keys: [\"other")
        .compile()
        .isRefused("not-exclusive", "not-exclusive");
  }

  @Test
  void theRuleThatTheErrorPrintsGivesThePullersALastingTaintsToleration() {
    String toleration = "[{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]";
    project.base("other", deployment("web", "tolerations: " + toleration));
    project.region("eu", APPS + "prePuller: {extraTolerations: " + toleration + "}");
    String rule = Remedies.items(project.compile().isRefused("not-exclusive"), "name");

    project.region("eu", APPS + "rules:\n" + rule).compile().succeeds();

    assertThat(project.explain("eu", "hub", "hook-image-puller").get("tolerations"))
        .contains(Yaml.parse(toleration).get(0));
  }

  @Test
  void aSharedBlockIsFineInARegionWithoutPullers() {
    project
        .base("agents", daemonSet("cni", "tolerations: [{operator: Exists}]"))
        .region("eu", APPS)
        .region("us", "apps: {agents: {base: bases/agents}}")
        .policy("all", GATE);

    assertThat(project.compile().succeeds().codes()).isEmpty();
  }
}
