package berth.cluster;

import static berth.testing.CapacitySamples.CILIUM;
import static berth.testing.CapacitySamples.CILIUM_TAINT;
import static berth.testing.CapacitySamples.CSI_PLUGIN;
import static berth.testing.CapacitySamples.DEVICE_PLUGIN;
import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.limitRange;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.project;
import static berth.testing.CapacitySamples.withPrintedRules;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Pod;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real cluster bears out the seats, each error about fit and node agents, and its cure. */
class CapacityIT {
  private static final Map<String, String> ROOM =
      Map.of("cpu", "3920m", "memory", "14Gi", "pods", "12", ControlPlane.GPU, "2");
  private static final String AGENT = asking("requests: {cpu: 420m, memory: 1Gi}");

  @AutoClose private static final ControlPlane CLUSTER = ControlPlane.start();
  private static int tests;

  /** Of this test's namespace, and of its one pool and node. */
  private final String name = "case-" + tests++;

  private final String here = "nodeSelector: {pool: " + name + "}, ";
  @TempDir private Path root;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "containers: [{name: a, image: a, resources: {requests: {cpu: 500m}}}]",
        "containers: [{name: a, image: a, resources: {requests: {cpu: 501m}}}]",
        "containers: [{name: a, image: a, resources: {limits: {memory: 2800M}}}]",
        "containers: [{name: a, image: a, resources: {limits: {nvidia.com/gpu: 1}}}]",
        "containers: [{name: a, image: a}]",
        "containers: [{name: a, image: a}], resources: {limits: {cpu: 1}}",
        "containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}]}]",
        "containers: [{name: a, image: a}], affinity: {podAntiAffinity:"
            + " {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey:"
            + " kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}",
        "containers: [{name: a, image: a}], initContainers: [{name: s, image: s, restartPolicy:"
            + " Always, resources: {requests: {cpu: 200m}}}, {name: i, image: i, resources:"
            + " {requests: {cpu: 1}}}]"
      })
  void theSchedulerBindsAsManyAsThereAreSeats(String pod) {
    String agent = pods("DaemonSet", "agent", here + AGENT);
    Workspace project = start("", agent, pods("Deployment", "web", here + pod));
    int seats =
        project.explain("test", "app", "Deployment/web").at("/seats/" + name + "/perNode").asInt();
    deploy(agent);
    awaitBound("agent");
    ObjectNode web = (ObjectNode) Yaml.parse(pods("Deployment", "web", here + pod));
    web.withObject("/spec").put("replicas", seats + 2);
    deploy(web.toString());

    assertThat(decided("web", seats + 2).stream().filter(Pod::isBound)).hasSize(seats);
  }

  @Test
  void aPodThatFitsOnlyAnEmptyNodeStaysPending() {
    String agent = pods("DaemonSet", "agent", here + AGENT);
    String web = pods("Deployment", "web", here + asking("requests: {memory: 13313Mi}"));
    Workspace project = start("", agent, web);
    project.compile().isRefused("does-not-fit");
    deploy(agent);
    awaitBound("agent");
    deploy(web);
    assertThat(decided("web", 1).get(0).refusal()).contains("Insufficient memory");

    deployCure(project.edit("bases/app/manifests.yaml", "13313Mi", "13Gi"), "web");
  }

  @Test
  void aRequestAboveTheDefaultLimitIsRefused() {
    String range = limitRange("{type: Container, default: {cpu: 500m}}");
    String web = pods("Deployment", "web", here + asking("requests: {cpu: 1}"));
    Workspace project = start("", range, web);
    project.compile().isRefused("invalid-pod");
    deploy(range, web);
    Await.until(
        "the refusal",
        () -> CLUSTER.api().get("/apis/apps/v1/namespaces/" + name + "/replicasets").toString(),
        text -> text.contains("must be less than or equal to cpu limit of 500m"));

    deployCure(
        project.edit("bases/app/manifests.yaml", "{cpu: 1}", "{cpu: 1}, limits: {cpu: 1}"), "web");
  }

  @Test
  void aCsiPluginMissesTheNodeOfItsVolume() {
    missesItsUser(CSI_PLUGIN, PLAIN + ", volumes: [{name: data, csi: {driver: disk.example.com}}]");
  }

  @Test
  void aDevicePluginMissesTheNodeOfItsDevice() {
    missesItsUser(DEVICE_PLUGIN, asking("limits: {nvidia.com/gpu: 1}"));
  }

  private void missesItsUser(String agentPod, String userPod) {
    String either =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [%s,"
            + " other]}]}]}}}, ";
    String agent = pods("DaemonSet", "agent", either.formatted(name) + agentPod);
    String user =
        pods(
            "Deployment", "user", here + "tolerations: [{key: own, operator: Exists}], " + userPod);
    Workspace project = start("taints: [{key: own, effect: NoSchedule}]", agent, user);
    Workspace.Run refused = project.compile().isRefused("agent-needed");
    deploy(user);
    awaitBound("user");
    deploy(agent);
    awaitNoAgent();

    deployCure(withPrintedRules(project, refused), "agent");
  }

  @Test
  void anAgentThatLacksTheTolerationCannotLiftItsStartupTaint() {
    String agent = pods("DaemonSet", "agent", here + CILIUM);
    Workspace project =
        start(
            "startupTaints: [" + CILIUM_TAINT + "]",
            agent,
            pods("Deployment", "web", here + PLAIN));
    Workspace.Run refused = project.compile().isRefused("agent-needed");
    deploy(agent, pods("Deployment", "web", here + PLAIN));
    awaitNoAgent();
    assertThat(decided("web", 1).get(0).refusal()).contains("untolerated taint");

    deployCure(withPrintedRules(project, refused), "agent");
  }

  /** The project has a second pool, without nodes. */
  private Workspace start(String taintField, String... manifests) {
    JsonNode taints = Yaml.parse("{" + taintField + "}");
    SizedNodes.add(
        CLUSTER, name, ROOM, taints.valueStream().flatMap(JsonNode::valueStream).toList());
    CLUSTER.createNamespace(name);
    String pools =
        "other: {labels: {pool: other}}, %1$s: {labels: {pool: %1$s}, allocatable: %2$s, %3$s}";
    return project(root, pools.formatted(name, Yaml.tree(ROOM), taintField), manifests);
  }

  private void deploy(String... manifests) {
    CLUSTER
        .kubectl("apply", "-n", name, "-f", "-")
        .stdin("---\n" + String.join("\n---\n", manifests))
        .output();
  }

  private void deployCure(Workspace project, String app) {
    assertThat(project.compile().succeeds().err()).isEmpty();
    deploy(Manifests.compile(project).stream().map(JsonNode::toString).toArray(String[]::new));
    awaitBound(app);
  }

  private void awaitNoAgent() {
    JsonNode status =
        Await.until(
            "the DaemonSet controller",
            () ->
                CLUSTER
                    .api()
                    .get("/apis/apps/v1/namespaces/" + name + "/daemonsets/agent")
                    .get("status"),
            seen -> seen.has("observedGeneration"));
    assertThat(status.get("desiredNumberScheduled").asInt()).isZero();
  }

  private List<Pod> podsOf(String app) {
    return CLUSTER.pods(name).stream().filter(pod -> app.equals(pod.labels().get("app"))).toList();
  }

  private void awaitBound(String app) {
    Await.until(
        "a bound pod of " + app, () -> podsOf(app), pods -> pods.stream().anyMatch(Pod::isBound));
  }

  private List<Pod> decided(String app, int count) {
    return Await.until(
        "a decision on " + app,
        () -> podsOf(app),
        pods -> pods.stream().filter(Pod::isDecided).count() == count);
  }
}
