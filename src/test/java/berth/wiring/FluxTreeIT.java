package berth.wiring;

import static berth.wiring.SyncSamples.OPEN_POOL;
import static berth.wiring.SyncSamples.POOLS;
import static berth.wiring.SyncSamples.RULE;
import static berth.wiring.SyncSamples.adopt;
import static berth.wiring.SyncSamples.flux;
import static berth.wiring.SyncSamples.printedEdits;
import static berth.wiring.SyncSamples.web;
import static berth.wiring.SyncSamples.workloads;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Where;
import berth.testbed.HelmUser;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real Flux builds trees that berth has placed. */
class FluxTreeIT {
  private static final String ROOT = flux("flux-system", "./clusters/eu", "");
  private static final String REGION = "entry: clusters/eu\n" + POOLS;

  @TempDir Path root;
  private Workspace project;

  @BeforeEach
  void bootstrap() {
    project =
        new Workspace(root)
            .write("clusters/eu/flux-system/kustomization.yaml", "resources: [sync.yaml]\n")
            .write("clusters/eu/flux-system/sync.yaml", ROOT)
            .region("eu", REGION + RULE);
  }

  private void placesEveryPodAndChangesNothingElse(int pods) {
    Map<String, JsonNode> before = FluxCluster.sync(project, ROOT);
    project.run("check", "--ignore-stale").isRefused("not-deployed");
    assertThat(adopt(project).out()).contains("Every workload has a pool.");

    Map<String, JsonNode> after = FluxCluster.sync(project, ROOT);
    assertThat(FluxCluster.pods(after))
        .hasSize(pods)
        .isEqualTo(Where.planned(project))
        .allSatisfy((name, where) -> assertThat(where.tolerated()).contains("apps"));
    assertThat(FluxCluster.withoutPlacement(after)).isEqualTo(FluxCluster.withoutPlacement(before));
    project.run("check").succeeds();

    project.region("eu", "entry: clusters/eu\n").compile().succeeds();
    assertThat(project.files("overlays")).containsOnlyKeys("eu/_entry/kustomization.yaml");
    assertThat(FluxCluster.sync(project, ROOT)).isEqualTo(before);
  }

