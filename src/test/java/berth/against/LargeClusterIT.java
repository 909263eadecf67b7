package berth.against;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The largest cluster that Kubernetes supports has 5,000 nodes. Its list is piped, never stored.
 */
class LargeClusterIT {
  private static final int NODES = 5_000;
  private static final int PODS = 100_000;
  private static final long HEAP = 512 << 20;

  private static final String NODE =
      Inputs.json(
          """
          apiVersion: v1
          kind: Node
          metadata:
            name: node-@N
            creationTimestamp: "2026-01-01T10:00:00Z"
            annotations: {node.alpha.kubernetes.io/ttl: "0", container.googleapis.com/instance_id: "88@N"}
            labels: {cloud.google.com/gke-nodepool: users, pool: users, kubernetes.io/hostname: node-@N, kubernetes.io/os: linux,
              kubernetes.io/arch: amd64, node.kubernetes.io/instance-type: n2-highmem-8, topology.kubernetes.io/zone: europe-west1-b}
          spec: {taints: [{key: added, effect: NoSchedule}]}
          status:
            allocatable: {cpu: 7910m, memory: 60051456Ki, pods: "110"}
            conditions: %s
            images: %s
          """
              .formatted(
                  Collections.nCopies(
                      8,
                      "{type: Ready, status: 'True', reason: KubeletReady, lastHeartbeatTime:"
                          + " '2026-01-02T10:00:00Z'}"),
                  Collections.nCopies(
                      40,
                      "{names: ['registry.example.com/team/image@sha256:"
                          + "0f".repeat(32)
                          + "'], sizeBytes: 123456789}")));

  /** Each has labels of its own, and only every other one shares an owner with some more. */
  private static final String POD =
      Inputs.json(
          """
          apiVersion: v1
          kind: Pod
          metadata:
            name: pod-@P
            namespace: team-@T
            uid: 6f1c2a9e-0000-4000-8000-@P
            creationTimestamp: "2026-01-01T10:00:00Z"
            annotations: {checksum/config: "%s"}
            labels: {app: app-@O, pod-template-hash: 5d8f7c, user: user-@P}
            ownerReferences: [{apiVersion: apps/v1, kind: "@K", name: "@O-5d8f7c", controller: true}]
          spec:
            nodeName: node-@N
            nodeSelector: {pool: users}
            tolerations:
              - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
              - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
            containers:
              - name: main
                image: registry.example.com/team/app:1.2.3
                env: %s
                resources: {requests: {cpu: 100m, memory: "@MMi"}, limits: {memory: 4Gi}}
                volumeMounts: [{name: kube-api-access-@P, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]
            volumes: [{name: kube-api-access-@P, projected: {sources: [{serviceAccountToken: {path: token}}, {configMap: {name: kube-root-ca.crt}}]}}]
          status:
            phase: Running
            conditions: %s
            containerStatuses: [{name: main, ready: true, containerID: "containerd://%1$s", state: {running: {startedAt: "2026-01-01T10:00:00Z"}}}]
          """
              .formatted(
                  "ab".repeat(32),
                  Collections.nCopies(
                      20,
                      "{name: SETTING_OF_THE_SERVICE, value:"
                          + " 'https://service.example.com/some/path/of/@P'}"),
                  Collections.nCopies(
                      5,
                      "{type: Ready, status: 'True', lastTransitionTime:"
                          + " '2026-01-01T10:00:00Z'}")));

  @Test
  void isReadInASmallHeap(@TempDir Path folder) throws IOException, InterruptedException {
    new Workspace(folder)
        .base("web", Samples.deployment("web", "tolerations: [{operator: Exists}]"))
        .region("prod", "apps: {web: {base: bases/web}}\npools: {users: {labels: {pool: users}}}");
    Process berth =
        Programs.command(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx" + HEAP,
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "berth.cli.Main",
                "-C",
                folder,
                "check",
                "--ignore-stale",
                "--against",
                "-",
                "--format",
                "json")
            .builder()
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    long written = 0;
    try (Writer list = new BufferedWriter(new OutputStreamWriter(berth.getOutputStream(), UTF_8))) {
      list.write("{\"apiVersion\": \"v1\", \"items\": [");
      for (int i = 0; i < NODES + PODS; i++) {
        String item = i < NODES ? NODE.replace("@N", Integer.toString(i)) : pod(i - NODES);
        list.write(i == 0 ? item : "," + item);
        written += item.length();
      }
      list.write("], \"kind\": \"List\"}");
    } finally {
      berth.waitFor();
    }

    assertThat(written).as("a list that the heap could not hold").isGreaterThan(HEAP * 3 / 4);
    assertThat(berth.exitValue()).as(Files.readString(folder.resolve("err"))).isEqualTo(1);
    JsonNode result = Yaml.json(Files.readString(folder.resolve("out")));
    assertThat(result.at("/against/regions/0/nodes").asInt()).isEqualTo(NODES);
    assertThat(result.at("/against/regions/0/pods").asInt()).isEqualTo(PODS);
    assertThat(result.at("/diagnostics/0/code").asText()).isEqualTo("pod-hurt");
    assertThat(result.at("/diagnostics/0/workloads").size()).isEqualTo(PODS - 3 * NODES);
  }

  /** Three agents on each node, then pods of 2,000 sizes in 200 namespaces. */
  private static String pod(int number) {
    boolean agent = number < 3 * NODES;
    int owner = agent ? number / NODES : number % 2 == 0 ? number : number % 10_000;
    return StringUtils.replaceEach(
        POD,
        new String[] {"@P", "@N", "@T", "@K", "@O", "@M"},
        Stream.of(
                number,
                number % NODES,
                owner % 200,
                agent ? "DaemonSet" : "ReplicaSet",
                owner,
                64 + owner % 2000)
            .map(String::valueOf)
            .toArray(String[]::new));
  }
}
