package berth.verify;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testbed.Programs;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pods that Dask Gateway and BinderHub start, by the real Helm and Python. */
class DaskAndBinderIT {
  private static final String POOLS =
      """
      pools:
        core: {labels: {pool: core}}
        work: {labels: {pool: work, disk: ssd}, selectBy: [pool], taints: [{key: work, effect: NoSchedule}]}
      """;
  private static final String PLACE =
      """
      rules:
        - name: work
          match: {roles: [dask, build]}
          pools: [work]
        - name: ssd
          match: {kinds: [DaskWorker, BinderBuild]}
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 1, preference: {matchExpressions: [{key: new, operator: In, values: ["true"]}]}}
      """;
  private static final String BUILD = "BinderBuild/binder-build";
  private static final String WORKER = "DaskWorker/dask-worker";

  private final Workspace project;

  DaskAndBinderIT(@TempDir Path root) {
    project =
        new Workspace(root)
            .copy(Installer.CHARTS.resolve("dask"), "vendor/campus/charts/dask")
            .copy(Installer.CHARTS.resolve("binder"), "vendor/campus/charts/binder")
            .write("vendor/campus/Chart.yaml", "{apiVersion: v2, name: campus, version: 1.0.0}");
  }

  private Run compile(String values, String region) {
    return project
        .region("eu", Installer.HELM_UPGRADE.install(project, "campus", values) + region)
        .compile();
  }

  private static String python(String code, String input) {
    return Programs.command("python", "-B", "-c", code)
        .in(Installer.CHARTS.getParent())
        .stdin(input)
        .output();
  }

  private static JsonNode buildPod(Map<String, JsonNode> objects) {
    String values = objects.get("Secret/binder").get("stringData").elements().next().asText();
    return Yaml.json(
            python(
                "import json, sys, binderhub.build as b; b.build(json.load(sys.stdin))",
                Yaml.parse(values).toString()))
        .get("spec");
  }

  private static Where daskPod(Map<String, JsonNode> objects, String part) {
    String config = objects.get("ConfigMap/api-dask").at("/data/dask_gateway_config.py").asText();
    String values =
        python("import sys; exec(sys.stdin.read()); print(json.dumps(_PROPERTIES))", config);
    return Where.ofPod(Yaml.json(values).at("/gateway/backend/" + part + "/extraPodConfig"));
  }

  @ParameterizedTest
  @CsvSource({"FLUX, false", "ARGO_OBJECT, true", "ARGO_STRING, false", "HELM_UPGRADE, true"})
  void placesThemInsideAnotherChart(Installer installer, boolean service) {
    String app = installer.install(project, "campus", "binder: {service: " + service + "}");

    Run run = project.region("eu", app + POOLS + PLACE).compile().succeeds();

    assertThat(run.out()).contains("Every workload has a pool.");
    assertThat(project.files("overlays").toString()).doesNotContain("CANARY");
    Map<String, JsonNode> objects = installer.deploy(project, "campus");
    Map<String, Where> real = Installer.pods(objects);
    real.put("DaskScheduler/dask-scheduler", daskPod(objects, "scheduler"));
    real.put(WORKER, daskPod(objects, "worker"));
    JsonNode build = buildPod(objects);
    real.put(BUILD, Where.ofPod(build));
    assertThat(Where.planned(project)).isEqualTo(real);
    assertThat(real.get(WORKER).tolerated()).containsExactlyInAnyOrder("default", "work");
    assertThat(real.get(BUILD).selector()).isEqualTo(Map.of("pool", "work"));
    assertThat(real.get("DaemonSet/engine").selector()).isEqualTo(Map.of("pool", "work"));
    assertThat(build.at("/affinity/podAntiAffinity").isObject()).isTrue();
  }

  @Test
  void aBuildKeepsTheOlderSelectorWhenItGetsOneOfItsOwn() {
    compile(
            "binder: {config: {BinderHub: {build_node_selector: {old: x}}}}",
            "rules: [{name: r, match: {kinds: [BinderBuild]}, nodeSelector: {new: z}}]")
        .succeeds();

    Map<String, JsonNode> objects = Installer.HELM_UPGRADE.deploy(project, "campus");
    assertThat(Where.ofPod(buildPod(objects)).selector()).isEqualTo(Map.of("old", "x", "new", "z"));
    assertThat(Installer.pods(objects).get("DaemonSet/engine").selector()).containsOnlyKeys("old");
  }

  @Test
  void aBuildNeedsItsEngineOnTheNode() {
    compile("{}", POOLS + "rules: [{name: r, match: {kinds: [BinderBuild]}, pools: [work]}]")
        .says("error[agent-needed]", "`match: {roles: [build]}`", "DaemonSet/engine");
    compile("{}", POOLS + "rules: [{name: r, match: {roles: [build]}, pools: [work]}]").succeeds();
  }

  @Test
  void aDescribedWorkerIsTheWorker() {
    String app =
        "apps: {demo: {chart: vendor/campus, releases: {demo: {pods: [{name: big, tolerations:"
            + " dask.gateway.backend.worker.extraPodConfig.tolerations}]}}}}\n";
    String rule =
        "rules: [{name: r, match: {names: [demo/big]}, tolerations: [{key: a, operator: Exists}]}]";

    project.write("values.yaml", "{}").region("eu", app + rule).compile().succeeds();

    assertThat(daskPod(Installer.HELM_UPGRADE.deploy(project, "campus"), "worker").tolerated())
        .containsExactlyInAnyOrder("default", "a");
    assertThat(Where.planned(project)).containsKey(WORKER).doesNotContainKey("Release/demo/big");
  }

  @Test
  void codeThatPlacesWorkersLeavesOnlyThemUnproved() {
    String values =
        "dask: {gateway: {extraConfig: \"# scheduler_extra_pod_config\\n"
            + "worker_extra_pod_config = {}\"}}";

    assertThat(compile(values, POOLS).succeeds().says(WORKER).out()).contains("Unproved: 1");
    compile(values, "rules: [{name: r, match: {roles: [dask]}, nodeSelector: {a: b}}]")
        .isRefused("hidden-values")
        .says("`exclude: {kinds: [DaskWorker]}`");
  }

  private Run compileBase(String values, String region) {
    project.write("values.yaml", values);
    String manifests =
        Programs.command("helm", "template", "demo", "vendor/campus", "--values", "values.yaml")
            .in(project.root())
            .output();
    return project.base("demo", manifests).region("eu", Route.APP + region).compile();
  }

  @Test
  void aBaseOfManifestsIsCheckedButNotPlaced() {
    String values =
        "dask: {gateway: {backend: {worker: {extraPodConfig: {nodeSelector: {pool: work}}}}}}";
    String rule = "rules: [{name: r, match: {kinds: [%s]}, nodeSelector: {pool: work}}]";

    assertThat(compileBase(values, POOLS).isRefused("no-pool").says(WORKER).err())
        .doesNotContain("CANARY");
    compileBase(values, rule.formatted("DaskWorker")).succeeds();
    compileBase(values, rule.formatted("DaskScheduler, BinderBuild"))
        .isRefused("cannot-place", "cannot-place")
        .says(
            "`gateway.backend.scheduler.extraPodConfig.nodeSelector`",
            "`exclude: {kinds: [BinderBuild]}`");
  }

  @Test
  void refusesAnAmountThatTheServiceWouldRefuse() {
    compile("dask: {gateway: {backend: {worker: {memory: {request: 4Gi}}}}}", "")
        .isRefused("invalid-pod")
        .says("`gateway.backend.worker.memory.request`");
  }
}