  @Test
  void everyWayThatFluxBuilds() {
    HelmUser.writeChart(root.resolve("charts/cache"), "cache", "1.0.0", "api");
    project
        .write("clusters/eu/own.yaml", web("top", ""))
        .write(
            "clusters/eu/more/syncs.yaml",
            flux(
                    "teams",
                    "./teams",
                    """
                    patches: [{target: {kind: Kustomization}, patch: '{kind: Kustomization, metadata: {name: any}, spec: {patches: [
                      {target: {kind: Deployment}, patch: "- {op: add, path: /spec/template/spec/tolerations, value: [{key: own, operator: Exists}]}"}]}}'}],
                    postBuild: {substitute: {TEAM: shop}}\
                    """)
                + flux(
                    "shipped", "./production", "sourceRef: {kind: ExternalArtifact, name: apps}"))
        .write(
            "clusters/eu/artifacts.yaml",
            """
            apiVersion: source.extensions.fluxcd.io/v1beta1
            kind: ArtifactGenerator
            metadata: {name: apps, namespace: flux-system}
            spec:
              sources: [{alias: repo, kind: GitRepository, name: flux-system}]
              artifacts:
                - name: apps
                  copy:
                    - {from: "@repo/shipped/common/**", to: "@artifact/base/"}
                    - {from: "@repo/shipped/eu/**", to: "@artifact/production/"}
            """)
        .write("shipped/eu/kustomization.yaml", "namespace: cache\nresources: [../base]\n")
        .write("shipped/common/kustomization.yaml", "resources: [release.yaml]\n")
        .write(
            "shipped/common/release.yaml",
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: cache}
            spec:
              chart: {spec: {chart: charts/cache, sourceRef: {kind: GitRepository, name: flux-system}}}
              values: {api: {tolerations: [{key: own, operator: Exists}]}}
            """)
        .write(
            "teams/settings.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: flux-system},"
                + " data: {APP: cart}}")
        .write(
            "teams/shop.yaml",
            flux(
                "shop",
                "./apps/${TEAM}",
                "targetNamespace: shop, namePrefix: eu-, components: [../worker], postBuild:"
                    + " {substituteFrom: [{kind: ConfigMap, name: settings}]}"))
        .write(
            "apps/shop/kustomization.yaml",
            "resources: [../outside.yaml]\n"
                + "configMapGenerator: [{name: text, files: [../outside.txt]}]\n")
        .write("apps/outside.txt", "text\n")
        .write("apps/outside.yaml", web("'${APP}'", ""))
        .write(
            "apps/worker/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1alpha1\n"
                + "kind: Component\n"
                + "resources: [worker.yaml]\n")
        .write("apps/worker/worker.yaml", web("worker", "nodeSelector: {pool: '${POOL:=apps}'}"));

    assertThat(workloads(project))
        .containsExactly(
            "flux-system Deployment/top",
            "shipped Deployment/cache-api",
            "shop Deployment/eu-cart",
            "shop Deployment/eu-worker");
    placesEveryPodAndChangesNothingElse(4);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void randomTrees(long seed) {
    Random random = new Random(seed);
    List<String> folders = new ArrayList<>(List.of("clusters/eu"));
    for (int i = 0; i < 5; i++) {
      String folder = "apps/a" + i;
      String options =
          pick(random, "", "nameSuffix: -s, ")
              + pick(random, "", "postBuild: {substitute: {A: b}}, ")
              + pick(
                  random,
                  "",
                  "patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/replicas,"
                      + " value: 2}'}]");
      project.write(
          folders.get(random.nextInt(folders.size())) + "/sync" + i + ".yaml",
          flux("a" + i, folder, options));
      project.write(
          folder + "/web.yaml",
          web(
              "web" + i,
              pick(
                  random,
                  "",
                  "tolerations: []",
                  "tolerations: [{key: own, operator: Exists}]",
                  "nodeSelector: {pool: apps}")));
      folders.add(folder);
    }
    for (String folder : folders) {
      if (random.nextBoolean()) {
        Set<String> names =
            new TreeSet<>(
                project.files(folder).keySet().stream()
                    .map(name -> name.replaceAll("/.*", ""))
                    .toList());
        project.write(
            folder + "/kustomization.yaml",
            "resources: " + names + "\n" + pick(random, "", "commonAnnotations: {team: a}\n"));
      }
    }

    placesEveryPodAndChangesNothingElse(5);
  }

  private static String pick(Random random, String... options) {
    return options[random.nextInt(options.length)];
  }

  @Test
  void aLaterPatchThatUndoesThePlacementIsAnErrorUntilItComesFirst() {
    String patch =
        "patches: [{target: {name: web}, patch: '{kind: Kustomization, metadata: {name: web}, spec:"
            + " {patches: []}}'}]\n";
    String resources = "resources: [flux-system, web.yaml]\n";
    project
        .write("clusters/eu/web.yaml", flux("web", "apps/web", "patches: []"))
        .write("apps/web/web.yaml", web("web", ""))
        .write(
            "clusters/eu/kustomization.yaml",
            resources + "components: [../../overlays/eu/_entry]\n" + patch);
    project.compile().isRefused("patch-undone").says("spec.patches", "Kustomization/web");
    assertThat(project.files("overlays")).isEmpty();

    project
        .write(
            "clusters/own/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + patch)
        .write(
            "clusters/eu/kustomization.yaml",
            resources + "components: [../own, ../../overlays/eu/_entry]\n")
        .compile()
        .succeeds();
    assertThat(FluxCluster.pods(FluxCluster.sync(project, ROOT)).get("Deployment/web").tolerated())
        .containsExactly("apps");
  }

  @Test
  void aPatchThatComesAfterASyncsOwnIsSeenToo() {
    project
        .write("clusters/eu/web.yaml", flux("web", "apps/web", ""))
        .write("apps/web/web.yaml", web("web", "tolerations: []"))
        .write(
            "apps/web/kustomization.yaml",
            """
            resources: [web.yaml]
            patchesJson6902: [{target: {kind: Deployment, name: web}, patch: '[{"op": "replace", "path": "/spec/template/spec/tolerations", "value": []}]'}]
            """)
        .compile()
        .isRefused("patch-undone", "not-deployed")
        .says("spec.template.spec.tolerations");
  }

  @Test
  void aValueThatAPatchWouldChangeInPassingIsRefused() {
    project
        .write("clusters/eu/web.yaml", flux("web", "apps/web", ""))
        .write(
            "apps/web/web.yaml",
            web("web", "").replace("  name: web", "  name: web\n  annotations: {version: 1.10}"))
        .compile()
        .isRefused("inexact-patch", "not-deployed")
        .says("metadata.annotations.version");
  }

  @Test
  void aRenderedHubGetsItsHookThroughAComponent() {
    project
        .copy(Path.of("examples/bases/jupyterhub"), "apps/hub")
        .write("clusters/eu/hub.yaml", flux("hub", "apps/hub", "targetNamespace: jhub"));
    adopt(project);

    Map<String, JsonNode> objects = FluxCluster.sync(project, ROOT);
    assertThat(
            objects
                .get("Deployment/jhub/hub")
                .at("/spec/template/spec/volumes")
                .findValues("configMap"))
        .map(volume -> objects.get("ConfigMap/jhub/" + volume.get("name").asText()))
        .anySatisfy(hook -> assertThat(String.valueOf(hook)).contains("KubeSpawner", "NoSchedule"));
    project.run("check").succeeds();
  }

  @Test
  void aSourceThatLeavesOutTheOverlaysIsMendedByThePrintedLine() {
    project
        .write(".sourceignore", "/*\n!/clusters/\n")
        .write("clusters/eu/.sourceignore", "old.yaml\n")
        .write("clusters/eu/old.yaml", web("old", ""))
        .write("clusters/eu/web.yaml", web("web", ""));
    assertThat(printedEdits(project).values())
        .singleElement()
        .asString()
        .contains("web.yaml")
        .doesNotContain("old.yaml");
    project.write(
        "clusters/eu/kustomization.yaml",
        "resources: [flux-system, web.yaml]\ncomponents: [../../overlays/eu/_entry]\n");

    project.compile().isRefused("invalid-sync").says("`!/overlays/eu/`");
    project.write(".sourceignore", "/*\n!/clusters/\n!/overlays/eu/\n").compile().succeeds();
  }

  @Test
  void aVariableThatBerthCannotReadMattersOnlyInPlacement() {
    project
        .region("eu", "entry: clusters/eu\n" + OPEN_POOL)
        .write(
            "clusters/eu/web.yaml",
            flux(
                "web",
                "apps/web",
                "postBuild: {substituteFrom: [{kind: Secret, name: elsewhere}]}"))
        .write("apps/web/a.yaml", web("named", "hostname: '${HOST}'"))
        .write("apps/web/b.yaml", web("selecting", "nodeSelector: {pool: '${POOL:=general}'}"));
    Workspace.Run unread =
        project.run("check").succeeds().says("Deployment/selecting", "`variables: {POOL: VALUE}`");
    assertThat(unread.out()).contains("Proved to have a pool: 1 workload. Unproved: 1");

    project
        .region("eu", "entry: clusters/eu\nvariables: {POOL: gone}\n" + OPEN_POOL)
        .run("check")
        .isRefused("no-pool");
  }

  @Test
  void aBuildReadsNoFileOutsideTheProject() {
    Workspace inner = new Workspace(root.resolve("inner")).region("eu", "entry: app\n");
    project.write("secret.txt", "hunter2");
    for (String path : List.of("../../secret.txt", root.resolve("secret.txt").toString())) {
      inner.write(
          "app/kustomization.yaml",
          "configMapGenerator: [{name: leak, files: ['" + path + "']}]\n");
      assertThat(inner.compile().isRefused("kustomize-failed").err()).doesNotContain("hunter2");
    }
  }

  @Test
  void twoRegionsCannotBothPatchOneEntry() {
    project
        .write("clusters/eu/web.yaml", web("web", "tolerations: []"))
        .region("us", "entry: clusters/eu\ntolerations: [{key: us, operator: Exists}]\n")
        .write(
            "clusters/eu/kustomization.yaml",
            "resources: [flux-system, web.yaml]\n"
                + "components: [../../overlays/eu/_entry, ../../overlays/us/_entry]\n");

    Workspace.Run run = project.compile();
    assertThat(run.status()).isOne();
    assertThat(run.codes()).isNotEmpty().isSubsetOf("patch-undone", "inexact-patch");
  }

  @Test
  void variablesInNamesAndInWhatARuleOverrides() {
    project
        .region("eu", REGION + "rules: [{name: all, pools: [apps], override: true}]")
        .write(
            "clusters/eu/web.yaml",
            flux("web", "apps/web", "postBuild: {substitute: {APP: web, POOL: old}}"))
        .write("apps/web/web.yaml", web("'${APP}'", "nodeSelector: {pool: '${POOL}'}"));
    placesEveryPodAndChangesNothingElse(1);
  }

  static List<String> waysToPassADefaultOn() {
    return List.of(
        flux("web", "apps/web", "postBuild: {substitute: {POOL: '${UNREAD:=general}'}}"),
        flux(
            "web",
            "apps/web",
            "patches: [{target: {kind: Deployment}, patch: '- {op: add, path:"
                + " /spec/template/spec/nodeSelector/pool, value: \"${UNREAD:=general}\"}'}]"),
        flux("web", "apps/web", "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}")
            + "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace:"
            + " flux-system}, data: {POOL: '${UNREAD:=general}'}}");
  }

  @ParameterizedTest
  @MethodSource("waysToPassADefaultOn")
  void aDefaultProvesNothingWhereverItIsPassed(String objects) {
    project
        .region("eu", "entry: clusters/eu\n" + OPEN_POOL)
        .write(
            "clusters/eu/teams.yaml",
            flux(
                "teams", "teams", "postBuild: {substituteFrom: [{kind: Secret, name: elsewhere}]}"))
        .write("teams/web.yaml", objects)
        .write("apps/web/web.yaml", web("web", "nodeSelector: {pool: '${POOL}'}"));

    assertThat(project.run("check").succeeds().says("which berth cannot read").out())
        .contains("Proved to have a pool: 0 workloads. Unproved: 1");
  }

  @Test
  void neitherASecretsValueNorItsStandInIsWritten() {
    HelmUser.writeChart(root.resolve("chart"), "web", "1.0.0", "api");
    project
        .write(
            "clusters/eu/web.yaml",
            flux("web", "apps/web", "postBuild: {substituteFrom: [{kind: Secret, name: own}]}")
                + "{apiVersion: v1, kind: Secret, metadata: {name: own, namespace: flux-system},"
                + " stringData: {TENANT: hunter2}}")
        .write("apps/web/web.yaml", web("'web-${TENANT}'", ""));
    adopt(project);
    assertThat(project.files("overlays").toString()).doesNotContain("hunter2");
    assertThat(FluxCluster.pods(FluxCluster.sync(project, ROOT)).values())
        .singleElement()
        .satisfies(pod -> assertThat(pod.tolerated()).contains("apps"));

    project.write(
        "apps/web/release.yaml",
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: 'api: {tolerations: [{key: "${TENANT}"}]}'}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: web}
        spec:
          chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: flux-system}}}
          valuesFrom: [{kind: ConfigMap, name: values}]
        """);
    project
        .compile()
        .isRefused("hidden-values", "cannot-place")
        .says("`variables: {TENANT: VALUE}`");
  }
}
