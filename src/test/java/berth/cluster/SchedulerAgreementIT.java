package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Pod;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares {@code explain} with what Kubernetes does with the compiled overlay, on one node for
 * each pool. A Deployment's pod is offered to each node in turn; a DaemonSet is left to its
 * controller.
 */
class SchedulerAgreementIT {
  private static final String DAEMON_SETS = "/apis/apps/v1/namespaces/default/daemonsets";

  private final RandomFleet fleet = new RandomFleet(16, 48, 32);
  @AutoClose private final ControlPlane cluster = ControlPlane.start();

  private record Pair(String workload, String pool) {}

  @Test
  void everyVerdictIsTheSchedulers(@TempDir Path root) {
    Workspace project = new Workspace(root).base("app", Manifests.stream(fleet.workloads));
    // With the pools, compile would refuse the workloads that fit none.
    List<JsonNode> built =
        Manifests.compile(Manifests.region(project, Map.of("rules", fleet.rules)));
    Manifests.region(
        project,
        Map.of("rules", fleet.rules, "pools", fleet.pools, "extendedResourceToleration", true));
    Map<Pair, String> verdicts = verdicts(project);
    Set<Pair> bound = schedule(built);

    Map<String, Integer> tally = new TreeMap<>();
    Map<Pair, String> disagreements = new LinkedHashMap<>();
    for (JsonNode workload : built) {
      fleet.pools.forEach(
          (name, pool) -> {
            Pair pair = new Pair(Manifests.name(workload), name);
            String real = bound.contains(pair) ? "admits" : "refuses";
            tally.merge(workload.get("kind").asText() + " " + real, 1, Integer::sum);
            if (!real.equals(verdicts.get(pair))) {
              disagreements.put(pair, "%s %s %s\n".formatted(pool, real, workload));
            }
          });
    }
    System.out.println("Verdicts of the real scheduler: " + tally);
    assertThat(disagreements).isEmpty();
    assertThat(verdicts).hasSizeGreaterThanOrEqualTo(1000);
    assertThat(tally.values()).hasSize(4).allMatch(count -> count >= 150);
    assertThat(built.stream().flatMap(workload -> workload.findValuesAsText("operator").stream()))
        .containsAll(RandomFleet.OPERATORS);
  }

  private static Map<Pair, String> verdicts(Workspace project) {
    Map<Pair, String> verdicts = new LinkedHashMap<>();
    for (JsonNode row :
        project.run("explain", "--format", "json").json().at("/regions/0/workloads")) {
      row.get("pools")
          .forEachEntry(
              (pool, verdict) ->
                  verdicts.put(new Pair(row.get("name").asText(), pool), verdict.asText()));
    }
    return verdicts;
  }

  private Set<Pair> schedule(List<JsonNode> workloads) {
    fleet.pools.forEach((name, pool) -> cluster.addNode(name, pool.labels(), pool.taints()));
    cluster.awaitNodes();
    int offered = 0;
    for (JsonNode workload : workloads) {
      if (workload.get("kind").asText().equals("DaemonSet")) {
        cluster.api().post(DAEMON_SETS, workload);
      } else {
        fleet.pools.keySet().parallelStream().forEach(node -> offer(workload, node));
        offered += fleet.pools.size();
      }
    }
    int expected = offered + daemonPods();
    Await.until(
        "a decision on " + expected + " pods",
        () -> cluster.pods("default").stream().filter(Pod::isDecided).count(),
        decided -> decided >= expected);
    return cluster.pods("default").stream()
        .filter(Pod::isBound)
        .map(pod -> new Pair(pod.labels().get("app"), pod.node()))
        .collect(Collectors.toSet());
  }

  /**
   * A selector is ANDed with everything else, so this narrows the choice and changes no verdict.
   */
  private void offer(JsonNode workload, String node) {
    ObjectNode pod = workload.at("/spec/template").deepCopy();
    pod.withObject("/metadata").put("name", Manifests.name(workload) + "-" + node);
    pod.withObject("/spec/nodeSelector").put("kubernetes.io/hostname", node);
    cluster.api().post("/api/v1/namespaces/default/pods", pod);
  }

  private int daemonPods() {
    return Await.until(
            "the DaemonSet controller",
            () -> cluster.api().get(DAEMON_SETS).findValues("status"),
            all -> all.stream().allMatch(status -> status.has("observedGeneration")))
        .stream()
        .mapToInt(status -> status.get("desiredNumberScheduled").asInt())
        .sum();
  }
}
