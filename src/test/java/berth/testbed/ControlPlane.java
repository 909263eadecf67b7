package berth.testbed;

import static berth.testbed.Servers.LOOPBACK;

import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real etcd, API server, scheduler and controller manager on loopback. There are no kubelets, so
 * a pod is bound to a node but never runs.
 */
public final class ControlPlane implements AutoCloseable {
  /** An extended resource that every node has. */
  public static final String GPU = "nvidia.com/gpu";

  // Without node-lifecycle, which would soon taint nodes that have no kubelet as unreachable.
  private static final String CONTROLLERS =
      Stream.of(
              "daemonset",
              "statefulset",
              "deployment",
              "replicaset",
              "job",
              "serviceaccount",
              "persistentvolume-binder")
          .map(name -> name + "-controller")
          .collect(Collectors.joining(","));

  private final Servers servers = new Servers("kubernetes");
  private final Scratch folder = servers.folder();
  private final String token = UUID.randomUUID().toString();
  private final int port = Servers.freePort();
  private final String address = "https://" + LOOPBACK + ":" + port;
  private SelfSigned tls;
  private JsonApi api;

  private final String morePlugins;
  private final String moreControllers;

  private ControlPlane(String morePlugins, String moreControllers) {
    this.morePlugins = morePlugins;
    this.moreControllers = moreControllers;
  }

  public static ControlPlane start() {
    return start(new ControlPlane("", ""));
  }

  /** Also with the plugins that read a namespace's annotations, and with eviction by taints. */
  public static ControlPlane startWithAllAdmission() {
    return start(
        new ControlPlane(
            ",PodNodeSelector,PodTolerationRestriction", ",taint-eviction-controller"));
  }

  private static ControlPlane start(ControlPlane cluster) {
    cluster.servers.setUp(
        () -> {
          cluster.startApiServer(cluster.startEtcd());
          cluster.startClients();
        });
    return cluster;
  }

  public JsonApi api() {
    return api;
  }

  public Path kubeconfig() {
    return folder.resolve("kubeconfig");
  }

  public Programs kubectl(Object... arguments) {
    return Programs.command("kubectl", arguments)
        .env("KUBECONFIG", kubeconfig())
        .env("HOME", folder.root());
  }

  /** Applies manifests that hold CustomResourceDefinitions, and waits until those are served. */
  public void define(String manifests) {
    kubectl("apply", "--server-side", "-f", "-").stdin(manifests).output();
    Await.until(
        "the definitions to be established",
        () -> kubectl("wait", "--for=condition=Established", "crd", "--all").run(),
        result -> result.status() == 0);
  }

  /** Returns once pods can be created in it. */
  public void createNamespace(String name) {
    api.post("/api/v1/namespaces", Map.of("metadata", Map.of("name", name)));
    awaitNamespace(name);
  }

  public void awaitNamespace(String name) {
    Await.until(
        "its account", () -> api.send("GET", serviceAccount(name), null), JsonApi.Reply::ok);
  }

  /** A verdict is final only once the scheduler and the controller have heard of every node. */
  public void awaitNodes() {
    String namespace = "probe-" + UUID.randomUUID();
    createNamespace(namespace);
    Map<String, String> labels = Map.of("app", "probe");
    Map<String, ?> pod =
        Map.of(
            "containers",
            List.of(Map.of("name", "main", "image", "main")),
            "tolerations",
            List.of(Map.of("operator", "Exists")));
    api.post(
        "/apis/apps/v1/namespaces/" + namespace + "/daemonsets",
        Map.of(
            "metadata",
            Map.of("name", "probe"),
            "spec",
            Map.of(
                "selector",
                Map.of("matchLabels", labels),
                "template",
                Map.of("metadata", Map.of("labels", labels), "spec", pod))));
    int nodes = api.get("/api/v1/nodes").get("items").size();
    Await.until(
        "a pod on every node",
        () -> pods(namespace).stream().filter(Pod::isBound).count(),
        count -> count == nodes);
  }

