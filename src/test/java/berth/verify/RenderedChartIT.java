package berth.verify;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.Remedies;
import berth.compile.platform.Where;
import berth.testing.Differences;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A chart that berth has never seen gets exactly the plan, as the real Helm renders it. */
class RenderedChartIT {
  private static final String POOLS =
      """
      pools:
        a: {labels: {pool: a, kubernetes.io/os: linux}, selectBy: [pool], taints: [{key: spot, effect: NoSchedule}]}
        b: {labels: {pool: b, kubernetes.io/os: linux}, selectBy: [pool], taints: [{key: spot, effect: NoSchedule}]}
      """;
  private static final String VALUES =
      """
      global: {tolerations: [{key: everywhere, operator: Exists}]}
      server: {password: CANARY-2}
      components: {api: {replicas: 1}}
      """;
  private static final String TOLERATE = "tolerations: [{key: spot, operator: Exists}]";

  private final Workspace project;

  RenderedChartIT(@TempDir Path root) {
    project = Installer.withHabits(root);
  }

  private Run compile(Installer installer, String values, String region) {
    return project.region("eu", installer.install(project, "habits", values) + region).compile();
  }

  private Map<String, Where> deployedAsPlanned(Installer installer) {
    Map<String, JsonNode> objects = installer.deploy(project, "habits");
    assertThat(Installer.pods(objects)).isEqualTo(Where.planned(project));
    assertThat(Differences.between(Installer.plain(project, "habits"), objects).keySet())
        .allMatch(
            path ->
                path.matches(
                    ".*/(tolerations|nodeSelector|affinity|checksum/config|token|settings)\\b.*"));
    assertThat(objects.get("Deployment/server").findValue("podAntiAffinity")).isNotNull();
    assertThat(project.files("overlays").toString()).doesNotContain("CANARY");
    return Installer.pods(objects);
  }

  @ParameterizedTest
  @EnumSource
  void placesEveryPodThroughValuesAndLosesNothing(Installer installer) {
    Run run =
        compile(
            installer,
            VALUES,
            POOLS + "rules: [{name: all, match: {kinds: ['*']}, pools: [a, b]}]");

    assertThat(run.succeeds().out()).contains("6 of 6 workloads", "Every workload has a pool.");
    Map<String, Where> pods = deployedAsPlanned(installer);
    assertThat(pods.get("Deployment/server").tolerated())
        .containsExactlyInAnyOrder("default", "spot");
    assertThat(pods.get("Deployment/webhook").tolerated())
        .containsExactlyInAnyOrder("everywhere", "spot");
    assertThat(pods.get("StatefulSet/cache").tolerated())
        .containsExactlyInAnyOrder("storage", "spot");
    assertThat(project.files("overlays").toString()).doesNotContain("postRenderers");
    // The hook's name is random.
    project.run("check").succeeds();
  }

  @ParameterizedTest
  @EnumSource
  void removesASelectorOfTheChartsDefaults(Installer installer) {
    compile(
            installer,
            VALUES,
            "rules: [{name: r, match: {names: [server]}, override: true, nodeSelector:"
                + " {kubernetes.io/os: null, a: b}}]")
        .succeeds();

    assertThat(deployedAsPlanned(installer).get("Deployment/server").selector())
        .containsOnlyKeys("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cleanup: {enabled: true} | cleanup | Job/cleanup",
        "agent: {}                | agent   | would give it to Job/setup-* too",
        "runner: {enabled: true}  | runner  | `runner.tolerations` also sets"
      })
  void whatNoValueReachesAloneIsPostRenderedUnderFluxAndNamedElsewhere(
      String values, String pod, String reason) {
    String rule = "rules: [{name: r, match: {names: [" + pod + "]}, " + TOLERATE + "}]";
    compile(Installer.ARGO_OBJECT, values, rule)
        .isRefused("cannot-place")
        .says("/" + pod + " of app demo", reason);
    compile(Installer.HELM_UPGRADE, values, rule).isRefused("cannot-place");

    compile(Installer.FLUX, values, rule).succeeds();

    assertThat(deployedAsPlanned(Installer.FLUX).values())
        .filteredOn(where -> where.tolerated().contains("spot"))
        .hasSize(1);
  }

