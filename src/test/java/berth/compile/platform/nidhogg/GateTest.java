package berth.compile.platform.nidhogg;

import static berth.testing.Samples.GATE_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private static final String HUB = "apps:\n  hub: {base: bases/jupyterhub, namespace: jhub}\n";
  private static final String NIDHOGG = "  nidhogg: {base: bases/nidhogg}\n";
  private static final String STAGING = "  staging: {base: bases/jupyterhub, namespace: staging}\n";
  private static final String STAGING_KEY = GATE_KEY.replace("jhub", "staging");
  private static final String GATE = "prePuller: {gate: nidhogg}\n";
  private static final String POOLS =
      "pools:\n  core: {labels: {pool: core}}\n  users: {labels: {pool: users}, gated: true}\n";
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project = Samples.withExampleBases(root);
  }

  private JsonNode standaloneConfiguration() {
    project.compile().succeeds();
    return Yaml.parse(project.read("overlays/eu/nidhogg-config.yaml"));
  }

  private JsonNode patchedConfiguration() {
    project.compile().succeeds();
    return Yaml.json(
        Yaml.parse(project.read("overlays/eu/nidhogg/configmap-nidhogg.yaml"))
            .at("/1/value")
            .asText());
  }

  private List<String> gatesOf(String app, String workload) {
    return project.explain("eu", app, workload).get("tolerations").findValuesAsText("key").stream()
        .filter(key -> !key.startsWith("hub."))
        .toList();
  }

  private void configureBase(String json) {
    project.edit("bases/nidhogg/nidhogg.yaml", "\"{}\"", "'" + json + "'");
  }

  @Test
  void theKeyComesFromThePullerAndTheOperatorIsToldTheTaint() {
    project.region("eu", HUB + GATE + POOLS);

    assertThat(project.compile().succeeds().out()).contains(GATE_KEY + ":NoSchedule  on eu/users");
    assertThat(gatesOf("hub", "continuous-image-puller")).containsExactly(GATE_KEY);
    assertThat(gatesOf("hub", "hook-image-puller")).containsExactly(GATE_KEY);
    assertThat(gatesOf("hub", "user-placeholder")).isEmpty();
    assertThat(standaloneConfiguration())
        .isEqualTo(
            Yaml.parse(
                "{daemonsets: [{name: continuous-image-puller, namespace: jhub}], nodeSelector:"
                    + " [pool=users], taintNamePrefix: nidhogg.uswitch.com}"));
  }

  @Test
  void theRegionsNidhoggKeepsItsOtherSettingsAndRestartsOnAChange() {
    configureBase(
        "{\"taintNamePrefix\": \"gate.example.com\", \"taintRemovalDelayInSeconds\": 5,"
            + " \"nodeSelector\": [\"old\"]}");
    project.region("eu", HUB + NIDHOGG + GATE + POOLS);

    assertThat(patchedConfiguration())
        .isEqualTo(
            Yaml.parse(
                "{daemonsets: [{name: continuous-image-puller, namespace: jhub}], nodeSelector:"
                    + " [pool=users], taintNamePrefix: gate.example.com,"
                    + " taintRemovalDelayInSeconds: 5}"));
    assertThat(gatesOf("hub", "continuous-image-puller"))
        .containsExactly("gate.example.com/jhub.continuous-image-puller");
    String restart = project.read("overlays/eu/nidhogg/statefulset-nidhogg.yaml");
    project.edit("policies/eu.yaml", "{pool: users}", "{pool: people}").compile().succeeds();
    assertThat(project.read("overlays/eu/nidhogg/statefulset-nidhogg.yaml")).isNotEqualTo(restart);
  }

  @Test
  void anotherDaemonSetThatNidhoggWatchesIsNeverDroppedSilently() {
    configureBase("{\"daemonsets\": [{\"name\": \"kiam\", \"namespace\": \"kube-system\"}]}");

    project
        .region("eu", HUB + NIDHOGG + GATE + POOLS)
        .compile()
        .isRefused("invalid-gate")
        .says("kube-system/kiam");
    project.edit("policies/eu.yaml", "gate: nidhogg", "gate: {keepDaemonSets: true}");
    String rule =
        "{name: \"pullers-before-kiam\", match: {roles: [prePuller]}, tolerations: [{key:"
            + " nidhogg.uswitch.com/kube-system.kiam, operator: Exists}]}";
    project.compile().isRefused("gate-never-opens").says(rule);
    project.region(
        "eu",
        HUB
            + NIDHOGG
            + "prePuller: {gate: {keepDaemonSets: true}}\n"
            + POOLS
            + "rules: ["
            + rule
            + "]");
    assertThat(patchedConfiguration().findValuesAsText("name"))
        .containsExactly("kiam", "continuous-image-puller");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {pool: a}          | {pool: b}          | {pool: core}       | pool in (a,b)
          {pool: a, os: x}   | {pool: b, os: x}   | {os: x}            | os=x,pool in (a,b)
          {os: x}            | {os: x, pool: b}   | {os: x, pool: c}   | os=x,pool notin (c)
          {os: x}            | {os: x, gpu: b}    | {os: x, core: x}   | os=x,!core
          {team: a}          | {pool: b}          | {pool: core}       |
          {pool: a, disk: x} | {pool: b, disk: y} | {pool: a, disk: y} |
          """)
  void oneSelectorPicksExactlyTheGatedPoolsOrCompileRefuses(
      String a, String b, String open, String selector) {
    project.region(
        "eu",
        HUB
            + GATE
            + "pools: {a: {labels: %s, gated: true}, b: {labels: %s, gated: true}, open: {labels: %s}}"
                .formatted(a, b, open));

    if (selector == null) {
      project.compile().isRefused("invalid-gate").says("no one label selector");
    } else {
      assertThat(standaloneConfiguration().get("nodeSelector"))
          .map(JsonNode::asText)
          .containsExactly(selector);
    }
  }

  @Test
  void hubsThatShareAPoolTolerateEachOthersGates() {
    project.region("eu", HUB + STAGING + GATE + POOLS);

    assertThat(standaloneConfiguration().findValuesAsText("namespace"))
        .containsExactly("jhub", "staging");
    assertThat(gatesOf("staging", "continuous-image-puller"))
        .containsExactly(GATE_KEY, STAGING_KEY);
  }

  @Test
  void hubsWithPoolsOfTheirOwnNeedSelectorsOfTheirOwn() {
    String pools =
        "pools:\n"
            + "  core: {labels: {pool: core}}\n"
            + "  a: {labels: {pool: a}, gated: [hub]}\n"
            + "  b: {labels: {pool: b}, gated: [staging]}\n";
    project
        .region("eu", HUB + STAGING + GATE + pools)
        .compile()
        .isRefused("invalid-gate")
        .says("one selector");

    String rules =
        "rules: [{name: a, match: {apps: [hub], roles: [user]}, pools: [a]}, {name: b, match:"
            + " {apps: [staging], roles: [user]}, pools: [b]}]";
    project.region("eu", HUB + STAGING + GATE + pools + rules);
    assertThat(standaloneConfiguration().has("nodeSelector")).isFalse();
    assertThat(gatesOf("staging", "hook-image-puller")).containsExactly(STAGING_KEY);
  }

  @Test
  void aPoolThatOnlyAProfileReachesIsAWarningOrIfGatedAnError() {
    String gpu =
        "  gpu: {labels: {pool: gpu}, taints: [{key: gpu, effect: NoSchedule}], gated: false}\n";
    project.region(
        "eu",
        HUB + GATE + POOLS + gpu + "rules: [{name: r, match: {profiles: [gpu]}, pools: [gpu]}]");

    assertThat(project.compile().succeeds().codes())
        .containsExactly("pool-not-prepulled", "gate-not-run");
    project
        .edit("policies/eu.yaml", "gated: false", "gated: true")
        .compile()
        .isRefused("gate-never-opens");
  }

  @Test
  void thePullerMustReachEveryNodeOfAMixedPool() {
    project.region(
        "eu",
        HUB
            + GATE
            + POOLS.replace("{pool: users}", "{pool: users, disk: [hdd, ssd]}")
            + "rules: [{name: r, match: {roles: [user]}, nodeSelector: {disk: ssd}}]");

    project.compile().isRefused("gate-never-opens").says("only some nodes");
  }

  @ParameterizedTest
  @CsvSource({"hook-image-awaiter", "nidhogg"})
  void aFirstInstallNeedsAnUngatedPoolFor(String name) {
    project.region(
        "eu",
        HUB
            + NIDHOGG
            + GATE
            + POOLS
            + "rules: [{name: r, match: {names: ["
            + name
            + "]}, pools: [users]}]");

    project.compile().isRefused("install-deadlock").says(name);
  }

  @Test
  void anotherControllersGateWorksThroughExtraTolerations() {
    String pools =
        POOLS.replace(
            "gated: true",
            "taints: [{key: readiness.k8s.io/images, value: pending, effect: NoSchedule}]");
    project.region(
        "eu",
        HUB
            + "prePuller: {extraTolerations: [{key: readiness.k8s.io/images, operator: Exists}]}\n"
            + pools
            + "rules: [{name: r, match: {roles: [user]}, pools: [users]}]");

    assertThat(project.compile().succeeds().out())
        .contains("readiness.k8s.io/images=pending:NoSchedule  on eu/users");
    assertThat(gatesOf("hub", "user-placeholder")).isEmpty();
    assertThat(project.files("overlays")).doesNotContainKey("eu/nidhogg-config.yaml");
  }

  @Test
  void aGateNeedsATaintAPullerAndAKeyThatFits() {
    project
        .region("eu", HUB + POOLS)
        .compile()
        .isRefused("invalid-gate")
        .says("nothing says what the gate's taint is");
    project
        .region("eu", "apps: {ide: {base: bases/vscode}}\n" + POOLS)
        .compile()
        .isRefused("gate-never-opens");
    project
        .region("eu", HUB.replace(", namespace: jhub", "") + GATE + POOLS)
        .compile()
        .isRefused("invalid-gate")
        .says("Set `namespace`");
    project
        .region("eu", HUB.replace("jhub}", "j".repeat(40) + "}") + GATE + POOLS)
        .compile()
        .isRefused("invalid-gate")
        .says("63");
    assertThat(project.region("eu", HUB + GATE).compile().succeeds().codes())
        .containsExactly("unused-gate");
  }

  @ParameterizedTest
  @CsvSource({"false,''", "true,'gate: nidhogg,'"})
  void aLastingTaintUnderExtraTolerationsIsNotTakenForAGate(boolean gated, String gate) {
    project.region(
        "eu",
        HUB
            + "prePuller: {%s extraTolerations: [{key: spot, operator: Exists}]}\n".formatted(gate)
            + POOLS.replace(
                "gated: true", "taints: [{key: spot, effect: NoSchedule}], gated: " + gated)
            + "rules: [{name: r, match: {roles: [user]}, pools: [users]}]");

    project.compile().isRefused("invalid-gate").says("If the taint stays on the nodes");
  }

  @Test
  void usersNeverGetTheTolerationForAListedGate() {
    String rest =
        POOLS.replace("gated: true", "taints: [{key: " + GATE_KEY + ", effect: NoSchedule}]")
            + "rules: [{name: r, match: {roles: [user]}, pools: [users]}]";

    project.region("eu", HUB + rest).compile().isRefused("invalid-gate").says("which is a gate");
    project.region("eu", HUB + GATE + rest).compile().succeeds();
    assertThat(gatesOf("hub", "user-placeholder")).isEmpty();
  }
}
