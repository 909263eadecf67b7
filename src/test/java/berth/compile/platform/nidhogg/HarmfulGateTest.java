package berth.compile.platform.nidhogg;

import static berth.testing.Samples.GATE_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.Remedies;
import berth.compile.platform.Route;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gates that would evict users, strip other taints, block nothing or never open. */
class HarmfulGateTest {
  private static final String HUB = "apps:\n  hub: {base: bases/jupyterhub, namespace: jhub}\n";
  private static final String APPS = HUB + "  nidhogg: {base: bases/nidhogg}\n";
  private static final String GATE = "prePuller: {gate: nidhogg}\n";
  private static final String WRITTEN =
      "prePuller: {extraTolerations: [{key: " + GATE_KEY + ", operator: Exists}]}\n";
  private static final String POOLS =
      "pools:\n  core: {labels: {pool: core}}\n  users: {labels: {pool: users}, gated: true}\n";
  private static final String STARTUP = "startup-taint.cluster-autoscaler.kubernetes.io";
  private static final String STARTUP_KEY = STARTUP + "/jhub.continuous-image-puller";
  private static final String BASE = "bases/nidhogg/nidhogg.yaml";
  private static final String CONFIGURATION = "overlays/eu/nidhogg/configmap-nidhogg.yaml";

  private final Workspace project;

  HarmfulGateTest(@TempDir Path root) {
    project = Samples.withExampleBases(root);
  }

  private Run compile(String region) {
    return project.region("eu", region).compile();
  }

  private Run compilesCleanly(String region) {
    Run run = compile(region).succeeds();
    assertThat(run.codes()).as(run.err()).isEmpty();
    return run;
  }

  private void configureBase(String yaml) {
    project.edit(BASE, "\"{}\"", "'" + yaml + "'");
  }

  private static String gate(String fields) {
    return "prePuller: {gate: {" + fields + "}}\n";
  }

  private static String listing(String taint) {
    return POOLS.replace("gated: true", "gated: true, taints: [" + taint + "]");
  }

  @Test
  void aPolicyMayNotAskToEvict() {
    compile(HUB + POOLS + gate("taintEffect: NoExecute")).isRefused("invalid-gate").says("evict");
  }

  @ParameterizedTest
  @CsvSource({"NoExecute, evict", "PreferNoSchedule, keeps no user off"})
  void thePrintedEffectReplacesAHarmfulOneOfTheBase(String effect, String harm) {
    configureBase("{taintEffect: " + effect + "}");

    Run run = compile(APPS + POOLS + GATE).isRefused("invalid-gate").says(harm);

    compilesCleanly(APPS + POOLS + Remedies.field(run, "prePuller"));
    assertThat(project.read(CONFIGURATION)).contains("\"taintEffect\": \"NoSchedule\"");
  }

  @Test
  void anEffectThatNidhoggDoesNotKnowIsNoSchedule() {
    configureBase("{taintEffect: noexecute}");

    assertThat(compilesCleanly(APPS + POOLS + GATE).out()).contains(GATE_KEY + ":NoSchedule");
  }

  @ParameterizedTest
  @CsvSource({
    "readiness.k8s.io/images, PreferNoSchedule, 1",
    "readiness.k8s.io/images, NoExecute, 0",
    GATE_KEY + ", NoExecute, 1"
  })
  void aWrittenGateMustBlockAndNidhoggsMustNotEvict(String key, String effect, int status) {
    String toleration = "{key: %s, operator: Exists, effect: %s}".formatted(key, effect);

    Run run = compile(HUB + POOLS + "prePuller: {extraTolerations: [" + toleration + "]}");

    assertThat(run.status()).as(run.err()).isEqualTo(status);
    assertThat(run.codes().contains("invalid-gate")).isEqualTo(status == 1);
  }

