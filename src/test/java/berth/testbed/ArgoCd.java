package berth.testbed;

import static berth.testbed.Servers.LOOPBACK;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Argo CD's real application controller and repository server. The controller's metrics port
 * listens on every address whatever its flags say, so it starts only inside {@link OwnNetwork}.
 */
public final class ArgoCd implements AutoCloseable {
  private static final String APPLICATIONS =
      "/apis/argoproj.io/v1alpha1/namespaces/argocd/applications/";

  // The binary does not hold Argo CD's definitions. These stand in for them, and validate nothing.
  private static final String DEFINITION =
      """
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: %2$s.argoproj.io}
      spec:
        group: argoproj.io
        scope: Namespaced
        names: {kind: %1$s, plural: %2$s}
        versions:
          - name: v1alpha1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  private static final String SETTINGS =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: argocd-secret, labels: {app.kubernetes.io/part-of: argocd}}
      stringData: {server.secretkey: "%s"}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: default}
      spec:
        sourceRepos: ["*"]
        destinations: [{server: "*", namespace: "*"}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
      """;

  private final Servers servers = new Servers("argocd");
  private final ControlPlane cluster;
  private final int redis = Servers.freePort();
  private final int repositories = Servers.freePort();

  private ArgoCd(ControlPlane cluster) {
    this.cluster = cluster;
  }

  /** Installs it in the namespace {@code argocd}. */
  public static ArgoCd start(ControlPlane cluster) {
    return start(cluster, ArgoCd::launchApplicationController);
  }

  /** With the ApplicationSet controller in place of the other, so that nothing is synced. */
  public static ArgoCd startForSets(ControlPlane cluster) {
    return start(cluster, ArgoCd::launchSetController);
  }

  private static ArgoCd start(ControlPlane cluster, Consumer<ArgoCd> controller) {
    OwnNetwork.require();
    ArgoCd argo = new ArgoCd(cluster);
    argo.servers.setUp(
        () -> {
          argo.install();
          argo.launchRepositoryServer();
          controller.accept(argo);
        });
    return argo;
  }

  public void addCredentials(String repositoryUrl, String user, String token) {
    cluster
        .api()
        .post(
            "/api/v1/namespaces/argocd/secrets",
            Map.of(
                "metadata",
                    Map.of(
                        "generateName",
                        "repository-",
                        "labels",
                        Map.of("argocd.argoproj.io/secret-type", "repository")),
                "stringData", Map.of("url", repositoryUrl, "username", user, "password", token)));
  }

  /** Has Argo CD look at Git now, as a webhook would, and waits until it has applied a commit. */
  public void awaitSynced(String application, String commit) {
    await(application, "to be Synced at " + commit, status -> isSynced(status, commit));
  }

  /** As {@link #awaitSynced}, for any status. */
  public void await(String application, String what, Predicate<JsonNode> wanted) {
    Object refresh =
        Map.of("metadata", Map.of("annotations", Map.of("argocd.argoproj.io/refresh", "normal")));
    cluster.api().send("PATCH", APPLICATIONS + application, refresh).json();
    Await.until(
        application + " " + what,
        () -> cluster.api().get(APPLICATIONS + application).path("status"),
        wanted);
  }

  @Override
  public void close() {
    servers.close();
  }

  private static boolean isSynced(JsonNode status, String commit) {
    return status.at("/sync/status").asText().equals("Synced")
        && status.at("/sync/revision").asText().equals(commit);
  }

  private void install() {
    cluster.createNamespace("argocd");
    cluster.define(
        DEFINITION.formatted("Application", "applications")
            + DEFINITION.formatted("AppProject", "appprojects"));
    cluster
        .kubectl("apply", "-n", "argocd", "-f", "-")
        .stdin(SETTINGS.formatted(UUID.randomUUID()))
        .output();
  }

  private void launchRepositoryServer() {
    servers.start(
        "redis",
        Programs.command("redis-server", "--bind", LOOPBACK, "--port", redis, "--save", ""),
        () -> Servers.listens(redis));
    servers.start(
        "repo-server",
        argocd(
            "argocd-repo-server",
            "--address=" + LOOPBACK,
            "--port=" + repositories,
            "--metrics-address=" + LOOPBACK,
            "--metrics-port=" + Servers.freePort(),
            "--redis=" + LOOPBACK + ":" + redis,
            "--disable-tls"),
        () -> Servers.listens(repositories));
  }

  private void launchSetController() {
    cluster.define(
        DEFINITION.formatted("ApplicationSet", "applicationsets")
            + "      subresources: {status: {}}\n");
    int probes = Servers.freePort();
    servers.start(
        "applicationset-controller",
        argocd(
            "argocd-applicationset-controller",
            "--kubeconfig=" + cluster.kubeconfig(),
            "--namespace=argocd",
            "--argocd-repo-server=" + LOOPBACK + ":" + repositories,
            "--repo-server-plaintext",
            "--enable-scm-providers=false",
            "--metrics-addr=" + LOOPBACK + ":" + Servers.freePort(),
            "--webhook-addr=" + LOOPBACK + ":" + Servers.freePort(),
            "--probe-addr=" + LOOPBACK + ":" + probes),
        () -> Servers.listens(probes));
  }

  private void launchApplicationController() {
    int metrics = Servers.freePort();
    servers.start(
        "application-controller",
        argocd(
            "argocd-application-controller",
            "--kubeconfig=" + cluster.kubeconfig(),
            "--namespace=argocd",
            "--repo-server=" + LOOPBACK + ":" + repositories,
            "--repo-server-plaintext",
            "--redis=" + LOOPBACK + ":" + redis,
            "--commit-server=" + LOOPBACK + ":" + Servers.freePort(),
            "--metrics-port=" + metrics),
        () -> Servers.listens(metrics));
  }

  private Programs argocd(String part, Object... arguments) {
    Scratch folder = servers.folder();
    return Programs.command("argocd", arguments)
        .env("ARGOCD_BINARY_NAME", part)
        .env("HOME", folder.root())
        .env("TMPDIR", folder.root())
        // Makes https://kubernetes.default.svc mean the kubeconfig's cluster.
        .env("ARGOCD_FAKE_IN_CLUSTER", true)
        .env("KUBECONFIG", cluster.kubeconfig())
        .env("ARGOCD_GPG_ENABLED", false)
        .env("ARGOCD_PLUGINSOCKFILEPATH", folder.write("plugins/.keep", "").getParent())
        .env("ARGOCD_ASK_PASS_SOCK", folder.resolve("askpass.sock"))
        .env("ARGOCD_SSH_DATA_PATH", folder.write("ssh/ssh_known_hosts", "").getParent())
        .env("ARGOCD_TLS_DATA_PATH", folder.write("tls/.keep", "").getParent());
  }
}
