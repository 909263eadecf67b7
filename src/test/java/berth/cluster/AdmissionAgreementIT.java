package berth.cluster;

import static berth.cluster.Manifests.tree;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares berth with the real API server and scheduler, on seeded pods, with admission on. */
class AdmissionAgreementIT {
  private static final List<String> KEYS = List.of("disk", "team");
  private static final List<String> VALUES = List.of("a", "b");
  private static final List<String> TAINTS = List.of("dedicated", "sandbox", ControlPlane.GPU);
  private static final List<String> EFFECTS = List.of("NoSchedule", "NoExecute");
  private static final List<String> CONDITIONS =
      List.of(
          "not-ready",
          "unreachable",
          "memory-pressure",
          "disk-pressure",
          "pid-pressure",
          "unschedulable");
  private static final String ANNOTATION = "scheduler.alpha.kubernetes.io/";
  private static final String HOSTNAME = "kubernetes.io/hostname";

  @AutoClose private final ControlPlane cluster = ControlPlane.startWithAllAdmission();
  @TempDir Path root;
  private final Dice dice = new Dice();
  private final Map<String, RandomFleet.Pool> pools = new TreeMap<>();

  @Test
  void everyVerdictIsOfThePodAsAdmitted() {
    for (int i = 0; i < 12; i++) {
      // The label tells berth that the namespaces' plugins are on.
      Map<String, String> labels =
          Map.of(
              "disk",
              dice.pick(VALUES),
              "team",
              dice.pick(VALUES),
              "kubernetes.azure.com/mode",
              "user");
      addPool(
          "p" + i,
          labels,
          TAINTS.stream()
              .filter(key -> dice.percent(30))
              .map(
                  key ->
                      Map.of("key", key, "value", dice.pick(VALUES), "effect", dice.pick(EFFECTS)))
              .toList());
    }
    List<ObjectNode> objects = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      objects.add(runtimeClass("c" + i));
      cluster.api().post("/apis/node.k8s.io/v1/runtimeclasses", objects.get(objects.size() - 1));
      objects.add(namespace("n" + i, i % 3 == 0));
      cluster.api().post("/api/v1/namespaces", objects.get(objects.size() - 1));
    }
    List<ObjectNode> workloads = IntStream.range(0, 120).mapToObj(this::workload).toList();
    objects.addAll(workloads);
    Set<String> admitted = new TreeSet<>();
    for (JsonNode row : berth(objects, "explain").at("/regions/0/workloads")) {
      row.get("pools")
          .forEachEntry(
              (pool, verdict) -> {
                assertThat(verdict.asText()).isIn("admits", "refuses");
                if (verdict.asText().equals("admits")) {
                  admitted.add(row.get("name").asText() + " on " + pool);
                }
              });
    }

    cluster.awaitNodes();
    Set<String> rejected = new TreeSet<>();
    Set<String> bound = schedule(workloads, rejected);

