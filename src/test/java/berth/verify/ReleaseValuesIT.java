package berth.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.Remedies;
import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A release is rendered with the values, and for the cluster, that it really gets. */
class ReleaseValuesIT {
  private static final String REGION = "vendoredCharts: vendor\n" + Route.APP;
  private static final String POOL = "pools: {a: {labels: {pool: a, kubernetes.io/os: linux}}}\n";
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";

  private final Workspace project;

  ReleaseValuesIT(@TempDir Path root) {
    project = Installer.withHabits(root);
  }

  private static String holder(String kind, String name, String text) {
    String data =
        kind.equals("Secret") ? Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) : text;
    return Yaml.tree(
            Map.of(
                "apiVersion",
                "v1",
                "kind",
                kind,
                "metadata",
                Map.of("name", name),
                "data",
                Map.of("values.yaml", data)))
        .toString();
  }

  private Map<String, String> selectorOfWebhook() {
    return Where.planned(project).get("Deployment/webhook").selector();
  }

  @Test
  void fluxTakesValuesFromInOrderAndTheInlineOnesLast() {
    String first =
        "webhook: {nodeSelector: {a: first, b: first, c: first}, tolerations: [{key: own, operator:"
            + " Exists}]}\n"
            + "server: {password: CANARY-2}";
    String from =
        "valuesFrom: [{kind: Secret, name: first}, {kind: ConfigMap, name: second}, {kind:"
            + " ConfigMap, name: one, targetPath: webhook.nodeSelector.d\\.e}]\n";
    project
        .base(
            "demo",
            Route.helmRelease("habits", from + "values: {webhook: {nodeSelector: {c: inline}}}"),
            holder("Secret", "first", first),
            holder("ConfigMap", "one", "path"))
        .base(
            "shared",
            holder("ConfigMap", "second", "webhook: {nodeSelector: {b: second, c: second}}"))
        .region("eu", REGION.replace("{demo:", "{shared: {base: bases/shared}, demo:") + SPOT)
        .write("first.yaml", first)
        .compile()
        .succeeds();

    assertThat(selectorOfWebhook())
        .isEqualTo(Map.of("a", "first", "b", "second", "c", "inline", "d.e", "path"));
    assertThat(
            Installer.pods(Installer.FLUX.deploy(project, "habits", "--values", "first.yaml"))
                .get("Deployment/webhook")
                .tolerated())
        .containsExactlyInAnyOrder("own", "spot");
    assertThat(project.files("overlays").toString()).doesNotContain("CANARY");
  }

  @Test
  void fluxsValuesFilesReplaceTheChartsDefaults() {
    project
        .write("vendor/habits/prod.yaml", "webhook: {nodeSelector: {a: prod}}")
        .base(
            "demo",
            Route.helmRelease("habits", "")
                .replace("chart: habits", "chart: habits, valuesFiles: [values.yaml, prod.yaml]"))
        .region("eu", REGION);

    assertThat(selectorOfWebhook()).isEqualTo(Map.of("a", "prod"));
  }

  @Test
  void argoTakesFilesThenInlineValuesThenParameters() {
    String application =
        """
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: demo}
        spec:
          sources:
          - {repoURL: "git@git.example.com:team/config", ref: config}
          - repoURL: https://git.example.com/team/charts.git
            path: habits
            helm:
              ignoreMissingValueFiles: true
              valueFiles: [own.yaml, absent.yaml, $config/envs/**/*.yaml, "$config/$ARGOCD_APP_NAME.yaml"]
              valuesObject: {webhook: {nodeSelector: {d: inline, e: inline}}}
              parameters: [{name: webhook.nodeSelector.e, value: set}, {name: note, value: "one,two"}]
        """;
    project
        .write("vendor/habits/own.yaml", "webhook: {nodeSelector: {a: own, b: own}}")
        .write("config/envs/eu/x.yaml", "\ufeffwebhook: {nodeSelector: {b: glob, c: glob}}\r\n")
        .write("config/demo.yaml", "webhook: {}\nwebhook:\t{nodeSelector: {c: named, d: named}}")
        .base("demo", application)
        .region(
            "eu",
            Route.APP
                + "repositories: {'https://git.example.com/team/config.git': config,"
                + " 'https://git.example.com/team/charts': vendor}");

    assertThat(selectorOfWebhook())
        .isEqualTo(Map.of("a", "own", "b", "glob", "c", "named", "d", "inline", "e", "set"));
    project
        .edit("bases/demo/manifests.yaml", "Files: true", "Files: false")
        .compile()
        .isRefused("missing-base")
        .says("absent.yaml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {values.yaml: 'ENC[x]'},"
            + " sops: {mac: x}}"
      })
  void valuesThatCannotBeReadLeaveItUnprovedUntilTheAppVouches(String secret) {
    project.base(
        "demo", Route.helmRelease("habits", "valuesFrom: [{kind: Secret, name: s}]"), secret);
    assertThat(project.region("eu", REGION + POOL).compile().succeeds().out())
        .contains("0 workloads. Unproved: 5;");

    Run refused = project.region("eu", REGION + POOL + SPOT).compile().isRefused("hidden-values");

    String vouching =
        REGION.replace(
            "namespace: demo", "namespace: demo, " + Remedies.field(refused, "releases").strip());
    assertThat(project.region("eu", vouching + POOL + SPOT).compile().succeeds().out())
        .contains("Every workload has a pool.");
  }

  @ParameterizedTest
  @CsvSource({
    "server.password, Every workload",
    "runner.enabled, Unproved",
    "agent.nodeSelector.a, Unproved"
  })
  void oneUnreadValueIsJudgedByItsPath(String path, String summary) {
    project.base(
        "demo",
        Route.helmRelease(
            "habits", "valuesFrom: [{kind: Secret, name: s, targetPath: " + path + "}]"));

    assertThat(project.region("eu", REGION + POOL).compile().succeeds().out()).contains(summary);
  }

  @Test
  void chartsAreToldTheRegionsVersionAndKinds() {
    String definition =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: scrapers.metrics.example.com}
        spec:
          group: metrics.example.com
          names: {kind: Scraper}
          versions: [{name: v1, served: true, schema: {}}]
        """;
    String release = Route.helmRelease("habits", "");
    assertThat(Where.planned(project.base("demo", release).region("eu", REGION)))
        .doesNotContainKeys("Deployment/exporter", "Deployment/legacy");
    assertThat(
            Where.planned(
                project.region(
                    "eu",
                    REGION
                        + "kubernetesVersion: '1.29'\n"
                        + "apiVersions: [metrics.example.com/v1/Scraper]")))
        .containsKeys("Deployment/exporter", "Deployment/legacy");
    assertThat(Where.planned(project.base("demo", release, definition).region("eu", REGION)))
        .containsKey("Deployment/exporter");

    assertThat(
            Where.planned(project.base("demo", Route.application("habits", "kubeVersion: '1.29'"))))
        .containsKey("Deployment/legacy");

    for (String folder : List.of("crds", "templates")) {
      project
          .write(
              "vendor/" + folder + "/Chart.yaml",
              "{apiVersion: v2, name: " + folder + ", version: 1.0.0}")
          .write("vendor/" + folder + "/" + folder + "/scraper.yaml", definition)
          .base(
              "demo",
              release,
              Route.helmRelease(folder, "").replace("{name: demo}", "{name: other}"));
      assertThat(Where.planned(project)).as(folder).containsKey("Deployment/exporter");
    }
  }

  @Test
  void seesTestsThatFluxRunsAndHooksThatOnlyAnUpgradeHas() {
    project
        .write(
            "vendor/habits/templates/migrate.yaml",
            "{{- if .Release.IsUpgrade }}\n"
                + "apiVersion: batch/v1\n"
                + "kind: Job\n"
                + "metadata: {name: migrate}\n"
                + "spec: {template: {spec: {}}}\n"
                + "{{- end }}\n")
        .region("eu", REGION);

    assertThat(Where.planned(project.base("demo", Route.helmRelease("habits", ""))))
        .containsKey("Job/migrate")
        .doesNotContainKey("Job/smoke");
    assertThat(
            Where.planned(
                project.base("demo", Route.helmRelease("habits", "test: {enable: true}"))))
        .containsKey("Job/smoke");
  }

  @Test
  void explainNamesTheValueAndFileOfEachSetting() {
    project.region(
        "eu",
        Installer.HELM_UPGRADE.install(
                project, "habits", "\nserver:\n  nodeSelector:\n    disk: ssd\n")
            + SPOT);

    assertThat(project.run("explain", "eu", "demo", "Deployment/server").succeeds().out())
        .containsPattern("default +from `server.tolerations` in the chart's defaults")
        .containsPattern(
            "disk=ssd +from `server.nodeSelector` in the value file values.yaml +values.yaml:4:5")
        .containsPattern("spot +from .*, through the value `server.tolerations`");
  }

  @Test
  void diffShowsWhatAChartUpgradeDoesToPlacement() throws GitAPIException {
    project.region("eu", Installer.FLUX.install(project, "habits", "agent: {}") + POOL + SPOT);
    try (Git git = Git.init().setDirectory(project.root().toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setSign(false).call();
    }
    assertThat(project.run("diff", "--from=HEAD").succeeds().out()).contains("No change");

    project
        .edit("vendor/habits/Chart.yaml", "version: 1.2.0", "version: 2.0.0")
        .edit("vendor/habits/values.yaml", "key: default", "key: renamed")
        .edit("vendor/habits/values.yaml", "cleanup: {enabled: false}", "cleanup: {enabled: true}");

    assertThat(project.run("diff", "--from=HEAD").succeeds().out())
        .contains(
            "from habits 1.2.0 to habits 2.0.0",
            "Job/cleanup (new)",
            "- toleration default",
            "+ toleration renamed")
        .doesNotContain("setup-", "Deployment/webhook");
  }

  @Test
  void aChartAppsFileIsOwnedAndRemovedLikeAnyOverlay() {
    String app = Installer.HELM_UPGRADE.install(project, "habits", "agent: {}");
    project.region("eu", app).compile().succeeds();
    assertThat(Installer.pods(Installer.HELM_UPGRADE.deploy(project, "habits")))
        .isEqualTo(Where.planned(project));
    project.write("overlays/eu/copy/values.yaml", project.read("overlays/eu/demo/values.yaml"));

    project
        .region("eu", app.replace("[values.yaml]", "[overlays/eu/demo/values.yaml]"))
        .compile()
        .isRefused("invalid-value");
    assertThat(project.region("eu", app.replace("{demo:", "{shop:")).compile().succeeds().codes())
        .containsExactly("overlay-removed");
    assertThat(project.files("overlays"))
        .containsOnlyKeys("eu/copy/values.yaml", "eu/shop/values.yaml");
  }
}