  @Test
  void aWrittenGateIsJudgedByTheConfigurationInTheBase() {
    Run run = compile(APPS + POOLS + WRITTEN).isRefused("invalid-gate").says("blocks nothing");
    compilesCleanly(APPS + POOLS + Remedies.field(run, "prePuller"));

    configureBase("{daemonsets: [{name: continuous-image-puller, namespace: jhub}]}");
    compilesCleanly(APPS + POOLS + WRITTEN);
    project.edit(BASE, "{daemonsets", "{taintEffect: NoExecute, daemonsets");
    project.compile().isRefused("invalid-gate").says("evict");
  }

  @ParameterizedTest
  @CsvSource({
    "example.org, example.org/team",
    "example, example.org/team",
    "hub.jupyter.org, hub.jupyter.org/dedicated",
    "node, node.kubernetes.io/unschedulable"
  })
  void aPrefixMayStartNoOtherTaint(String prefix, String stripped) {
    String pools = POOLS + "  team: {taints: [{key: example.org/team, effect: NoSchedule}]}\n";

    Run run =
        compile(APPS + pools + gate("taintNamePrefix: " + prefix))
            .isRefused("invalid-gate")
            .says("would remove the taint `" + stripped + "`");

    compilesCleanly(APPS + pools + Remedies.field(run, "prePuller"));
  }

  @Test
  void thePrefixThatCompileAdvisesWorksForNidhoggAndTheAutoscaler() {
    String advice = compilesCleanly(APPS + POOLS + GATE).out();
    String pasted =
        advice.lines().filter(line -> line.contains("prePuller:")).findFirst().orElseThrow().strip()
            + "\n";
    String pools = listing("{key: " + STARTUP_KEY + ", value: pending, effect: NoSchedule}");

    String out = compilesCleanly(APPS + pools + pasted).out();

    assertThat(out).containsOnlyOnce(STARTUP).contains(STARTUP_KEY + ":NoSchedule  on eu/users");
    assertThat(project.read(CONFIGURATION)).contains("\"taintNamePrefix\": \"" + STARTUP + "\"");
    assertThat(project.explain("eu", "hub", "continuous-image-puller").findValuesAsText("key"))
        .contains(STARTUP_KEY);
    compile(APPS + pools + GATE).isRefused("invalid-gate").says("but the gate is");
  }

  @Test
  void theAutoscalersPrefixMayNotStripAnotherAgentsStartupTaint() {
    project.base("cni", Samples.daemonSet("cni", "tolerations: [{key: " + STARTUP + "/cni}]"));

    compile(APPS + "  cni: {base: bases/cni}\n" + POOLS + gate("taintNamePrefix: " + STARTUP))
        .isRefused("invalid-gate")
        .says(STARTUP + "/cni", "ignore-taint");
  }