  @Test
  void aSharedValueNeverCarriesTheExclusiveToleration() {
    String gate =
        "prePuller: {match: {names: [agent]}, extraTolerations: [{key: gate, operator: Exists}]}";
    compile(Installer.ARGO_OBJECT, VALUES, gate).isRefused("cannot-place");

    compile(Installer.FLUX, VALUES, gate).succeeds();

    Map<String, Where> pods = deployedAsPlanned(Installer.FLUX);
    assertThat(pods.get("DaemonSet/agent").tolerated()).containsExactly("gate");
    assertThat(pods.get("Job/setup-*").tolerated()).isEmpty();
  }

  @Test
  void aPostRenderedHookIsUnprovedUntilTheReleaseSaysThatHooksAreSeen() {
    String region =
        Installer.FLUX.install(project, "habits", "cleanup: {enabled: true}") + POOLS + TOLERATE;
    project
        .region("eu", region)
        .edit("bases/demo/manifests.yaml", "postRenderStrategy: combined", "#STRATEGY");
    Run run = project.compile().succeeds().says("Job/cleanup");
    assertThat(run.out()).contains("Unproved: 1;");

    project.edit(
        "bases/demo/manifests.yaml", "#STRATEGY", Remedies.field(run, "postRenderStrategy"));
    assertThat(project.compile().succeeds().out()).contains("Every workload has a pool.");

    project
        .edit("bases/demo/manifests.yaml", "combined", "nohooks")
        .compile()
        .isRefused("cannot-place");
  }

  @Test
  void aListWithOtherThingsInItIsPatchedInPlaceAndNeverCopied() {
    String values = "workers: [{name: w, token: CANARY, tolerations: []}]";
    String rule = "rules: [{name: r, match: {names: [w]}, " + TOLERATE + "}]";
    compile(Installer.HELM_UPGRADE, values, rule)
        .isRefused("cannot-place")
        .says("would have to copy");

    for (Installer installer : List.of(Installer.ARGO_OBJECT, Installer.ARGO_STRING)) {
      compile(installer, values, rule).succeeds();
      assertThat(deployedAsPlanned(installer).get("Deployment/w").tolerated())
          .containsExactly("spot");
    }
  }

  @Test
  void placementSurvivesAPostRendererThatReplacesTheField() {
    String region = Installer.FLUX.install(project, "habits", VALUES);
    String erase =
        "[{op: add, path: /spec/template/spec/tolerations, value: [{key: theirs, operator:"
            + " Exists}]}]";
    project.edit(
        "bases/demo/manifests.yaml",
        "  values:",
        "  postRenderers: [{kustomize: {patches: [{target: {name: server, kind: Deployment}, patch:"
            + " '- "
            + erase.substring(1, erase.length() - 1)
            + "'}]}}]\n  values:");

    project.region("eu", region + TOLERATE).compile().succeeds();

    Map<String, Where> pods = Installer.pods(Installer.FLUX.deploy(project, "habits"));
    assertThat(pods).isEqualTo(Where.planned(project));
    assertThat(pods.get("Deployment/server").tolerated())
        .containsExactlyInAnyOrder("theirs", "spot");
  }

  @Test
  void aValueThatTheSchemaRefusesIsNotWritten() {
    project.write(
        "vendor/habits/values.schema.json",
        "{\"properties\": {\"agent\": {\"additionalProperties\": false}}}");

    compile(Installer.ARGO_OBJECT, VALUES, TOLERATE)
        .isRefused("cannot-place")
        .says("DaemonSet/agent");
    compile(Installer.FLUX, VALUES, TOLERATE).succeeds();

    deployedAsPlanned(Installer.FLUX);
  }

