package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.JsonApi;
import berth.testbed.Pod;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the seats in {@code explain} with what the API server and the scheduler do with seeded
 * pods. Each pod is offered an empty node of each size.
 */
class FitAgreementIT {
  private static final String LIMIT_RANGE =
      "{apiVersion: v1, kind: LimitRange, metadata: {name: bounds, namespace: %s}, spec: {limits:"
          + " [%s]}}";

  private final Map<String, Map<String, String>> sizes = RandomResources.sizes();
  @AutoClose private final ControlPlane cluster = ControlPlane.start();

  @Test
  void aPodHasASeatWhereTheSchedulerBindsIt(@TempDir Path root) {
    RandomResources random = new RandomResources();
    List<ObjectNode> deployments =
        IntStream.range(0, 260).mapToObj(i -> random.deployment("w" + i)).toList();
    List<JsonNode> admission = new ArrayList<>(List.of(Yaml.parse(RandomResources.RUNTIME_CLASS)));
    RandomResources.LIMIT_RANGES.forEach(
        (namespace, item) -> {
          cluster.createNamespace(namespace);
          admission.add(Yaml.parse(LIMIT_RANGE.formatted(namespace, item)));
        });
    cluster.kubectl("apply", "-f", "-").stdin(Manifests.stream(admission)).output();
    Map<String, JsonNode> seats =
        seats(root, Manifests.stream(admission) + Manifests.stream(deployments));

    List<String> disagreements = new ArrayList<>();
    List<ObjectNode> admitted = new ArrayList<>();
    for (ObjectNode written : deployments) {
      String path = "/apis/apps/v1/namespaces/" + namespace(written) + "/deployments?dryRun=All";
      JsonApi.Reply reply = cluster.api().send("POST", path, written);
      ObjectNode deployment = reply.ok() ? (ObjectNode) reply.json() : written;
      if (reply.ok()) {
        reply =
            cluster.api().send("POST", podsOf(deployment) + "?dryRun=All", pod(deployment, "any"));
      }
      if (reply.ok() == seats.get(Manifests.name(deployment)).isEmpty()) {
        disagreements.add(deployment + " " + (reply.ok() ? "is admitted" : reply.text()));
      } else if (reply.ok()) {
        admitted.add(deployment);
      }
    }
    assertThat(disagreements).isEmpty();

    Set<String> bound = schedule(admitted);
    for (ObjectNode deployment : admitted) {
      for (String size : sizes.keySet()) {
        long perNode = seats.get(Manifests.name(deployment)).get(size).get("perNode").asLong();
        if (bound.contains(node(deployment, size)) != (perNode > 0)) {
          disagreements.add(deployment + " has " + perNode + " seats on " + size);
        }
      }
    }
    int pairs = admitted.size() * sizes.size();
    int refused = deployments.size() - admitted.size();
    System.out.printf(
        "Of %d pairs the scheduler bound %d; the API server refused %d more pods%n",
        pairs, bound.size(), refused);
    assertThat(disagreements).isEmpty();
    assertThat(pairs).isGreaterThanOrEqualTo(2000);
    assertThat(bound).hasSizeBetween(500, pairs - 500);
    assertThat(refused).isGreaterThanOrEqualTo(40);
  }

  private Map<String, JsonNode> seats(Path root, String manifests) {
    Map<String, Object> pools = new TreeMap<>();
    sizes.forEach(
        (name, room) ->
            pools.put(name, Map.of("labels", Map.of("pool", name), "allocatable", room)));
    Workspace project =
        Manifests.region(new Workspace(root).base("app", manifests), Map.of("pools", pools));
    Map<String, JsonNode> seats = new HashMap<>();
    for (JsonNode row :
        project.run("explain", "--format", "json").json().at("/regions/0/workloads")) {
      seats.put(row.get("name").asText(), row.get("seats"));
    }
    return seats;
  }

  /** Returns the nodes that got their pod. */
  private Set<String> schedule(List<ObjectNode> deployments) {
    deployments.parallelStream()
        .forEach(
            one ->
                sizes.forEach(
                    (size, room) -> SizedNodes.add(cluster, node(one, size), room, List.of())));
    // The scheduler hears of nodes in order, so it knows them all once it knows this one.
    SizedNodes.add(cluster, "last", sizes.get("gpu-0"), List.of());
    cluster.createNamespace("probe");
    cluster
        .api()
        .post(
            "/api/v1/namespaces/probe/pods",
            pod(Manifests.workload("Deployment", "probe", Manifests.tree(Map.of())), "last"));
    Await.until("the last node", () -> cluster.pods("probe").get(0), Pod::isBound);
    deployments.parallelStream()
        .forEach(
            one ->
                sizes
                    .keySet()
                    .forEach(size -> cluster.api().post(podsOf(one), pod(one, node(one, size)))));
    Set<String> bound = new HashSet<>();
    for (String namespace :
        deployments.stream().map(FitAgreementIT::namespace).distinct().toList()) {
      Await.until(
              "a decision on each pod",
              () -> cluster.pods(namespace),
              pods -> pods.stream().allMatch(Pod::isDecided))
          .stream()
          .filter(Pod::isBound)
          .forEach(pod -> bound.add(pod.node()));
    }
    return bound;
  }

  private static String node(JsonNode deployment, String size) {
    return Manifests.name(deployment) + "-" + size;
  }

  private static String namespace(JsonNode deployment) {
    return deployment.at("/metadata/namespace").asText();
  }

  private static String podsOf(JsonNode deployment) {
    return "/api/v1/namespaces/" + namespace(deployment) + "/pods";
  }

  /** Asked for by name, so that the scheduler looks at no other node. */
  private static ObjectNode pod(JsonNode deployment, String node) {
    ObjectNode pod = deployment.at("/spec/template").deepCopy();
    pod.withObject("/metadata").put("name", node);
    pod.withObject("/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution")
        .set(
            "nodeSelectorTerms",
            Yaml.tree(
                List.of(
                    Map.of(
                        "matchFields",
                        List.of(
                            Map.of(
                                "key",
                                "metadata.name",
                                "operator",
                                "In",
                                "values",
                                List.of(node)))))));
    return pod;
  }
}
