package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ArgoCd;
import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Gitea;
import berth.testbed.OwnNetwork;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What the real Argo CD deletes, given the generated Applications. */
@ExtendWith(OwnNetwork.class)
class DeletionIT {
  @Test
  void byDefaultNothingIsDeleted(@TempDir Path folder) {
    renameAndRemove(false, folder);
  }

  @Test
  void pruneDeletesOnlyWhatLeavesABase(@TempDir Path folder) {
    renameAndRemove(true, folder);
  }

  private static void renameAndRemove(boolean prune, Path folder) {
    try (Gitea gitea = Gitea.start();
        ControlPlane cluster = ControlPlane.start();
        ArgoCd argo = ArgoCd.start(cluster)) {
      Fleet fleet = new Fleet(gitea, folder);
      argo.addCredentials(fleet.repository.httpUrl(), Gitea.USER, gitea.token());
      String first = publish(fleet.place("web", "general", prune), cluster);
      argo.awaitSynced("test-web", first);

      awaitApplied(
          argo, "test-web", publish(fleet.deploy("new").place("web", "general", prune), cluster));
      List<String> left = prune ? List.of("new") : List.of("new", "web");
      Await.until("the Deployments " + left, () -> deployments(cluster, "name"), left::equals);
      List<String> running = deployments(cluster, "uid");

      // For the old Application, a renamed app is a removed one.
      awaitApplied(argo, "test-site", publish(fleet.place("site", "general", prune), cluster));
      argo.await(
          "test-web",
          "to miss its path",
          status -> status.path("conditions").toString().contains("app path does not exist"));
      assertThat(deployments(cluster, "uid")).isEqualTo(running);

      cluster.kubectl("delete", "applications", "--all", "-n", "argocd").output();
      assertThat(deployments(cluster, "uid")).isEqualTo(running);
    }
  }

  private static String publish(Fleet fleet, ControlPlane cluster) {
    fleet.push();
    fleet.asJob(Examples.shell("berth publish --push --prune").in(fleet.clone)).output();
    cluster.kubectl("apply", "-k", fleet.clone.resolve("overlays/test/_sync")).output();
    return fleet.pull();
  }

  /** An Application that may not prune stays OutOfSync. */
  private static void awaitApplied(ArgoCd argo, String application, String commit) {
    argo.await(
        application,
        "to have applied " + commit,
        status ->
            status.at("/operationState/phase").asText().equals("Succeeded")
                && status.at("/operationState/syncResult/revision").asText().equals(commit));
  }

  private static List<String> deployments(ControlPlane cluster, String field) {
    return cluster
        .api()
        .get("/apis/apps/v1/namespaces/default/deployments")
        .path("items")
        .valueStream()
        .filter(item -> !item.path("metadata").has("deletionTimestamp"))
        .map(item -> item.path("metadata").path(field).asText())
        .toList();
  }
}
