package berth.compile.platform.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A chart that berth does not render, judged by the real Helm. */
class DescribedChartIT {
  private static final String REGION =
      """
      apps:
        demo:
          base: bases/demo
          releases:
            demo:
              render: false
              pods:
                - name: server
                  tolerations: server.tolerations
                  nodeSelector: server.nodeSelector
                  affinity: server.affinity
                - {name: agent, tolerations: agent.tolerations, daemonSet: true}
      tolerations: [{key: spot, operator: Exists}]
      pools: {a: {labels: {pool: a, ssd: "on"}}, b: {labels: {pool: b, ssd: "on"}}}
      rules:
        - {name: server, match: {names: [demo/server]}, pools: [a, b], nodeSelector: {ssd: on}}
      """;
  private static final String VALUES =
      """
      server:
        tolerations: [{key: own, operator: Exists}]
        affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}}
      agent: {tolerations: []}
      settings:
        texts: ["010", "on", "1.10", "${x}", "é", "a: b", "#", ""]
        plain: [8, true, 1.5, null]
        script: |
          first
            second
      """;

  private final Workspace project;

  DescribedChartIT(@TempDir Path root) {
    project = new Workspace(root);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLUX", "ARGO_STRING", "ARGO_OBJECT", "ARGO_SOURCES"})
  void podsAreAsPlannedAndOtherValuesStay(Route route) {
    route.install(project, "plain", VALUES).region("eu", REGION);

    assertThat(project.compile().succeeds().codes()).containsExactly("unseen-placement");

    Map<String, JsonNode> objects = route.deploy(project, "plain");
    Where server = Where.ofObject(objects.get("Deployment/server"));
    assertThat(Where.planned(project).values())
        .containsExactly(Where.ofObject(objects.get("DaemonSet/agent")), server);
    assertThat(server.tolerated()).containsExactlyInAnyOrder("own", "spot");
    assertThat(server.required()).isNotEmpty();
    assertThat(objects.get("Deployment/server").findValue("podAntiAffinity")).isNotNull();
    assertThat(objects.get("ConfigMap/settings"))
        .isEqualTo(Kustomize.byName(Route.template("plain", VALUES)).get("ConfigMap/settings"));
  }

  @Test
  void aValuesStringKeepsWhatHelmMakesOfItsAnchorsAndUnquotedWords() {
    String values =
        VALUES
            + "  odd: &odd {a: on, b: 0644, c: 1e3, d: 09, e: 0_1, f: -010, g: 0x1F, h: , i: ~, j:"
            + " .5, 007: k, y: 2024-01-01}\n"
            + "  m: {<<: *odd}\n";
    Route.ARGO_STRING.install(project, "plain", values).region("eu", REGION).compile().succeeds();

    assertThat(Route.ARGO_STRING.deploy(project, "plain").get("ConfigMap/settings"))
        .isEqualTo(Kustomize.byName(Route.template("plain", values)).get("ConfigMap/settings"));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLUX", "ARGO_OBJECT"})
  void keepsATolerationThatTheBaseGainsLater(Route route) {
    route.install(project, "plain", VALUES).region("eu", REGION).compile().succeeds();

    route.install(project, "plain", VALUES.replace("[{key: own,", "[{key: new}, {key: own,"));

    assertThat(Where.ofObject(route.deploy(project, "plain").get("Deployment/server")).tolerated())
        .containsExactlyInAnyOrder("new", "own", "spot");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ARGO_STRING | helm: | helm:\\n      valuesObject: {a: b}",
        "ARGO_OBJECT | helm: | helm:\\n      valueFiles: [more.yaml]",
        "ARGO_SOURCES | sources: | sources:\\n  - {chart: other}",
        "FLUX | server: | server:\\n      nodeSelector: {ssd: other}",
        "FLUX | values: | valuesFrom: [{kind: Secret, name: more}]\\n  values:",
        "FLUX | chart: plain | chart: plain, valuesFiles: [more.yaml]"
      })
  void failsTheBuildWhereALaterChangeCouldBeLost(Route route, String from, String to) {
    route.install(project, "plain", VALUES).region("eu", REGION).compile().succeeds();

    project.edit("bases/demo/manifests.yaml", from, to.translateEscapes());

    assertThat(Kustomize.command(Route.overlay(project)).run().stderr()).contains("test failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "values: {}", "values: null"})
  void aReleaseWithoutValuesGetsASelectorButNoListOverTheChartsDefault(String spec) {
    project.base("demo", Route.helmRelease("plain", spec)).region("eu", REGION);

    assertThat(project.compile().says("Helm replaces lists").codes())
        .containsOnly("hidden-values", "unseen-placement");

    String selectorOnly =
        REGION.substring(0, REGION.indexOf("\ntolerations:"))
            + "\nrules: [{name: r, match: {names: [demo/server]}, nodeSelector: {a: b}}]";
    project.region("eu", selectorOnly).compile().succeeds();
    assertThat(
            Where.ofObject(Route.FLUX.deploy(project, "plain").get("Deployment/server")).selector())
        .containsEntry("a", "b");
  }
}
