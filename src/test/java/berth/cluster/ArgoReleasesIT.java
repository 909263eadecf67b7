package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ArgoCd;
import berth.testbed.Await;
import berth.testbed.ChartServer;
import berth.testbed.ControlPlane;
import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testbed.OwnNetwork;
import berth.testbed.Pod;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The real Argo CD syncs releases that berth has placed, and the scheduler binds their pods. */
@ExtendWith(OwnNetwork.class)
class ArgoReleasesIT {
  private static final String POLICY =
      """
      apps:
        releases: {base: bases/releases, namespace: argocd}
      pools:
        general: {labels: {example.com/pool: general}}
        code:
          labels: {example.com/pool: "007"}
          taints: [{key: example.com/code, value: "true", effect: NoSchedule}]
      rules:
        - {name: all, pools: [code]}
        - name: large
          match: {profiles: ['a,b$HOME\\,c']}
          tolerations: [{key: large, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]
      """;

  private static final String HUB_VALUES =
      """
      hub: {extraConfig: {own: "print('$HOME, \\\\n')\\n"}}
      singleuser:
        profileList: [{display_name: Small}, {display_name: Large, slug: 'a,b$HOME\\,c'}]
      """;

  /** The key under which the chart {@code odd} keeps its pod's values. */
  private static final String ODD_KEY = "a.b,c=$HOME\\d[0]";

  @Test
  void throughValueFilesAndThroughParameters(@TempDir Path folder) {
    HelmUser user = new HelmUser(folder.resolve("home"));
    Workspace project = new Workspace(folder.resolve("project"));
    user.environment().forEach(project::env);
    try (Gitea gitea = Gitea.start();
        ChartServer charts = new ChartServer();
        ControlPlane cluster = ControlPlane.start();
        ArgoCd argo = ArgoCd.start(cluster)) {
      Gitea.Repository repository = gitea.createRepository("fleet");
      argo.addCredentials(repository.httpUrl(), Gitea.USER, gitea.token());
      cluster.addNode("general", Map.of("example.com/pool", "general"), List.of());
      cluster.addNode(
          "code",
          Map.of("example.com/pool", "007"),
          List.of(Map.of("key", "example.com/code", "value", "true", "effect", "NoSchedule")));
      charts.add(user.pack("web", "1.0.0", "api"));
      charts.add(user.pack(hubThatShowsItsValues(folder.resolve("hub"))));
      writeReleases(project, repository.httpUrl(), charts.url());
      Examples.shell(
              """
              git init --initial-branch=main && git remote add origin "$URL" && git add .
              git -c user.name=Author -c user.email=author@example.invalid commit --message=Start
              git push origin main
              """)
          .in(project.root())
          .env(user.environment())
          .env("URL", repository.authenticatedUrl())
          .output();

      project.compile().succeeds();
      String placed = Kustomize.command(project.root().resolve("overlays/test/releases")).output();
      cluster.kubectl("apply", "-n", "argocd", "-f", "-").stdin(placed).output();
      for (JsonNode application : Yaml.documents(placed)) {
        argo.await(
            Manifests.name(application),
            "to be Synced",
            status -> {
              assertThat(status.path("conditions").toString()).doesNotContain("Error");
              return status.at("/sync/status").asText().equals("Synced");
            });
      }

      assertThat(
              Await.until(
                  "the pods",
                  () -> cluster.pods("default"),
                  pods -> pods.size() == 3 && pods.stream().allMatch(Pod::isDecided)))
          .extracting(Pod::node)
          .containsOnly("code");
      for (String release : List.of("files", "shared", "string")) {
        JsonNode pod = live(cluster, "deployment/" + release + "-api").at("/spec/template/spec");
        assertThat(pod.get("nodeSelector")).isEqualTo(Yaml.parse("example.com/pool: '007'"));
        assertThat(pod.get("tolerations"))
            .containsExactly(
                Yaml.parse("{key: " + release + ", operator: Exists}"),
                Yaml.parse(
                    "{key: example.com/code, operator: Equal, value: 'true', effect: NoSchedule}"));
      }
      // The twin's values are the plan as plain YAML, which needs no escapes.
      JsonNode planned = valuesOfHub(cluster, "twin");
      assertThat(planned.at("/hub/extraConfig/berth-placement").asText())
          .contains("$HOME", "\\", ",", "\n");
      assertThat(valuesOfHub(cluster, "hub")).isEqualTo(planned);
    }
  }

  private static void writeReleases(Workspace project, String git, String charts) {
    String own = "{tolerations: [{key: %s, operator: Exists}]}";
    HelmUser.writeChart(project.root().resolve("charts/web"), "web", "1.0.0", "api");
    HelmUser.writeChart(project.root().resolve("charts/odd"), "odd", "1.0.0", "api");
    String odd = "'" + ODD_KEY + "': ";
    project
        .edit("charts/odd/values.yaml", "api: ", odd)
        .edit("charts/odd/templates/api.yaml", ".Values.api", "(index .Values `" + ODD_KEY + "`)")
        .write("charts/web/own.yaml", "api: " + own.formatted("files"))
        .write("config/shared.yaml", "api: " + own.formatted("shared"))
        .region("test", POLICY);
    String hub = "repoURL: '%s', chart: jupyterhub, targetRevision: 4.2.0".formatted(charts);
    project.base(
        "releases",
        application(
            "files",
            "source: {repoURL: '%s', path: charts/web, helm: {valueFiles: [own.yaml]}}"
                .formatted(git)),
        application(
            "shared",
            """
            sources:
              - {repoURL: '%s', chart: web, targetRevision: 1.x, helm: {valueFiles: [$values/config/shared.yaml]}}
              - {repoURL: '%s', targetRevision: main, ref: values}
            """
                .formatted(charts, git)),
        application(
            "string",
            "source: {repoURL: '%s', path: charts/odd, helm: {values: %s}}"
                .formatted(git, Yaml.tree(odd + own.formatted("string")))),
        application(
            "hub", "source: {%s, helm: {values: %s}}".formatted(hub, Yaml.tree(HUB_VALUES))),
        application(
            "twin",
            "source: {%s, helm: {valuesObject: %s}}".formatted(hub, Yaml.parse(HUB_VALUES))));
  }

  private static String application(String name, String source) {
    return """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: %s}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: default}
      syncPolicy: {automated: {}}
    """
            .formatted(name)
        + source.indent(2);
  }

  /** berth knows a chart of this name, and does not render it. */
  private static Path hubThatShowsItsValues(Path folder) {
    HelmUser.writeChart(folder, "jupyterhub", "4.2.0");
    new Workspace(folder)
        .write(
            "templates/values.yaml",
            """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: {{ .Release.Name }}}
            data: {values: {{ toJson .Values | toJson }}}
            """);
    return folder;
  }

  private static JsonNode valuesOfHub(ControlPlane cluster, String name) {
    return Yaml.json(live(cluster, "configmap/" + name).at("/data/values").asText());
  }

  private static JsonNode live(ControlPlane cluster, String object) {
    return Yaml.json(cluster.kubectl("get", object, "--output=json").output());
  }
}