  @Test
  void noNodeIsToldToStartWithATaintThatNothingRemoves() {
    String both = "prePuller: {gate: nidhogg, extraTolerations: [{key: spot, operator: Exists}]}";

    assertThat(compilesCleanly(APPS + POOLS + both).out())
        .contains(GATE_KEY)
        .doesNotContain("spot");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          quay.io/uswitch/nidhogg:v0.3.0 |                               | cannot read
          quay.io/uswitch/nidhogg:v0.4.0 |                               |
          quay.io/uswitch/nidhogg:latest | taintNamePrefix: example.org  | ignores
          mirror.example/nidhogg:v0.4.0  | taintRemovalDelayInSeconds: 5 | ignores
          pelotech/nidhogg:v0.5.0        | taintNamePrefix: example.org  |
          """)
  void aSettingNeedsAVersionThatReadsIt(String image, String setting, String lack) {
    project.edit(BASE, "pelotech/nidhogg:v0.8.1", image);
    String region = APPS + POOLS + (setting == null ? GATE : gate(setting));

    if (lack == null) {
      compilesCleanly(region);
    } else {
      compile(region).isRefused("unsupported-version").says(lack);
    }
  }

  @Test
  void theOriginalKeepsItsOwnPrefixWhateverItsBaseSays() {
    configureBase("{taintNamePrefix: example.org}");
    project.edit(BASE, "pelotech/nidhogg:v0.8.1", "quay.io/uswitch/nidhogg:v0.4.0");

    assertThat(compilesCleanly(APPS + POOLS + GATE).out()).contains(GATE_KEY);
  }

  @ParameterizedTest
  @CsvSource({"0.6.1, '', 1", "0.6.1, v0.6.0, 0", "0.6.2, '', 0", "0.8.1, v0.5.3, 1", "0.x, '', 0"})
  void poolsWithPullersOfTheirOwnNeedAVersionThatUsesTheirSelectors(
      String chart, String tag, int status) {
    Route.FLUX
        .install(project, "nidhogg", "image: {tag: '" + tag + "'}")
        .edit("bases/demo/manifests.yaml", "chart: nidhogg", "chart: nidhogg, version: " + chart);
    String region =
        HUB
            + """
              staging: {base: bases/jupyterhub, namespace: staging}
              nidhogg: {base: bases/demo}
            pools:
              core: {labels: {pool: core}}
              a: {labels: {pool: a}, gated: [hub]}
              b: {labels: {pool: b}, gated: [staging]}
            rules:
              - {name: a, match: {apps: [hub], roles: [user]}, pools: [a]}
              - {name: b, match: {apps: [staging], roles: [user]}, pools: [b]}
            """
            + GATE;

    if (status == 0) {
      compilesCleanly(region);
    } else {
      compile(region).isRefused("unsupported-version").says("gate every node");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {GATE, WRITTEN})
  void saysWhenNothingRunsNidhogg(String gate) {
    assertThat(compile(HUB + POOLS + gate).succeeds().codes()).containsExactly("gate-not-run");
  }

  @Test
  void thePrintedTaintGivesAGatedPoolItsGate() {
    Run run = compile(APPS + POOLS).isRefused("invalid-gate");

    compilesCleanly(APPS + POOLS + Remedies.field(run, "prePuller"));
  }

  private String withAgents(String podFields) {
    configureBase("{daemonsets: [{name: cni, namespace: sys}, {name: dns, namespace: sys}]}");
    project.base("agents", Samples.daemonSet("cni", podFields), Samples.daemonSet("dns", ""));
    return APPS + "  agents: {base: bases/agents, namespace: sys}\n" + POOLS;
  }

  @Test
  void thePrintedRulesLetWatchedDaemonSetsStartInSomeOrder() {
    String region = withAgents("");
    region +=
        Remedies.field(
            compile(region + GATE).isRefused("invalid-gate", "invalid-gate"), "prePuller");
    String rules = Remedies.items(compile(region).isRefused("gate-never-opens"), "name");

    compilesCleanly(region + "rules:\n" + rules);

    String pullersAlone = rules.replaceAll(".*-starts.*\n", "");
    compile(region + "rules:\n" + pullersAlone)
        .isRefused("gate-never-opens")
        .says("sys/cni, sys/dns");
  }

  @Test
  void aWatchedDaemonSetMustReachThemAsAdmitted() {
    String region = withAgents("runtimeClassName: core") + gate("keepDaemonSets: true");
    project.base(
        "agents",
        Samples.daemonSet("cni", "runtimeClassName: core"),
        "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: core}, scheduling:"
            + " {nodeSelector: {pool: core}}}");

    compile(region).says("DaemonSet/cni of app agents: nidhogg watches it, but it cannot reach");
  }

  @Test
  void aWatchedDaemonSetMustReachTheGatedPools() {
    compile(withAgents("nodeSelector: {pool: core}") + gate("keepDaemonSets: true"))
        .says("DaemonSet/cni of app agents: nidhogg watches it, but it cannot reach");
  }

  @Test
  void thePrintedHintLetsAReleaseWithOtherValuesBeConfigured() {
    project.base("demo", Route.helmRelease("nidhogg", "valuesFrom: [{kind: Secret, name: more}]"));
    String region = HUB + "  nidhogg: {base: bases/demo, releases: {demo: {%s}}}\n" + POOLS + GATE;

    Run run = compile(region.formatted("")).isRefused("hidden-values");

    compilesCleanly(region.formatted(Remedies.field(run, "onlyInlinePlacement").strip()));
  }
}
