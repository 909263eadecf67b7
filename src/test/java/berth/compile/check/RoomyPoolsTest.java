package berth.compile.check;

import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.project;

import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One node has to meet all that a pod asks for. */
class RoomyPoolsTest {
  private static final String POOLS =
      """
      small: {labels: {topology.kubernetes.io/zone: a}, allocatable: {memory: 2Gi}, maxNodes: 9}, \
      large: {labels: {topology.kubernetes.io/zone: b}, allocatable: {memory: 8Gi}, maxNodes: 1}\
      """;
  private static final String LARGE = asking("requests: {memory: 4Gi}");

  @TempDir private Path root;

  private static void runsOnlyIfSmaller(Workspace project, String code) {
    project.compile().isRefused(code).says("pool small is too small for its requests");
    project.edit("bases/app/manifests.yaml", "4Gi", "1Gi").compile().succeeds();
  }

  @Test
  void aVolumeMustBeWhereThePodFits() {
    String volume =
        """
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk, labels: {topology.kubernetes.io/zone: a}}}
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: disk}}
        """;
    String db =
        pods(
            "Deployment",
            "db",
            LARGE + ", volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]");

    runsOnlyIfSmaller(project(root, POOLS, volume, db), "unreachable-volume");
  }

  @Test
  void replicasCanSpreadOnlyOverNodesThatTheyFit() {
    String apart =
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}},"
            + " ";

    runsOnlyIfSmaller(
        project(root, POOLS, pods("StatefulSet", "db", apart + LARGE) + "  replicas: 3\n"),
        "cannot-spread");
  }

  @Test
  void aHostPortMustBeFreeWhereThePodFits() {
    String port = "ports: [{containerPort: 80, hostPort: 80}], image";
    String agent =
        pods(
            "DaemonSet",
            "agent",
            "nodeSelector: {topology.kubernetes.io/zone: b}, " + PLAIN.replace("image", port));

    runsOnlyIfSmaller(
        project(root, POOLS, agent, pods("StatefulSet", "db", LARGE.replace("image", port))),
        "port-clash");
  }
}
