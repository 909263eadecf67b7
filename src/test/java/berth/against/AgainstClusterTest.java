package berth.against;

import static berth.against.Inputs.GKE;
import static berth.against.Inputs.TYPE;
import static berth.against.Inputs.gke;
import static berth.against.Inputs.list;
import static berth.against.Inputs.node;
import static berth.against.Inputs.plan;
import static berth.against.Inputs.pod;
import static berth.against.Inputs.printed;
import static org.assertj.core.api.Assertions.assertThat;

import berth.against.Inputs.Resource;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgainstClusterTest {
  private static final String GATE = "{key: " + Samples.GATE_KEY + ", effect: NoSchedule}";
  private static final String ROOM = "allocatable: {cpu: 4, memory: 16Gi, pods: 110}";
  private static final String CORE = node("c", GKE + ": core, pool: core", "", ROOM);
  private static final String USERS = GKE + ": users, pool: users, zone: a";
  private static final String NEW_TAINT = "{key: x, effect: NoSchedule}";
  private static final String CORE_POOL = "  core: {labels: {pool: core}}\n";
  private static final String USER_POOL =
      "  users: {labels: {pool: users, zone: [a, b]}, selectBy: [pool]}\n";

  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
    project.base(
        "web",
        Samples.deployment("web", "")
            .replace("image: main", "image: main, resources: {requests: {cpu: 3500m}}"));
    declare(CORE_POOL + USER_POOL);
  }

  private void declare(String pools) {
    project.region(
        "prod",
        "apps: {web: {base: bases/web, namespace: shop}}\n"
            + "rules: [{name: web, pools: [users]}]\n"
            + "pools:\n"
            + pools);
  }

  private Run against(String... items) {
    return project.write("live", list(items)).run("check", "--ignore-stale", "--against", "live");
  }

  @Test
  void aPoolOrAZoneWithoutNodesAndPassingTaintsAreNoDrift() {
    assertThat(against(CORE).succeeds().codes()).isEmpty();
    String passing =
        "{key: node.kubernetes.io/unreachable, effect: NoExecute}, {key:"
            + " ToBeDeletedByClusterAutoscaler, value: '1', effect: NoSchedule}";
    assertThat(against(CORE, node("u", USERS, passing, ROOM)).succeeds().codes()).isEmpty();
  }

  @Test
  void aPoolThatMustHaveANodeIsMissed() {
    declare(CORE_POOL + USER_POOL.replace("selectBy", "minNodes: 1, selectBy"));

    against(CORE).isRefused("no-pool", "missing-pool");
  }

  @Test
  void aTaintOnAllNodesStrandsAndOnSomeIsNamed() {
    String tainted = node("u1", USERS, NEW_TAINT, ROOM);

    against(CORE, tainted).isRefused("no-pool", "pool-differs");
    against(CORE, tainted, node("u2", USERS, "", ROOM))
        .succeeds()
        .says("the taint x:NoSchedule is on 1 of 2 nodes: u1");
  }

  @Test
  void aLostLabelStrands() {
    against(CORE, node("u", GKE + ": users, zone: a", "", ROOM))
        .isRefused("no-pool", "pool-differs")
        .says("it lacks the label pool");
  }

  @Test
  void thePrintedPoolsEndTheDifferences() {
    String[] nodes = {
      CORE,
      node("u", USERS.replace("zone: a", "zone: c"), NEW_TAINT, ROOM),
      node("g", GKE + ": gpu", NEW_TAINT, ROOM)
    };
    against(nodes);
    JsonNode result =
        project.run("check", "--ignore-stale", "--against", "live", "--format", "json").json();

    declare(CORE_POOL + printed(result, "pool-differs") + printed(result, "undeclared-pool"));

    assertThat(against(nodes).succeeds().codes()).isEmpty();
    assertThat(project.read("policies/prod.yaml")).contains("zone: [a, b, c]");
  }

  /** Seeded clusters, with mixed, split and unmarked pools. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void whatInitWritesDoesNotDifferFromItsNodes(int seed, @TempDir Path folder) {
    Random random = new Random(seed);
    project =
        new Workspace(folder).base("db", Samples.deployment("db", "nodeSelector: {disk: ssd}"));
    List<String> nodes = new ArrayList<>(List.of(node("first", GKE + ": p0, disk: ssd", "", ROOM)));
    for (int i = 0; i < 20; i++) {
      int pool = random.nextInt(5);
      String labels =
          (pool == 4 ? "node-role.kubernetes.io/edge: ''" : GKE + ": p" + pool)
              + ", topology.kubernetes.io/zone: z"
              + random.nextInt(3)
              + (random.nextBoolean() ? ", disk: ssd" : "");
      nodes.add(node("n" + i, labels, pool % 2 == 1 ? NEW_TAINT : "", ROOM));
    }
    project
        .write("live", list(nodes.toArray(String[]::new)))
        .run("init", "--pools", "live")
        .succeeds();

    assertThat(project.run("check", "--ignore-stale", "--against", "live").succeeds().err())
        .isEmpty();
  }

  @Test
  void initWritesTheSizeThatEveryNodeHas() {
    project.write(
        "live",
        list(
            node(
                "a",
                GKE + ": p",
                "",
                "allocatable: {cpu: 3920m, memory: 29082345Ki, pods: '110', hugepages-2Mi: '0'}"),
            node(
                "b",
                GKE + ": p",
                "",
                "allocatable: {cpu: 3920m, memory: 29089999Ki, pods: '110', nvidia.com/gpu: '1'}"),
            node("c", "karpenter.sh/nodepool: k, " + TYPE + ": t3.small", "", ROOM)));

    project.run("init", "--region", "new", "--pools", "live");

    JsonNode pools = Yaml.parse(project.read("policies/new.yaml")).at("/spec/pools");
    assertThat(pools.at("/p/allocatable"))
        .isEqualTo(Yaml.parse("{cpu: 3920m, memory: 28400Mi, nvidia.com/gpu: 1, pods: 110}"));
    assertThat(pools.get("k").has("allocatable")).isFalse();
  }

  @Test
  void theCloudsDaemonSetsAreTakenOffEachNode() {
    String agent = "containers: [{resources: {requests: {cpu: 300m}}}]";
    String node = node("u", USERS, "", ROOM);
    String logs = pod("kube-system", "logs-1", "DaemonSet/logs", "u", agent);

    against(node, logs, pod("kube-system", "dns-1", "ReplicaSet/dns-5d", "u", agent)).succeeds();
    against(node, logs, pod("kube-system", "proxy-u", "Node/u", "u", agent))
        .isRefused("does-not-fit")
        .says("after 600m for DaemonSets");
  }

  @Test
  void aStrayThatWouldBeHurtIsNamedAndNothingElseOfIt() {
    String secret =
        "containers: [{name: hunter2, image: hunter2, env: [{name: A, value: hunter2}], resources:"
            + " {requests: {cpu: 1234m}}}]";
    String stray = pod("tools", "debug", "", "c", "nodeSelector: {pool: core}, " + secret);

    assertThat(against(CORE, stray).succeeds().codes()).isEmpty();
    Run run =
        against(
            node("c", GKE + ": core, pool: core", NEW_TAINT, ROOM),
            stray,
            stray.replace("debug", "done").replace("Running", "Succeeded"));

    run.isRefused("pod-hurt", "pool-differs")
        .says(
            "pod tools/debug: it runs on pool core outside the plan",
            "taint x:NoSchedule is not tolerated");
    assertThat(run.err() + run.out()).doesNotContain("hunter2", "1234", "tools/done");
    against(CORE, pod("tools", "pinned", "", "c", "nodeSelector: {pool: nowhere}"))
        .succeeds()
        .says("stray-pod");
  }

  @Test
  void aPlanIsHeldAgainstTheRunningPods() {
    project.write(
        "live",
        list(
            node("c", GKE + ": core, pool: core, hand: set", "", ROOM),
            pod(
                "tools",
                "large",
                "",
                "c",
                "nodeSelector: {pool: core}, containers: [{resources: {requests: {memory:"
                    + " 12Gi}}}]"),
            pod("tools", "by-hand", "", "c", "nodeSelector: {hand: set}"),
            pod(
                "kube-system",
                "logs-1",
                "DaemonSet/logs",
                "c",
                "tolerations: [{operator: Exists}]")));
    declare(CORE_POOL.replace("}}", "}, instanceType: e2-standard-4}") + USER_POOL);
    Resource users =
        gke("users", "machine_type: n2-standard-8, labels: {pool: users, zone: a}", "");
    String[] check = {"check", "--ignore-stale", "--against", "live", "--against", "plan"};

    Run smaller =
        project
            .write(
                "plan",
                plan(users, gke("core", "machine_type: e2-standard-2, labels: {pool: core}", "")))
            .run(check);
    assertThat(smaller.says("pod tools/large: ", "would fit no node").err())
        .doesNotContain("by-hand", "12Gi");

    Run evicting =
        project
            .write(
                "plan",
                plan(
                    users,
                    gke(
                        "core",
                        "machine_type: e2-standard-4, labels: {pool: core}, taint: [{key: x, value:"
                            + " '', effect: NO_EXECUTE}]",
                        "")))
            .run(check);
    assertThat(evicting.says("pod tools/by-hand, pod tools/large: ", "would evict it").err())
        .doesNotContain("logs-1");
  }

  @Test
  void aPodThatIsNotPlacedAsPlannedIsNamed() {
    String usual =
        "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute,"
            + " tolerationSeconds: 300}]";

    Run run =
        against(
            CORE,
            node("u", USERS, "", ROOM),
            pod(
                "shop",
                "web-new",
                "ReplicaSet/web-7f",
                "u",
                "nodeSelector: {pool: users}, " + usual),
            pod("shop", "web-old", "ReplicaSet/web-5c", "c", "nodeSelector: {old: x}"));

    assertThat(run.succeeds().codes()).containsExactly("pod-differs");
    assertThat(
            run.says(
                    "pod shop/web-old: ",
                    "it lacks nodeSelector pool=users",
                    "it has nodeSelector old=x")
                .err())
        .doesNotContain("web-new");
  }

  private void gate() {
    project
        .copy(Path.of("examples/bases/jupyterhub"), "bases/hub")
        .region(
            "prod",
            """
            apps: {hub: {base: bases/hub, namespace: jhub}}
            pools: {core: {labels: {pool: core}}, users: {labels: {pool: users}, gated: true}}
            prePuller: {extraTolerations: [{key: %s, operator: Exists, effect: NoSchedule}]}
            """
                .formatted(Samples.GATE_KEY));
  }

  private static List<String> named(Workspace project, String code) {
    return project
        .run("check", "--ignore-stale", "--against", "live", "--format", "json")
        .json()
        .get("diagnostics")
        .valueStream()
        .filter(one -> one.get("code").asText().equals(code))
        .flatMap(one -> one.get("workloads").valueStream())
        .map(JsonNode::asText)
        .toList();
  }

  @Test
  void podsThatHoldTheGatesTolerationAreNamed() {
    gate();
    String holds = "tolerations: [{key: " + Samples.GATE_KEY + ", operator: Exists}]";
    String all = "tolerations: [{operator: Exists}]";

    against(
        CORE,
        pod("jhub", "puller-1", "DaemonSet/continuous-image-puller", "c", holds),
        pod("kube-system", "proxy-1", "DaemonSet/kube-proxy", "c", all),
        pod("jhub", "jupyter-ada", "", "c", holds)
            .replace("ownerReferences", "labels: {component: singleuser-server}, ownerReferences"),
        pod("tools", "debug", "", "", all));

    assertThat(named(project, "pod-passes-gate"))
        .containsExactlyInAnyOrder("pod jhub/jupyter-ada", "pod tools/debug");
  }

  @Test
  void aNodeIsLongBehindItsGateByTheListsOwnTime() {
    gate();
    String status = "conditions: [{lastHeartbeatTime: '2026-01-01T11:00:00Z'}]";
    String puller =
        pod("jhub", "puller-1", "DaemonSet/continuous-image-puller", "rolling", "")
            .replace(
                "ownerReferences", "creationTimestamp: '2026-01-01T10:58:00Z', ownerReferences");

    against(
        node("stuck", "pool: users", GATE, status),
        node("open", "pool: users", "", status),
        node("rolling", "pool: users", GATE, status),
        node("young", "pool: users", GATE, status).replace("T10:00", "T10:45"),
        puller);

    assertThat(named(project, "gate-stuck")).containsExactly("node stuck");
    assertThat(named(project, "pool-differs")).isEmpty();
  }

  @Test
  void podsNeedTheirNodes() {
    against(pod("a", "b", "", "c", "")).isRefused("invalid-import");
  }
}
