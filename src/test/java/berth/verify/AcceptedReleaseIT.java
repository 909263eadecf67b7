package berth.verify;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the real Helm makes of a release in which one pod cannot be placed. */
class AcceptedReleaseIT {
  private static final String TEMPLATE =
      """
      {{ range list "web" "cache" }}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: {{ . }}}
      spec:
        template:
          spec:
            containers: [{name: main, image: main}]
            tolerations: {{ toJson (index $.Values .).tolerations }}
            {{- if eq . "web" }}
            nodeSelector: {{ toJson $.Values.web.nodeSelector }}
            {{- end }}
      {{ end }}
      """;

  @ParameterizedTest
  @EnumSource(names = {"ARGO_OBJECT", "HELM_UPGRADE"})
  void thatPodGetsNothingAndTheOtherAll(Installer installer, @TempDir Path root) {
    Workspace project =
        new Workspace(root)
            .write("vendor/two/Chart.yaml", "{apiVersion: v2, name: two, version: 1.0.0}")
            .write(
                "vendor/two/values.yaml",
                "{web: {tolerations: [], nodeSelector: {}}, cache: {tolerations: []}}")
            .write("vendor/two/templates/all.yaml", TEMPLATE);
    String region =
        installer.install(project, "two", "a: b")
            + """
            pools: {all: {labels: {pool: all}}}
            nodeSelector: {pool: all}
            tolerations: [{key: spot, operator: Exists}]
            """;
    project.region("eu", region).compile().isRefused("cannot-place");

    project.region("eu", region + "accept: [{code: cannot-place, reason: The chart has no value}]");

    assertThat(project.compile().succeeds().out()).contains("1 of 2 workloads", "Unproved: 1;");
    Map<String, JsonNode> deployed = installer.deploy(project, "two");
    assertThat(deployed.get("Deployment/cache"))
        .isEqualTo(Installer.plain(project, "two").get("Deployment/cache"));
    JsonNode web = deployed.get("Deployment/web").at("/spec/template/spec");
    assertThat(web.at("/nodeSelector/pool").asText()).isEqualTo("all");
    assertThat(web.at("/tolerations/0/key").asText()).isEqualTo("spot");
  }
}