  /** Adds a Ready Linux node with room for any test's pods. */
  public void addNode(String name, Map<String, String> labels, List<?> taints) {
    Map<String, String> all =
        new HashMap<>(Map.of("kubernetes.io/hostname", name, "kubernetes.io/os", "linux"));
    all.putAll(labels);
    Map<String, String> room =
        Map.of("cpu", "10000", "memory", "100Ti", "pods", "10000", GPU, "10000");
    api.post(
        "/api/v1/nodes",
        Map.of(
            "metadata", Map.of("name", name, "labels", all),
            "spec", Map.of("taints", taints),
            "status",
                Map.of(
                    "capacity", room,
                    "allocatable", room,
                    "conditions", List.of(Map.of("type", "Ready", "status", "True")))));
  }

  /** Starts another scheduler, for the pods that ask for it by this name. */
  public void addScheduler(String name) {
    String configuration =
        """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        clientConnection: {kubeconfig: "%s", qps: 1000, burst: 1000}
        leaderElection: {leaderElect: false}
        profiles: [{schedulerName: %s}]
        """;
    Path file = folder.write(name + ".yaml", configuration.formatted(kubeconfig(), name));
    servers.start(
        name,
        Programs.command("kube-scheduler", "--secure-port=0", "--config=" + file),
        () -> true);
  }

  public List<Pod> pods(String namespace) {
    return api.get("/api/v1/namespaces/" + namespace + "/pods")
        .get("items")
        .valueStream()
        .map(Pod::of)
        .toList();
  }

  @Override
  public void close() {
    servers.close();
  }

  private String startEtcd() {
    int clientPort = Servers.freePort();
    String client = "http://" + LOOPBACK + ":" + clientPort;
    String peer = "http://" + LOOPBACK + ":" + Servers.freePort();
    servers.start(
        "etcd",
        Programs.command(
            "etcd",
            "--name=test",
            "--data-dir=etcd",
            "--listen-client-urls=" + client,
            "--advertise-client-urls=" + client,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=test=" + peer),
        () -> Servers.listens(clientPort));
    return client;
  }

  private void startApiServer(String etcd) {
    tls = SelfSigned.in(folder);
    folder.write("tokens.csv", token + ",admin,admin,system:masters\n");
    api = new JsonApi(HttpClient.newBuilder().sslContext(tls.trust()), address, "Bearer " + token);
    servers.start(
        "kube-apiserver",
        Programs.command(
            "kube-apiserver",
            "--etcd-servers=" + etcd,
            "--bind-address=" + LOOPBACK,
            "--secure-port=" + port,
            "--advertise-address=" + LOOPBACK,
            "--external-hostname=" + LOOPBACK,
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=" + tls.certificate(),
            "--tls-private-key-file=" + tls.key(),
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--service-account-issuer=" + address,
            "--service-account-key-file=" + tls.key(),
            "--service-account-signing-key-file=" + tls.key(),
            // It would taint every new node as not ready, and nothing here would clear that.
            "--disable-admission-plugins=TaintNodesByCondition",
            "--enable-admission-plugins=ExtendedResourceToleration" + morePlugins,
            "--profiling=false"),
        () -> Servers.listens(port) && api.send("GET", "/readyz", null).ok());
  }

  private void startClients() {
    folder.write(
        "kubeconfig",
        """
        apiVersion: v1
        kind: Config
        current-context: test
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: admin, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: admin}}]
        """
            .formatted(address, tls.certificate(), token));
    addScheduler("default-scheduler");
    servers.start(
        "kube-controller-manager",
        Programs.command(
            "kube-controller-manager",
            "--kubeconfig=" + kubeconfig(),
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=1000",
            "--kube-api-burst=1000",
            "--controllers=" + CONTROLLERS + moreControllers,
            "--flex-volume-plugin-dir=flex"),
        () -> api.send("GET", serviceAccount("default"), null).ok());
  }

  private static String serviceAccount(String namespace) {
    return "/api/v1/namespaces/" + namespace + "/serviceaccounts/default";
  }
}
