package berth.compile.resolve;

import static berth.testing.Samples.daemonSet;
import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final String APP = "apps: {app: {base: bases/app, namespace: home}}\n";
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project = new Workspace(root).base("app", deployment("web", ""));
  }

  private JsonNode web(String field) {
    project.compile().succeeds();
    return project.explain("eu", "app", "web").get(field);
  }

  @Test
  void nothingIsLostAndNothingComesTwice() {
    project
        .base("app", deployment("web", "tolerations: [{key: a, value: '', effect: NoSchedule}]"))
        .policy("one", "tolerations: [{key: b, operator: Exists}]")
        .policy(
            "two",
            "tolerations: [{key: a, operator: Equal, effect: NoSchedule}, {key: b, operator:"
                + " Exists}]")
        .region("eu", APP);

    assertThat(web("tolerations"))
        .isEqualTo(Yaml.parse("[{key: a, effect: NoSchedule}, {key: b, operator: Exists}]"));
  }

  @Test
  void theHighestPriorityWinsAKeyAndRegionWideFieldsRankLowest() {
    project.region(
        "eu",
        APP
            + """
            nodeSelector: {a: wide, b: wide, c: wide}
            rules:
              - {name: low, priority: -2147483648, nodeSelector: {a: low, b: low}}
              - {name: tied, priority: -2147483648, nodeSelector: {a: tied}}
              - {name: high, priority: 1, nodeSelector: {a: high}}
            """);

    assertThat(web("nodeSelector")).isEqualTo(Yaml.parse("{a: high, b: low, c: wide}"));
  }

  @Test
  void overrideReplacesAndRemovesWhatTheBaseSets() {
    project
        .base("app", deployment("web", "nodeSelector: {a: base, b: base, c: base}"))
        .region(
            "eu",
            APP + "rules: [{name: r, override: true, nodeSelector: {a: rule, b: null, d: null}}]");

    assertThat(web("nodeSelector")).isEqualTo(Yaml.parse("{a: rule, c: base}"));
    assertThat(web("values").findValuesAsText("outcome")).contains("overridden");
  }

  @Test
  void anOutrankedRuleLendsNobodyItsOverride() {
    project
        .base("app", deployment("web", "nodeSelector: {a: base}"))
        .region(
            "eu",
            APP
                + "rules: [{name: low, override: true, nodeSelector: {a: low}}, {name: high,"
                + " priority: 1, nodeSelector: {a: high}}]");

    project.compile().isRefused("base-conflict");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {names: ["w?b"]}                                                      | web
          {names: ["web*"]}                                                     | web web.x
          {names: ["web.x", "we."], kinds: [Deployment]}                        | web.x
          {kinds: ["Daemon*"], apps: [app]}                                     | agent
          {namespaces: [home], labelSelector: {matchLabels: {app: web}}}        | web
          {labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}} | agent web.x
          """)
  void matchesPick(String match, String expected) {
    project
        .base("app", deployment("web", ""), deployment("web.x", ""), daemonSet("agent", ""))
        .region(
            "eu", APP + "rules: [{name: r, match: " + match + ", tolerations: [{key: picked}]}]");

    JsonNode workloads =
        project.run("explain", "--format", "json").succeeds().json().at("/regions/0/workloads");

    assertThat(workloads)
        .filteredOn(one -> !one.get("tolerations").isEmpty())
        .map(one -> one.get("name").asText())
        .containsExactly(expected.split(" "));
  }

  @Test
  void excludeKeepsAWorkloadOutOfItsOwnDocumentsFields() {
    project
        .policy("all", "nodeSelector: {shared: x}")
        .region("eu", APP + "nodeSelector: {own: x}\nexclude: {names: [web]}");

    assertThat(web("nodeSelector")).isEqualTo(Yaml.parse("{shared: x}"));
  }

  @Test
  void aPolicyCoversTheRegionsThatItsSelectorPicks() {
    project
        .region("eu", APP)
        .region("us", APP)
        .edit("policies/eu.yaml", "{name: eu}", "{name: eu, labels: {tier: prod}}")
        .policy("prod", "regionSelector: {matchLabels: {tier: prod}}\nnodeSelector: {tier: prod}");

    assertThat(web("nodeSelector")).isEqualTo(Yaml.parse("{tier: prod}"));
    assertThat(project.explain("us", "app", "web").get("nodeSelector")).isEmpty();
  }

  @Test
  void aSharedRuleNeedsAWorkloadInOneRegionOnly() {
    project
        .base("other", deployment("db", ""))
        .region("eu", APP)
        .region("us", "apps: {app: {base: bases/other}}")
        .policy("all", "rules: [{name: r, match: {names: [db]}, nodeSelector: {a: b}}]");

    assertThat(project.compile().succeeds().codes()).isEmpty();
    assertThat(project.run("check", "--region", "eu").succeeds().codes()).isEmpty();
    project
        .edit("policies/all.yaml", "[db]", "[dbs]")
        .compile()
        .isRefused("unmatched-rule")
        .says("`db`");
    project.edit("policies/all.yaml", "name: r,", "name: r, optional: true,").compile().succeeds();
  }

  @Test
  void aMisspeltExclusionIsPointedOut() {
    project.region("eu", APP + "nodeSelector: {a: b}\nexclude: {names: [wbe]}");

    assertThat(project.compile().succeeds().says("`web`").codes())
        .containsExactly("unmatched-name");
  }

  @Test
  void narrowingANodeAgentInPassingIsAWarning() {
    project
        .base("app", daemonSet("agent", ""))
        .region("eu", APP + "rules: [{name: r, nodeSelector: {a: b}}]");
    assertThat(project.compile().succeeds().codes()).containsExactly("narrowed-agent");

    project.edit("policies/eu.yaml", "name: r,", "name: r, match: {kinds: [DaemonSet]},");
    assertThat(project.compile().succeeds().codes()).isEmpty();
  }

  @Test
  void aFaultThatRegionsShareIsReportedOnce() {
    project
        .base("app", deployment("web", "nodeSelector: {a: base}"))
        .policy("all", "nodeSelector: {a: shared}");
    for (int i = 0; i < 20; i++) {
      project.region("r" + i, APP);
    }

    project.compile().isRefused("base-conflict").says("in 20 regions");
  }

  @Test
  void oneRunReportsFaultsOfEveryStage() {
    project
        .region("a", APP + "nodeSelecter: {}")
        .region(
            "b",
            "apps: {app: {base: bases/app}, gone: {base: bases/gone}}\n"
                + "rules: [{name: x, nodeSelector: {a: x}}, {name: y, nodeSelector: {a: y}}]")
        .region("c", APP + "rules: [{name: r, match: {apps: [nope]}, nodeSelector: {a: b}}]");

    project.compile().isRefused("unknown-field", "missing-base", "rule-conflict", "unmatched-rule");
  }

  @Test
  void movingARuleChangesNoOverlay() {
    String first = "  - {name: z, tolerations: [{key: z}]}\n";
    String second = "  - {name: a, tolerations: [{key: a}], nodeSelector: {a: b}}\n";
    project.region("eu", APP + "rules:\n" + first + second).compile().succeeds();
    Map<String, String> before = project.files("overlays");

    project.region("eu", "# moved\n" + APP + "rules:\n" + second + first).compile().succeeds();

    assertThat(project.files("overlays")).isEqualTo(before);
  }

  @Test
  void aRulesNameStaysInItsComment() {
    project
        .region("eu", APP + "rules: [{name: \"a: [b] # \\u202e ${c}\", tolerations: [{key: a}]}]")
        .compile()
        .succeeds();

    assertThat(Yaml.parse(project.read("overlays/eu/app/kustomization.yaml")).fieldNames())
        .toIterable()
        .containsExactly("apiVersion", "kind", "resources", "patches");
    assertThat(project.read("overlays/eu/app/deployment-web.yaml"))
        .contains("rule a: [b] # \\u202e ${c} of Region eu");
  }
}
