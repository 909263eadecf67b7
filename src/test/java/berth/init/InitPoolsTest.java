package berth.init;

import static berth.init.Cluster.GATE;
import static berth.init.Cluster.GKE;
import static berth.init.Cluster.deployment;
import static berth.init.Cluster.list;
import static berth.init.Cluster.names;
import static berth.init.Cluster.node;
import static berth.init.Cluster.spec;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitPoolsTest {
  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
  }

  private JsonNode pools(JsonNode... nodes) {
    project.write("nodes.json", list(nodes)).run("init", "--nodes", "nodes.json").succeeds();
    return spec(project, "main").get("pools");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        GKE,
        "eks.amazonaws.com/nodegroup",
        "kubernetes.azure.com/agentpool",
        "karpenter.sh/nodepool"
      })
  void groupsByTheCloudsLabelAndListsMixedValues(String label) {
    JsonNode pools =
        pools(
            node("a", label + ": users, disk: ssd", "dedicated=user:NoSchedule"),
            node("b", label + ": users, disk: hdd", "dedicated=user:NoSchedule"),
            node("c", label + ": core"));
    assertThat(pools)
        .isEqualTo(
            Yaml.parse(
                """
                core: {labels: {KEY: core}, selectBy: [KEY]}
                users:
                  labels: {KEY: users, disk: [hdd, ssd]}
                  selectBy: [KEY]
                  taints: [{key: dedicated, value: user, effect: NoSchedule}]
                """
                    .replace("KEY", label)));
    assertThat(spec(project, "main").has("extendedResourceToleration"))
        .isEqualTo(!label.startsWith("karpenter"));
  }

  @Test
  void aNamedLabelGoesBeforeTheCloudsAndMustExist() {
    project.write("n", list(node("a", GKE + ": x, team: red"), node("b", GKE + ": y, team: red")));
    assertThat(
            project
                .run("init", "--nodes", "n", "--pool-label", "taem")
                .says("no node has the label", "team")
                .status())
        .isEqualTo(2);
    project.run("init", "--nodes", "n", "--pool-label", "team").succeeds();
    assertThat(names(spec(project, "main").get("pools"))).containsExactly("red");
    assertThat(spec(project, "main").at("/pools/red/selectBy")).isEqualTo(Yaml.parse("[team]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "node.kubernetes.io/not-ready:NoExecute",
        "node.kubernetes.io/unschedulable:NoSchedule",
        "ToBeDeletedByClusterAutoscaler=1700000000:NoSchedule",
        "DeletionCandidateOfClusterAutoscaler=1:PreferNoSchedule",
        "karpenter.sh/disrupted:NoSchedule",
        "node.cilium.io/agent-not-ready=true:NoExecute",
        "nidhogg.uswitch.com/kube-system.kiam:NoSchedule",
        "eks.amazonaws.com/nodegroup=unschedulable:NoSchedule"
      })
  void leavesOutPassingTaints(String taint) {
    assertThat(names(pools(node("a", GKE + ": p", taint)).get("p")))
        .containsExactly("labels", "selectBy");
  }

  @Test
  void leavesOutTheTaintOfAnEksUpgradeByItsValue() {
    JsonNode pools =
        pools(
            node("a", GKE + ": p", "eks.amazonaws.com/nodegroup=unschedulable:NoSchedule"),
            node("b", GKE + ": q", "eks.amazonaws.com/nodegroup=q:NoSchedule"));

    assertThat(pools.get("p").has("taints")).isFalse();
    assertThat(pools.at("/q/taints/0/value").asText()).isEqualTo("q");
  }

  @Test
  void leavesOutWhatDescribesSingleNodes() {
    JsonNode pools =
        pools(
            node("a", GKE + ": p, serial: s1, me: a, spare: x", "repair:NoSchedule"),
            node("b", GKE + ": p, serial: s2, me: b"),
            node("c", GKE + ": p, serial: s3, me: c"));
    assertThat(names(pools.at("/p/labels"))).containsExactly(GKE);
    assertThat(pools.get("p").has("taints")).isFalse();
    assertThat(project.read("policies/main.yaml"))
        .contains("have them: spare", "taints: repair:NoSchedule");
  }

  @Test
  void splitsAPoolWhereAWorkloadTellsItsNodesApart() {
    project.base("db", deployment("db", "", "nodeSelector: {disk: ssd}"));
    JsonNode pools =
        pools(node("a", GKE + ": p"), node("b", GKE + ": p"), node("c", GKE + ": p, disk: ssd"));
    assertThat(pools.at("/p-2/selectBy")).isEqualTo(Yaml.tree(List.of(GKE, "disk")));
    assertThat(pools.at("/p/labels").has("disk")).isFalse();
  }

  @Test
  void nodesWithDifferentTaintsNeverMakeAnOpenPool() {
    JsonNode pools =
        pools(
            node("a", GKE + ": p", "team=a:NoSchedule"),
            node("b", GKE + ": p", "team=b:NoSchedule"));
    assertThat(pools.findValuesAsText("value")).containsExactly("a", "b");
  }

  @Test
  void withoutPoolLabelsGroupsByRoleAndTaints() {
    String role = "node-role.kubernetes.io/control-plane";
    JsonNode pools =
        pools(
            node("a", role + ": ''", role + ":NoSchedule"),
            node("b", ""),
            node("c", "", "gpu:NoSchedule"));
    assertThat(names(pools)).containsExactly("control-plane", "default", "default-2");
  }

  @Test
  void aGatesTaintMakesThePoolGatedAndGivesTheHubItsNamespace() {
    project.copy(Path.of("examples/bases/jupyterhub"), "hub");
    JsonNode pools =
        pools(
            node("a", GKE + ": core"),
            node("b", GKE + ": users"),
            node("c", GKE + ": users", GATE + ":NoSchedule"));
    assertThat(pools.at("/users/gated").asBoolean()).isTrue();
    assertThat(pools.findValues("taints")).isEmpty();
    assertThat(pools.get("core").has("gated")).isFalse();
    assertThat(spec(project, "main").at("/apps/hub/namespace").asText()).isEqualTo("jhub");
    assertThat(project.compile().succeeds().out()).contains(GATE);
  }

  @Test
  void aGateWithoutAHubIsWrittenAsAComment() {
    pools(node("c", GKE + ": users", GATE + ":NoSchedule"));
    assertThat(project.read("policies/main.yaml")).contains("# gated: true", "# prePuller:");
  }

  @Test
  void keepsLabelsHoweverTheyCombine() {
    JsonNode pools =
        pools(
            IntStream.range(0, 60)
                .mapToObj(
                    i ->
                        node(
                            "n" + i,
                            "karpenter.sh/nodepool: p, a: v%d, b: v%d, c: v%d, d: v%d"
                                .formatted(i % 19, i % 17, i % 13, i % 11)))
                .toArray(JsonNode[]::new));
    assertThat(names(pools.at("/p/labels")))
        .containsExactly("a", "b", "c", "d", "karpenter.sh/nodepool");
  }

  static Stream<byte[]> sameNodeSavedInManyWays() {
    String one =
        "apiVersion: v1\n"
            + "kind: Node\n"
            + "metadata:\n"
            + "  name: a\n"
            + "  labels: {agentpool: on, v: 1.10, z: 010}\n"
            + "status:\n"
            + "  phase: Running\n"
            + "spec:\n"
            + "  taints: [{key: k, value: true, effect: NoSchedule}]\n";
    String yaml = "kind: List\nitems:\n-" + one.indent(2).substring(1);
    JsonNode node = node("a", "agentpool: 'on', v: '1.10', z: '010'", "k=true:NoSchedule");
    String aliased =
        yaml.replace("labels: {", "labels: &l {")
            + "- {kind: Node, metadata: {name: b, labels: *l}, spec: {taints: [{key: k, value:"
            + " 'true', effect: NoSchedule}]}}\n";
    return Stream.of(
        yaml.getBytes(UTF_8),
        aliased.getBytes(UTF_8),
        ("---\n" + one + "---\n---\n" + one).getBytes(UTF_8),
        ("\ufeff" + yaml.replace("\n", "\r\n")).getBytes(UTF_16LE),
        list(node).getBytes(UTF_16),
        ("\ufeff\n\t" + list(node)).getBytes(UTF_8),
        ("[" + node + "]").getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("sameNodeSavedInManyWays")
  void readsAListHoweverItWasSavedAndKeepsItsText(byte[] bytes) {
    project.write("my nodes", bytes).run("init", "--nodes", "my nodes").succeeds();
    assertThat(spec(project, "main").get("pools"))
        .isEqualTo(
            Yaml.parse(
                "'on': {labels: {agentpool: 'on', v: '1.10', z: '010'}, selectBy: [agentpool],"
                    + " taints: [{key: k, value: 'true', effect: NoSchedule}]}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"kind\": \"List\", \"items\": []}",
        "{\"items\": [{\"kind\": \"Node\", \"hunter2",
        "NAME STATUS\nhunter2 Ready\n",
        "kind: Secret\nmetadata: {name: hunter2}\n",
        "token: hunter2\n",
        "items: [null]",
        "kind: Node\nmetadata: {name: hunter2, name: b}",
        "items: [{kind: Pod, metadata: {name: a}}]",
        "a: *hunter2",
        "a: b: hunter2",
        "\0\0"
      })
  void refusesWhatIsNoNodeListWithoutShowingIt(String text) {
    Run run = project.write("n", text).run("init", "--nodes", "n").isRefused("invalid-import");
    assertThat(run.err()).doesNotContain("hunter2");
    assertThat(project.files("policies")).isEmpty();
  }

  @Test
  void readsAListBeyondTheLimitsOnOtherFiles() {
    StringBuilder yaml = new StringBuilder("items:\n");
    String status =
        "  status:\n    images:\n" + ("    - names: [" + "x".repeat(60) + "]\n").repeat(100);
    for (int i = 0; i < 5000; i++) {
      yaml.append(
              "- kind: Node\n  metadata: {name: n%d, labels: {agentpool: p%d}}\n"
                  .formatted(i, i % 2))
          .append(status);
    }
    assertThat(yaml.length()).isGreaterThan(berth.yaml.TextFiles.MOST_BYTES);
    project.write("n", yaml.toString()).run("init", "--nodes", "n").succeeds();
    assertThat(project.read("policies/main.yaml")).contains("p0: # 2500 nodes", "p1: # 2500 nodes");
  }
}
