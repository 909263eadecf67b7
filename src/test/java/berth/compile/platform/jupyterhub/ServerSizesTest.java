package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** User servers ask for what KubeSpawner makes of the chart's values, a profile and its choices. */
class ServerSizesTest {
  private static final String SIZES =
      """
      singleuser: {profileList: [{display_name: Lab, profile_options: {ram: {choices: {
        small: {kubespawner_override: {mem_guarantee: 2G}},
        large: {kubespawner_override: {mem_guarantee: 8G}},
        usual: {}}}}}]}\
      """
          .replace("\n", "");

  @TempDir private Path root;

  private Workspace hub(String values, String more) {
    return new Workspace(root)
        .base(
            "hub",
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: hub}
            spec:
              chart: {spec: {chart: jupyterhub}}
              values: {%s}
            """
                .formatted(values))
        .region(
            "test",
            """
            apps: {hub: {base: bases/hub}}
            pools: {all: {labels: {pool: all}, allocatable: {cpu: 8, memory: 16Gi}}}
            """
                + more);
  }

  private static Map<String, JsonNode> rows(Workspace project) {
    Map<String, JsonNode> rows = new TreeMap<>();
    for (JsonNode row :
        project.run("explain", "--format", "json").json().at("/regions/0/workloads")) {
      rows.put(
          row.get("kind").asText().equals("UserServer")
              ? row.get("part").asText()
              : row.get("name").asText(),
          row);
    }
    return rows;
  }

  private static int seats(Workspace project, String name) {
    return rows(project).get(name).at("/seats/all/perNode").asInt(-1);
  }

  private static String profile(String override) {
    return "profileList: [{display_name: Lab, kubespawner_override: {" + override + "}}]";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | '' | 16",
        "memory: {guarantee: 4G} | '' | 4",
        "memory: {guarantee: 4G} | mem_guarantee: 4294967297 | 3",
        "memory: {guarantee: 4G} | mem_guarantee: 0.5G | 32",
        "memory: {limit: 8G} | mem_guarantee: null | 2",
        "memory: {limit: 8G} | mem_guarantee: 0 | 2",
        "cpu: {limit: 2} | '' | 4",
        "cpu: {limit: 2} | cpu_guarantee: 0.8 | 10",
        "extraResource: {guarantees: {memory: 4G}} | mem_guarantee: 8G | 4",
        "extraContainers: [{name: s, resources: {requests: {memory: 1Gi}}}] | '' | 8",
        "extraContainers: [{name: s, resources: {requests: {memory: 1Gi}}}] | extra_containers: []"
            + " | 16",
        "networkTools: {resources: {requests: {cpu: 1}}} | '' | 8",
        "networkTools: {resources: {requests: {cpu: 1}}} | init_containers: [] | 16",
        "'' | init_containers: [{name: s, restart_policy: Always, resources: {limits: {memory:"
            + " 3Gi}}}] | 4",
        "'' | extra_container_config: {resources: {requests: {cpu: 4}}} | 2"
      })
  void aProfileHasItsSeats(String singleuser, String override, int seats) {
    String values = "singleuser: {" + profile(override) + ", " + singleuser + "}";

    assertThat(seats(hub(values, ""), "lab")).isEqualTo(seats);
  }

  @Test
  void choicesAndGroupsOfDifferentSizesAreToldApart() {
    String groups =
        ", hub: {config: {KubeSpawner: {group_overrides: {staff: {groups: [staff],"
            + " spawner_override: {cpu_guarantee: 2}}}}}}";
    Workspace project = hub(SIZES + groups, "");

    assertThat(
            Stream.of("lab/ram=small", "lab/ram=large", "lab", "group=staff/lab")
                .map(name -> seats(project, name)))
        .containsExactly(8, 2, 16, 4);
    project
        .edit("bases/hub/manifests.yaml", "8G", "999G")
        .compile()
        .isRefused("does-not-fit")
        .says("lab/ram=large", "memory 999Gi");
  }

  @Test
  void aRuleThatNamesAProfileReachesEachOfItsSizes() {
    String rule =
        "rules: [{name: lab, match: {names: [singleuser/lab]}, nodeSelector: {pool: all}}]";

    assertThat(rows(hub(SIZES, rule)).get("lab/ram=small").at("/nodeSelector/pool").asText())
        .isEqualTo("all");
  }

  @Test
  void theHookTellsSizesApartOnlyIfARuleDoes() {
    String rule = "rules: [{name: lab, match: {names: [singleuser/lab%s]}, pools: [all]}]";
    String patch = "overlays/test/hub/helmrelease-hub.yaml";

    hub(SIZES, rule.formatted("")).compile().succeeds();
    assertThat(new Workspace(root).read(patch)).doesNotContain("\"ram\"");
    hub(SIZES, rule.formatted("/ram=large")).compile().succeeds();
    assertThat(new Workspace(root).read(patch)).contains("\"ram\": \"large\"");
  }

  @Test
  void theChartsOwnPodsHaveTheirResources() {
    Workspace project =
        hub(
            "prePuller: {resources: {requests: {memory: 1Gi}}}, hub: {resources: {limits: {cpu:"
                + " 3}}}",
            "");

    // The placeholder's 1G is a power of 1000, and the hook's puller does not stay.
    assertThat(Stream.of("", "user-placeholder", "hub").map(name -> seats(project, name)))
        .containsExactly(15, 16, 2);
  }

  @ParameterizedTest
  @CsvSource({
    "mem_limit: 4Gi",
    "mem_limit: 4g",
    "mem_guarantee: \"1024\"",
    "cpu_limit: 500m",
    "cpu_limit: \"1\""
  })
  void anAmountThatTheSpawnerRefusesIsAnError(String override) {
    hub("singleuser: {" + profile(override) + "}", "")
        .compile()
        .isRefused("invalid-pod")
        .says("of profile lab");
  }

  @Test
  void aGuaranteeAboveTheLimitIsAnError() {
    hub("singleuser: {" + profile("mem_limit: 512M") + "}", "")
        .compile()
        .isRefused("invalid-pod")
        .says("memory 1Gi, above its limit of 512Mi");
  }

  @Test
  void aHookMayResizeThePodButACommentCannot() {
    String large = "singleuser: {memory: {guarantee: 999G}}, hub: {extraConfig: {size: '%s'}}";

    hub(
            large.formatted(
                "c.KubeSpawner.modify_pod_hook = lambda s, pod:"
                    + " shrink(pod.spec.containers[0].resources)"),
            "")
        .compile()
        .succeeds();
    hub(large.formatted("# c.KubeSpawner.mem_guarantee = 1"), "")
        .compile()
        .isRefused("does-not-fit");
  }

  @Test
  void amountsThatCodeOrHiddenValuesMaySetAreUnknown() {
    String code = ", hub: {extraConfig: {size: 'c.KubeSpawner.mem_guarantee = \"1G\"'}}";
    Workspace coded = hub("singleuser: {memory: {guarantee: 999G}}" + code, "");
    coded.compile().succeeds();
    assertThat(seats(coded, "")).isEqualTo(-1);

    Workspace hidden =
        hub(SIZES, "")
            .edit(
                "bases/hub/manifests.yaml",
                "  values:",
                "  valuesFrom: [{kind: Secret, name: more}]\n  values:");
    assertThat(seats(hidden, "lab/ram=small")).isEqualTo(-1);
    hidden.edit("bases/hub/manifests.yaml", "8G", "999G").compile().says("error[does-not-fit]");
  }

  @Test
  void tooManySizesLeaveThemUnknown() {
    String options =
        IntStream.range(0, 11)
            .mapToObj(
                i -> "o" + i + ": {choices: {a: {kubespawner_override: {cpu_limit: 1}}, b: {}}}")
            .collect(Collectors.joining(", "));
    Workspace project =
        hub(
            "singleuser: {profileList: [{display_name: Lab, profile_options: {" + options + "}}]}",
            "");

    project.compile().succeeds();
    assertThat(seats(project, "lab")).isEqualTo(-1);
  }
}
