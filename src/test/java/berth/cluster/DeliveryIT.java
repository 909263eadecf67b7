package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ArgoCd;
import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Gitea;
import berth.testbed.OwnNetwork;
import berth.testbed.Pod;
import berth.testing.Kustomize;
import berth.testing.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The whole loop: an author, Gitea, the scheduled job, Argo CD and the scheduler. */
@ExtendWith(OwnNetwork.class)
class DeliveryIT {
  @Test
  void aPolicyEditMovesThePod(@TempDir Path folder) {
    try (Gitea gitea = Gitea.start();
        ControlPlane cluster = ControlPlane.start();
        ArgoCd argo = ArgoCd.start(cluster)) {
      cluster.addNode("general", Map.of("pool", "general"), List.of());
      cluster.addNode(
          "code",
          Map.of("pool", "code"),
          List.of(Map.of("key", "code", "value", "true", "effect", "NoSchedule")));
      Fleet fleet = new Fleet(gitea, folder);
      argo.addCredentials(fleet.repository.httpUrl(), Gitea.USER, gitea.token());

      String first = publish(fleet, "general");
      String application = Kustomize.command(fleet.clone.resolve("overlays/test/_sync")).output();
      cluster.kubectl("apply", "-f", "-").stdin(application).output();
      String name = Manifests.name(Yaml.documents(application).get(0));
      argo.awaitSynced(name, first);
      List<Pod> before = decided(cluster, 1);
      assertThat(before).extracting(Pod::node).containsExactly("general");

      argo.awaitSynced(name, publish(fleet, "code"));
      // The old pod stays, because without a kubelet the new one never gets ready.
      assertThat(decided(cluster, 2))
          .filteredOn(pod -> !before.contains(pod))
          .extracting(Pod::node)
          .containsExactly("code");
    }
  }

  /** Returns the job's commit. */
  private static String publish(Fleet fleet, String pool) {
    fleet.place(pool).push();
    fleet.runCronJob();
    String commit = fleet.pull();
    assertThat(fleet.git("show", "--name-only", "--format=", commit).lines())
        .isNotEmpty()
        .allMatch(path -> path.startsWith("overlays/"));
    return commit;
  }

  private static List<Pod> decided(ControlPlane cluster, int count) {
    return Await.until(
        count + " pods",
        () -> cluster.pods("default"),
        pods -> pods.size() >= count && pods.stream().allMatch(Pod::isDecided));
  }
}
