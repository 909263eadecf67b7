package berth.wiring;

import static berth.wiring.SyncSamples.URL;
import static berth.wiring.SyncSamples.adopt;
import static berth.wiring.SyncSamples.application;
import static berth.wiring.SyncSamples.argo;
import static berth.wiring.SyncSamples.printedEdits;
import static berth.wiring.SyncSamples.web;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ArgoCd;
import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testbed.OwnNetwork;
import berth.testbed.Pod;
import berth.testbed.Programs;
import berth.testing.Workspace;
import berth.testing.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The real Argo CD syncs trees that berth has placed, and the scheduler binds their pods. */
@ExtendWith(OwnNetwork.class)
class ArgoTreeIT {
  private static final String REGION =
      """
      entry: clusters/production
      pools:
        general: {labels: {pool: general}}
        apps: {labels: {pool: apps}, taints: [{key: apps, effect: NoSchedule}]}
      rules:
        - {name: rest, pools: [apps]}
        - {name: web, match: {apps: [web]}, pools: [general], priority: 1}
      """;

  @Test
  void anAppOfAppsAndEachPrintedEdit(@TempDir Path folder) {
    HelmUser user = new HelmUser(folder.resolve("home"));
    Workspace project =
        new Workspace(folder.resolve("project")).copy(Path.of("examples/argocd"), ".");
    user.environment().forEach(project::env);
    try (Gitea gitea = Gitea.start();
        ControlPlane cluster = ControlPlane.start();
        ArgoCd argo = ArgoCd.start(cluster)) {
      Gitea.Repository repository = gitea.createRepository("fleet");
      argo.addCredentials(repository.httpUrl(), Gitea.USER, gitea.token());
      cluster.createNamespace("shop");
      cluster.addNode("general", Map.of("pool", "general"), List.of());
      cluster.addNode(
          "apps", Map.of("pool", "apps"), List.of(Map.of("key", "apps", "effect", "NoSchedule")));
      addAppsThatNeedEdits(project);
      project
          .files(".")
          .forEach(
              (name, text) ->
                  project.write(
                      name,
                      text.replace(
                              "https://git.example.com/platform/fleet.git", repository.httpUrl())
                          .replace(URL, repository.httpUrl())));
      Programs.command("git", "init", "--initial-branch=main").in(project.root()).output();
      Programs.command("git", "remote", "add", "origin", repository.httpUrl())
          .in(project.root())
          .output();

      project.region("eu", REGION);
      Map<String, String> edits = printedEdits(project);
      assertThat(edits).hasSize(4);
      edits.forEach(
          (sentence, yaml) -> {
            if (sentence.contains("in the chart")) {
              project.edit(
                  "charts/maker/templates/apps.yaml",
                  sentence.contains("made-chart") ? "helm: {}" : "kustomize: {}",
                  (sentence.contains("made-chart") ? "helm: " : "kustomize: ") + Yaml.parse(yaml));
            }
          });
      assertThat(adopt(project).err()).isEmpty();
      assertThat(project.run("check").succeeds().out()).contains("Every workload has a pool.");

      Programs.command(
              "sh",
              "-ec",
              "git add . && git -c user.name=A -c user.email=a@example.invalid commit -m Start &&"
                  + " git push \"$URL\" main")
          .in(project.root())
          .env(user.environment())
          .env("URL", repository.authenticatedUrl())
          .output();
      cluster.kubectl("apply", "-f", project.root().resolve("root.yaml")).output();

      assertThat(nodesByApp(cluster, "shop", 2))
          .isEqualTo(Map.of("cache", "apps", "web", "general"));
      assertThat(nodesByApp(cluster, "default", 5))
          .containsOnlyKeys("plain", "made", "made-chart-api", "several-api", "eu-several")
          .allSatisfy((app, node) -> assertThat(node).isEqualTo("apps"));
    }
  }

  private static void addAppsThatNeedEdits(Workspace project) {
    HelmUser.writeChart(project.root().resolve("charts/api"), "api", "1.0.0", "api");
    project
        .write(
            "clusters/production/more.yaml",
            argo("plain", "apps/plain", "")
                + argo("maker", "charts/maker", "")
                + application(
                    "several",
                    "sources: [{repoURL: '%s', path: charts/api}, {repoURL: '%1$s', path: apps/several, kustomize: {namePrefix: eu-}}]"
                        .formatted(URL)))
        .write("apps/plain/web.yaml", web("plain", ""))
        .write("apps/plain/notes.yaml", "no: manifest\n")
        .write("apps/several/kustomization.yaml", "resources: [web.yaml]\n")
        .write("apps/several/web.yaml", web("several", ""))
        .write("apps/made/kustomization.yaml", "resources: [web.yaml]\n")
        .write("apps/made/web.yaml", web("made", ""))
        .write("charts/maker/Chart.yaml", "{apiVersion: v2, name: maker, version: 1.0.0}")
        .write(
            "charts/maker/templates/apps.yaml",
            argo("made", "apps/made", "kustomize: {} ")
                + argo("made-chart", "charts/api", "helm: {} "));
  }

  private static Map<String, String> nodesByApp(ControlPlane cluster, String namespace, int count) {
    return Await.until(
            "the pods of " + namespace,
            () -> cluster.pods(namespace),
            pods -> pods.size() == count && pods.stream().allMatch(Pod::isDecided))
        .stream()
        .collect(Collectors.toMap(pod -> pod.name().replaceFirst("(-\\w+){2}$", ""), Pod::node));
  }
}