  @Test
  void describedPodsKeepTheirNamesAndAddThoseThatStartLater() {
    String hints =
        "releases: {demo: {pods: [{name: web, tolerations: server.tolerations}, {name: job,"
            + " tolerations: %s}]}}";
    String region =
        Installer.FLUX
                .install(project, "habits", "runner: {enabled: true}")
                .replace("namespace: demo", "namespace: demo, " + hints)
            + "rules: [{name: r, match: {kinds: [HelmRelease], names: [demo/web, demo/job]}, "
            + TOLERATE
            + "}]";

    project.region("eu", region.formatted("jobs.tolerations")).compile().succeeds();

    Map<String, JsonNode> objects = Installer.FLUX.deploy(project, "habits");
    assertThat(objects.get("ConfigMap/runner").at("/data/jobs").asText()).contains("spot");
    assertThat(Installer.pods(objects))
        .allSatisfy(
            (name, where) ->
                assertThat(where.tolerated().contains("spot"))
                    .isEqualTo(name.equals("Deployment/server")));
    project
        .region("eu", region.formatted("jbos.tolerations"))
        .compile()
        .isRefused("cannot-place")
        .says("makes no use");
  }

  @Test
  void aReleasesNameMatchesAllItsPodsAndTheirKindsAreReal() {
    compile(Installer.FLUX, VALUES, TOLERATE + "\nexclude: {kinds: [HelmRelease], names: [demo]}")
        .succeeds();
    assertThat(project.files("overlays")).containsOnlyKeys("eu/demo/kustomization.yaml");

    compile(
            Installer.FLUX,
            VALUES,
            "rules: [{name: r, match: {kinds: [Deployment], names: [demo]}, " + TOLERATE + "}]")
        .isRefused("unmatched-rule");

    compile(Installer.FLUX, VALUES, TOLERATE + "\nexclude: {kinds: [DaemonSet]}").succeeds();
    assertThat(deployedAsPlanned(Installer.FLUX).get("DaemonSet/agent").tolerated()).isEmpty();
  }

  @Test
  void randomRulesAreEitherExactOrRefusedByName() {
    List<String> names =
        List.of("server", "webhook", "agent", "setup-*", "cache", "app-api", "runner", "cleanup");
    List<String> settings =
        List.of(
            TOLERATE,
            "tolerations: [{key: 'a.b/c', operator: Equal, value: '010', effect: NoExecute,"
                + " tolerationSeconds: 5}]",
            "nodeSelector: {example.com/disk: 'true'}",
            "pools: [a, b]",
            "nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 3,"
                + " preference: {matchExpressions: [{key: z, operator: Exists}]}}]}");
    int exact = 0;
    for (int seed = 0; seed < Integer.getInteger("berth.rounds", 12); seed++) {
      Random random = new Random(seed * 7919L);
      Installer installer =
          seed % 2 == 0
              ? Installer.FLUX
              : List.of(Installer.ARGO_OBJECT, Installer.ARGO_STRING, Installer.HELM_UPGRADE)
                  .get(random.nextInt(3));
      List<String> picked = names.subList(0, installer == Installer.FLUX ? names.size() : 6);
      StringBuilder rules =
          new StringBuilder(
              "pools: {a: {labels: {pool: a, kubernetes.io/os: linux, example.com/disk: 'true'},"
                  + " selectBy: [pool]}, b: {labels: {pool: b}}}\n"
                  + "rules:\n");
      for (String setting : settings) {
        List<String> some =
            picked.stream()
                .filter(name -> random.nextBoolean())
                .map(name -> "'" + name + "'")
                .toList();
        if (!some.isEmpty() && !(setting.contains("preferred") && some.contains("'agent'"))) {
          rules.append(
              "- {name: r%d, match: {names: %s}, %s}\n"
                  .formatted(settings.indexOf(setting), some, setting));
        }
      }
      Run run =
          compile(
              installer,
              VALUES + "runner: {enabled: true}\ncleanup: {enabled: true}",
              rules.toString());
      if (run.status() == 0 || installer == Installer.FLUX) {
        run.succeeds();
        deployedAsPlanned(installer);
        exact++;
      } else {
        assertThat(run.err())
            .as("seed " + seed)
            .containsPattern("cannot-place]: (DaemonSet/agent|Job/setup)");
      }
    }
    assertThat(exact).isPositive();
  }
}
