package berth.compile.check;

import static berth.testing.Samples.daemonSet;
import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.CapacitySamples;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolsTest {
  private static final String APP = "apps: {app: {base: bases/app}}\n";
  private static final String POOLS =
      """
      pools:
        a: {labels: {pool: a, disk: ssd}, selectBy: [pool], taints: [{key: only-a, value: x, effect: NoSchedule}]}
        b: {labels: {pool: b}, taints: [{key: only-b, effect: NoExecute}]}
        c: {labels: {team: c, disk: ssd}}
      """;
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project = new Workspace(root).base("app", deployment("web", ""));
  }

  private JsonNode web() {
    return project.explain("eu", "app", "web");
  }

  @Test
  void aDaemonSetThatWaitsForAFeaturesLabelIsNoError(@TempDir Path folder) {
    String agent =
        CapacitySamples.pods(
            "DaemonSet",
            "mps",
            "nodeSelector: {example.org/mps: \"true\"}, " + CapacitySamples.PLAIN);
    Workspace idle = CapacitySamples.project(folder, "core: {labels: {pool: core}}", agent);

    assertThat(idle.compile().succeeds().says("makes no pod").codes())
        .containsExactly("unreachable-pool");
    idle.edit("bases/app/manifests.yaml", "example.org/mps", "pool").compile().isRefused("no-pool");
  }

  @Test
  void withoutPoolsTheSummarySaysThatNothingWasChecked() {
    assertThat(project.region("eu", APP).compile().succeeds().out())
        .contains("Placement was not checked in eu");
  }

  @Test
  void onePoolGivesItsSelectorAndTolerations() {
    project.region("eu", APP + POOLS + "rules: [{name: r, pools: [a]}]").compile().succeeds();

    assertThat(web().get("nodeSelector")).isEqualTo(Yaml.parse("{pool: a}"));
    assertThat(web().get("tolerations"))
        .isEqualTo(Yaml.parse("[{key: only-a, operator: Equal, value: x, effect: NoSchedule}]"));
    assertThat(web().get("pools")).isEqualTo(Yaml.parse("{a: admits, b: refuses, c: refuses}"));
  }

  @Test
  void severalPoolsGiveRequiredAffinity() {
    project.region("eu", APP + POOLS + "rules: [{name: r, pools: [c, b]}]").compile().succeeds();

    assertThat(web().get("nodeSelector")).isEmpty();
    assertThat(web().get("requiredTerms")).hasSize(2);
    assertThat(web().get("pools")).isEqualTo(Yaml.parse("{a: refuses, b: admits, c: admits}"));
  }

  @Test
  void theHighestPriorityWinsPoolsAsAWhole() {
    project
        .region(
            "eu",
            APP + POOLS + "rules: [{name: r, pools: [a]}, {name: s, pools: [c], priority: 1}]")
        .compile()
        .succeeds();

    assertThat(web().get("nodeSelector")).isEqualTo(Yaml.parse("{disk: ssd, team: c}"));
    assertThat(web().get("tolerations")).isEmpty();
    project
        .edit("policies/eu.yaml", "priority: 1", "priority: 0")
        .compile()
        .isRefused("rule-conflict");
  }

  @Test
  void aNamedPoolThatCannotBeReachedIsAWarning() {
    project.region(
        "eu", APP + POOLS + "rules: [{name: r, pools: [a, b], nodeSelector: {disk: ssd}}]");

    assertThat(project.compile().succeeds().says("names pool b").codes())
        .containsExactly("unreachable-pool");
  }

  @Test
  void aRegionsOwnPoolReplacesASharedOneAndSharedOnesMustAgree() {
    project
        .policy("one", "pools: {a: {labels: {pool: one}}}")
        .policy("two", "pools: {a: {labels: {pool: two}}}")
        .region("eu", APP);
    project.compile().isRefused("rule-conflict");

    project
        .region("eu", APP + "pools: {a: {labels: {pool: own}}}\nrules: [{name: r, pools: [a]}]")
        .compile()
        .succeeds();
    assertThat(web().get("nodeSelector")).isEqualTo(Yaml.parse("{pool: own}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {key: disk, operator: In, values: [ssd]}                    | partly  |
          {key: disk, operator: In, values: [ssd, hdd]}               | admits  |
          {key: cores, operator: Gt, values: ['7']}                   | admits  |
          {key: cores, operator: Lt, values: ['8']}                   | refuses | no-pool
          {key: team, operator: NotIn, values: [x]}                   | admits  |
          {key: team, operator: Exists}                               | refuses | no-pool
          {key: kubernetes.io/arch, operator: In, values: [arm64]}    | assumed | assumed-pool
          {key: kubernetes.io/arch, operator: In, values: [amd64]}    | assumed |
          {key: node.k8s.io/kind, operator: Exists}                   | assumed | assumed-pool
          {key: notk8s.io/kind, operator: Exists}                     | refuses | no-pool
          {key: kubernetes.io/os, operator: Exists}, {key: kubernetes.io/os, operator: DoesNotExist} | refuses | no-pool
          {key: disk, operator: In, values: [ssd]}, {key: disk, operator: In, values: [hdd]}         | refuses | no-pool
          """)
  void verdictsOnAMixedPool(String expressions, String verdict, String code) {
    String affinity =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchExpressions: [%s]}]}}}";
    project
        .base("app", deployment("web", affinity.formatted(expressions)))
        .region("eu", APP + "pools: {p: {labels: {disk: [hdd, ssd], cores: 8}}}");

    assertThat(web().at("/pools/p").asText()).isEqualTo(verdict);
    assertThat(String.join(" ", project.compile().codes())).isEqualTo(code == null ? "" : code);
  }

  @Test
  void theDaemonSetControllerAddsTolerationsOfItsOwn() {
    project
        .base("app", deployment("web", ""), daemonSet("agent", ""))
        .region(
            "eu",
            APP
                + "pools: {p: {taints: [{key: node.kubernetes.io/unschedulable, effect:"
                + " NoSchedule}]}}");

    project.compile().isRefused("no-pool").says("Deployment/web of app app: no pool");
  }

  @Test
  void theErrorNamesTheAdmissionPluginWhereItWouldHelp() {
    String region =
        APP + "pools: {p: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}}\n";
    project.base(
        "app",
        deployment("web", "")
            .replace("image: main", "image: main, resources: {limits: {nvidia.com/gpu: 1}}"));

    project
        .region("eu", region)
        .compile()
        .isRefused("no-pool")
        .says("`extendedResourceToleration: true`");
    project.region("eu", region + "extendedResourceToleration: true").compile().succeeds();
  }

  @Test
  void theSummaryDoesNotPassAnAssumptionOffAsProof(@TempDir Path root) {
    Workspace zoned =
        Samples.withExampleBases(root)
            .region(
                "eu",
                """
                apps: {ide: {base: bases/vscode}}
                nodeSelector: {topology.kubernetes.io/zone: a}
                pools: {core: {labels: {pool: core}}}
                """);

    assertThat(zoned.compile().succeeds().out())
        .contains("Proved to have a pool: 0 workloads. Unproved: 1;")
        .doesNotContain("Every workload");
  }
}
