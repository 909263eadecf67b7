package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Pod;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JupyterHub's own chart, on a node that is new and then has its images. */
class GateIT {
  private static final String GATE = "nidhogg.uswitch.com/jhub.continuous-image-puller";
  private static final List<String> PULLERS =
      List.of("continuous-image-puller", "hook-image-puller");
  private static final List<String> CORE =
      List.of("hub", "proxy", "user-scheduler", "user-scheduler", "image-puller");
  private static final List<String> PLACEHOLDERS = List.of("user-placeholder", "user-placeholder");

  // Nothing but the gate keeps the core pods off the users' pool.
  private static final String POLICY =
      """
      apps:
        hub: {base: bases/z2jh, namespace: jhub}
      pools:
        core: {labels: {pool: core}}
        users: {labels: {pool: users}, gated: true}
      rules:
        - {name: users, match: {roles: [user]}, pools: [users]}
      prePuller: {gate: nidhogg}
      """;

  private static final String HUB_VOLUME =
      """
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: hub}
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /hub}}
      """;

  @AutoClose private final ControlPlane cluster = ControlPlane.start();

  @Test
  void aGatedNodeTakesThePullersAloneUntilItOpens(@TempDir Path root) {
    Workspace project = new Workspace(root).corpus("z2jh").region("test", POLICY);
    project.compile().succeeds();
    cluster.addScheduler("jhub-user-scheduler");
    cluster.createNamespace("jhub");
    cluster.kubectl("apply", "-f", "-").stdin(HUB_VOLUME).output();
    cluster.addNode(
        "new", Map.of("pool", "users"), List.of(Map.of("key", GATE, "effect", "NoSchedule")));

    cluster
        .kubectl("apply", "-n", "jhub", "-f", "-")
        .stdin(Kustomize.command(root.resolve("overlays/test/hub")).output())
        .output();
    List<Pod> pods = await(pod -> pod.isBound() || pod.refusal().contains("untolerated taint"));
    assertThat(on("new", pods)).containsExactlyInAnyOrderElementsOf(PULLERS);

    cluster.addNode("core", Map.of("pool", "core"), List.of());
    pods = await(pod -> pod.isBound() || PLACEHOLDERS.contains(component(pod)));
    assertThat(on("core", pods)).containsExactlyInAnyOrderElementsOf(CORE);
    assertThat(on("", pods)).isEqualTo(PLACEHOLDERS);

    cluster.kubectl("taint", "node", "new", GATE + "-").output();
    assertThat(on("new", await(Pod::isBound)))
        .containsAll(PULLERS)
        .containsAll(PLACEHOLDERS)
        .hasSize(4);
  }

  private List<Pod> await(Predicate<Pod> settled) {
    int all = PULLERS.size() + CORE.size() + PLACEHOLDERS.size();
    return Await.until(
        "the scheduler",
        () -> cluster.pods("jhub"),
        pods -> pods.size() >= all && pods.stream().allMatch(settled));
  }

  private static List<String> on(String node, List<Pod> pods) {
    return pods.stream().filter(pod -> pod.node().equals(node)).map(GateIT::component).toList();
  }

  private static String component(Pod pod) {
    return pod.labels().get("component");
  }
}
