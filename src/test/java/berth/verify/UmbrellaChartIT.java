package berth.verify;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.compile.platform.jupyterhub.Hub;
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
import org.junit.jupiter.params.provider.EnumSource;

/** JupyterHub, Onyxia and nidhogg inside another chart are known from the render. */
class UmbrellaChartIT {
  private static final Path PLATFORMS = Path.of("src/test/resources/berth/compile/platform/charts");
  private static final String REGION =
      """
      pools:
        core: {labels: {pool: core}}
        users: {labels: {pool: users}, taints: [{key: users, effect: NoSchedule}], gated: true}
      prePuller: {gate: nidhogg}
      rules:
        - {name: core, exclude: {roles: [user]}, pools: [core]}
        - {name: users, match: {roles: [user]}, pools: [users]}
        - {name: big, match: {profiles: [big]}, tolerations: [{key: big, operator: Exists}]}
      """;
  private static final String VALUES =
      """
      notebooks:
        hub: {config: {token: CANARY}}
        singleuser:
          profileList: [{display_name: Small}, {display_name: Big}]
      """;
  private static final String GATE = "nidhogg.uswitch.com/demo.continuous-image-puller";

  private final Workspace project;

  UmbrellaChartIT(@TempDir Path root) {
    project =
        new Workspace(root)
            .copy(PLATFORMS.resolve("jupyterhub"), "vendor/campus/charts/jupyterhub")
            .copy(PLATFORMS.resolve("onyxia"), "vendor/onyxia")
            .copy(Installer.CHARTS.resolve("nidhogg"), "vendor/campus/charts/nidhogg")
            .write(
                "vendor/campus/values.yaml",
                "notebooks: {singleuser: {extraTolerations: [{key: campus, operator: Exists}]}}")
            .write(
                "vendor/campus/Chart.yaml",
                """
                apiVersion: v2
                name: campus
                version: 0.1.0
                dependencies:
                  - {name: jupyterhub, alias: notebooks, version: 4.x}
                  - {name: nidhogg, version: 0.8.1}
                  - {name: onyxia, version: 10.x, repository: "file://../onyxia"}
                """);
  }

  @ParameterizedTest
  @EnumSource
  void placesUserServersServicesAndTheGate(Installer installer) {
    Run run = project.region("eu", installer.install(project, "campus", VALUES) + REGION).compile();

    assertThat(run.succeeds().out()).contains("Every workload has a pool.");
    assertThat(project.files("overlays").toString()).doesNotContain("CANARY");
    Map<String, Where> planned = Where.planned(project);
    Map<String, JsonNode> objects =
        installer.deploy(
            project.copy(PLATFORMS.resolve("onyxia"), "vendor/campus/charts/onyxia"), "campus");
    Map<String, Where> pods = Installer.pods(objects);
    assertThat(planned)
        .containsAllEntriesOf(pods)
        .containsKeys("OnyxiaService/cpu", "StatefulSet/nidhogg");
    assertThat(pods)
        .allSatisfy(
            (name, where) ->
                assertThat(where.tolerated().contains(GATE))
                    .as(name)
                    .isEqualTo(name.endsWith("-puller")));

    Map<String, Where> spawned =
        new Hub(objects)
            .spawnEach(
                Map.of(
                    "UserServer/singleuser/small",
                    "{profile: small}",
                    "UserServer/singleuser/big",
                    "{profile: big}"));
    assertThat(planned).containsAllEntriesOf(spawned);
    assertThat(spawned.get("UserServer/singleuser/big").tolerated())
        .contains("campus", "users", "big")
        .doesNotContain(GATE);

    assertThat(objects.get("ConfigMap/schemas").at("/data/default.nodeSelector.json").asText())
        .contains("\"users\"");
    JsonNode gate = Yaml.json(objects.get("ConfigMap/nidhogg").at("/data/config.json").asText());
    assertThat(gate.at("/daemonsets/0/name").asText()).isEqualTo("continuous-image-puller");
  }

  @Test
  void aChartThatDropsTheHookIsRefused() {
    project.edit(
        "vendor/campus/charts/jupyterhub/templates/all.yaml",
        "toYaml $v | b64enc",
        "omit $v \"hub\" | toYaml | b64enc");

    Run run =
        project.region("eu", Installer.FLUX.install(project, "campus", VALUES) + REGION).compile();

    run.isRefused("cannot-place").says("does not pass `hub.extraConfig.berth-placement` on");
  }

  @Test
  void aVersionThatBerthDoesNotKnowIsRendered() {
    project
        .edit("vendor/onyxia/Chart.yaml", "10.0.0", "12.0.0")
        .write(
            "vendor/onyxia/templates/more.yaml",
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: more}, spec: {template:"
                + " {spec: {}}}}")
        .region("eu", "vendoredCharts: vendor\n" + Route.APP);
    String release =
        Route.helmRelease("onyxia", "").replace("chart: onyxia", "chart: onyxia, version: %s");

    assertThat(Where.planned(project.base("demo", release.formatted("11.x"))))
        .doesNotContainKey("Deployment/more");
    assertThat(Where.planned(project.base("demo", release.formatted("12.x"))))
        .containsKeys("Deployment/more", "OnyxiaService/gpu");
  }

  @ParameterizedTest
  @CsvSource({"nodeSelector.json, 0", "other.json, 1"})
  void aValueFilesSchemasAreRewrittenOnlyIfAllArePlacement(String name, int status) {
    String values =
        "api: {schemas: {enabled: true, files: [{relativePath: " + name + ", content: '{}'}]}}";

    Run run =
        project
            .region(
                "eu",
                Installer.HELM_UPGRADE.install(project, "onyxia", values) + "nodeSelector: {a: b}")
            .compile();

    assertThat(run.status()).as(run.err()).isEqualTo(status);
    assertThat(project.files("overlays").toString()).doesNotContain("other.json");
  }
}