    System.out.printf(
        "Of %d pairs, %d were bound; the pods of %d workloads were refused.%n",
        workloads.size() * pools.size(), bound.size(), rejected.size());
    assertThat(admitted).containsExactlyInAnyOrderElementsOf(bound).hasSizeBetween(100, 1000);
    assertThat(flagged(berth(objects, "check"), "invalid-pod"))
        .containsExactlyInAnyOrderElementsOf(rejected)
        .hasSizeBetween(10, 80);
  }

  private ObjectNode runtimeClass(String name) {
    return tree(
        Map.of(
            "apiVersion",
            "node.k8s.io/v1",
            "kind",
            "RuntimeClass",
            "metadata",
            Map.of("name", name),
            "handler",
            name,
            "scheduling",
            Map.of(
                "nodeSelector", selector(40), "tolerations", dice.some(0, 1, this::toleration))));
  }

  private ObjectNode namespace(String name, boolean restricted) {
    Map<String, String> annotations = new TreeMap<>();
    selector(50)
        .forEach(
            (key, value) -> annotations.put(ANNOTATION + "node-selector", key + " = " + value));
    annotations.put(
        ANNOTATION + "defaultTolerations", Yaml.tree(dice.some(0, 2, this::toleration)).toString());
    if (restricted) {
      List<ObjectNode> allowed = new ArrayList<>(dice.some(4, 8, this::toleration));
      for (String state : CONDITIONS) {
        if (dice.percent(93)) {
          allowed.add(tree(Map.of("key", "node.kubernetes.io/" + state, "operator", "Exists")));
        }
      }
      annotations.put(ANNOTATION + "tolerationsWhitelist", Yaml.tree(allowed).toString());
    }
    return tree(
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Namespace",
            "metadata",
            Map.of("name", name, "annotations", annotations)));
  }

  private ObjectNode workload(int index) {
    Object limits =
        dice.pick(
            List.of(
                Map.of(),
                Map.of("cpu", "0"),
                Map.of("memory", "1Mi"),
                Map.of(ControlPlane.GPU, "1")));
    ObjectNode pod =
        tree(
            Map.of(
                "nodeSelector",
                selector(25),
                "tolerations",
                dice.some(0, 2, this::toleration),
                "containers",
                List.of(
                    Map.of(
                        "name", "main", "image", "main", "resources", Map.of("limits", limits)))));
    if (dice.percent(60)) {
      pod.put("runtimeClassName", "c" + index / 10);
    }
    ObjectNode workload =
        Manifests.workload(dice.percent(30) ? "DaemonSet" : "Deployment", "w" + index, pod);
    workload.withObject("/metadata").put("namespace", "n" + index % 12);
    return workload;
  }

  private Map<String, String> selector(int chance) {
    return dice.percent(chance) ? Map.of(dice.pick(KEYS), dice.pick(VALUES)) : Map.of();
  }

  private ObjectNode toleration() {
    ObjectNode toleration =
        tree(
            Map.of(
                "key",
                dice.pick(TAINTS),
                "operator",
                dice.pick(List.of("Exists", "Exists", "Equal", "")),
                "effect",
                dice.pick(List.of("", "NoSchedule", "NoExecute"))));
    if (!toleration.get("operator").asText().equals("Exists")) {
      toleration.put("value", dice.pick(VALUES));
    }
    if (toleration.get("effect").asText().equals("NoExecute") && dice.percent(40)) {
      toleration.put("tolerationSeconds", dice.pick(List.of(3600, 7200)));
    }
    return toleration;
  }

  /** A Deployment's pod is offered to each node in turn; a DaemonSet is left to its controller. */
  private Set<String> schedule(List<ObjectNode> workloads, Set<String> rejected) {
    IntStream.range(0, 12).forEach(i -> cluster.awaitNamespace("n" + i));
    int expected = 0;
    for (ObjectNode workload : workloads) {
      String name = Manifests.name(workload);
      String namespace = "/namespaces/" + workload.at("/metadata/namespace").asText();
      if (workload.get("kind").asText().equals("DaemonSet")) {
        cluster.api().post("/apis/apps/v1" + namespace + "/daemonsets", workload);
        int wanted =
            Await.until(
                    "the controller",
                    () ->
                        cluster
                            .api()
                            .get("/apis/apps/v1" + namespace + "/daemonsets/" + name)
                            .get("status"),
                    status -> status.has("observedGeneration"))
                .get("desiredNumberScheduled")
                .asInt();
        if (cluster
            .api()
            .send("POST", "/api/v1" + namespace + "/pods?dryRun=All", daemonPod(workload))
            .ok()) {
          expected += wanted;
        } else {
          rejected.add(name);
          assertThat(cluster.pods(workload.at("/metadata/namespace").asText()))
              .noneMatch(pod -> name.equals(pod.labels().get("app")));
          cluster
              .api()
              .send("DELETE", "/apis/apps/v1" + namespace + "/daemonsets/" + name, null)
              .json();
        }
      } else {
        long made =
            pools.keySet().parallelStream()
                .filter(
                    node ->
                        cluster
                            .api()
                            .send("POST", "/api/v1" + namespace + "/pods", offered(workload, node))
                            .ok())
                .count();
        expected += (int) made;
        if (made == 0) {
          rejected.add(name);
        }
      }
    }
    int all = expected;
    return Await.until(
            "a decision on " + all + " pods",
            this::ownPods,
            pods -> pods.stream().filter(Pod::isDecided).count() == all)
        .stream()
        .filter(Pod::isBound)
        .map(pod -> pod.labels().get("app") + " on " + pod.node())
        .collect(Collectors.toSet());
  }

  private List<Pod> ownPods() {
    return IntStream.range(0, 12).boxed().flatMap(i -> cluster.pods("n" + i).stream()).toList();
  }

  /**
   * With the tolerations that the controller gives, to ask admission even where it wants no pod.
   */
  private static ObjectNode daemonPod(JsonNode workload) {
    ObjectNode pod = offered(workload, "any");
    for (String state : CONDITIONS) {
      pod.withArray("/spec/tolerations")
          .addObject()
          .put("key", "node.kubernetes.io/" + state)
          .put("operator", "Exists")
          .put(
              "effect",
              state.equals("not-ready") || state.equals("unreachable")
                  ? "NoExecute"
                  : "NoSchedule");
    }
    return pod;
  }

  private static ObjectNode offered(JsonNode workload, String node) {
    ObjectNode pod = workload.at("/spec/template").deepCopy();
    pod.withObject("/metadata").put("name", Manifests.name(workload) + "-" + node);
    pod.withObject("/spec/nodeSelector").put(HOSTNAME, node);
    return pod;
  }

  /** Each node has a DaemonSet's pod, and is offered one other. */
  @Test
  void everyPortClashIsTheSchedulers() {
    List<ObjectNode> workloads = new ArrayList<>();
    for (int i = 0; i < 150; i++) {
      addPool("p" + i, Map.of("pair", "p" + i), List.of());
      workloads.add(Manifests.workload("DaemonSet", "agent" + i, withPorts("p" + i)));
      workloads.add(Manifests.workload("Deployment", "w" + i, withPorts("p" + i)));
    }
    Set<String> flagged = flagged(berth(workloads, "check"), "port-clash");

    cluster.awaitNodes();
    for (int i = 0; i < workloads.size(); i++) {
      ObjectNode pod = offered(workloads.get(i), "p" + i / 2);
      if (i % 2 == 0) {
        pod.withObject("/spec").put("nodeName", "p" + i / 2);
      }
      cluster.api().post("/api/v1/namespaces/default/pods", pod);
    }
    List<String> pending =
        Await.until(
                "every decision",
                () -> cluster.pods("default"),
                pods -> pods.stream().allMatch(Pod::isDecided))
            .stream()
            .filter(pod -> !pod.isBound())
            .map(pod -> pod.labels().get("app"))
            .toList();

    System.out.printf("Of %d pairs, %d clashed.%n", pools.size(), pending.size());
    assertThat(flagged).containsExactlyInAnyOrderElementsOf(pending).hasSizeBetween(10, 140);
  }

  private ObjectNode withPorts(String pool) {
    boolean hostNetwork = dice.percent(35);
    List<Integer> numbers = dice.pick(List.of(List.of(80, 81), List.of(81, 80), List.of(80, 82)));
    ObjectNode init = container("init", numbers.get(1), hostNetwork);
    if (dice.percent(50)) {
      init.put("restartPolicy", "Always");
    }
    return tree(
        Map.of(
            "nodeSelector",
            Map.of("pair", pool),
            "hostNetwork",
            hostNetwork,
            "containers",
            List.of(container("main", numbers.get(0), hostNetwork)),
            "initContainers",
            List.of(init)));
  }

  private ObjectNode container(String name, int number, boolean hostNetwork) {
    ObjectNode port =
        tree(
            Map.of(
                "containerPort",
                hostNetwork || dice.percent(50) ? number : 8080,
                "hostPort",
                dice.percent(75) ? number : 0,
                "protocol",
                dice.pick(List.of("", "TCP", "TCP", "UDP")),
                "hostIP",
                dice.pick(List.of("", "", "0.0.0.0", "127.0.0.1", "127.0.0.2", "::"))));
    return tree(Map.of("name", name, "image", name, "ports", List.of(port)));
  }

  @Test
  void aBaseIsFaultedJustWhenTheApiServerRefusesIt() {
    RandomValues values = new RandomValues();
    List<ObjectNode> workloads =
        IntStream.range(0, 500)
            .mapToObj(i -> Manifests.workload("Deployment", "w" + i, values.placement()))
            // A later version takes this operator, behind a feature gate.
            .filter(
                workload ->
                    !workload
                        .at("/spec/template/spec/tolerations/0/operator")
                        .asText()
                        .equals("Gt"))
            .toList();
    Set<String> flagged = flagged(berth(workloads, "check"), "invalid-pod", "ignored-placement");

    Map<String, JsonApi.Reply> replies =
        workloads.parallelStream()
            .collect(
                Collectors.toMap(
                    Manifests::name,
                    workload ->
                        cluster
                            .api()
                            .send(
                                "POST",
                                "/apis/apps/v1/namespaces/default/deployments?dryRun=All&fieldValidation=Strict",
                                workload)));

    System.out.printf("Of %d templates, %d were faulted.%n", workloads.size(), flagged.size());
    assertThat(workloads)
        .filteredOn(
            workload ->
                replies.get(Manifests.name(workload)).ok()
                    == flagged.contains(Manifests.name(workload)))
        .isEmpty();
    assertThat(flagged).hasSizeBetween(100, 400);
  }

  private void addPool(String name, Map<String, String> labels, List<Map<String, String>> taints) {
    pools.put(name, new RandomFleet.Pool(labels, taints));
    cluster.addNode(name, labels, taints);
  }

  private JsonNode berth(List<ObjectNode> objects, String command) {
    return Manifests.region(
            new Workspace(root).base("app", Manifests.stream(objects)), Map.of("pools", pools))
        .run(command, "--format", "json")
        .json();
  }

  /** The names of the workloads that have a finding with one of the codes. */
  private static Set<String> flagged(JsonNode report, String... codes) {
    return report
        .get("diagnostics")
        .valueStream()
        .filter(one -> List.of(codes).contains(one.get("code").asText()))
        .flatMap(one -> one.get("workloads").valueStream())
        .map(workload -> workload.asText().replaceAll(".*/(\\w+).*", "$1"))
        .collect(Collectors.toSet());
  }
}
