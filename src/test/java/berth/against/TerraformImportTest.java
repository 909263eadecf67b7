package berth.against;

import static berth.against.Inputs.TYPE;
import static berth.against.Inputs.gke;
import static berth.against.Inputs.json;
import static berth.against.Inputs.plan;
import static berth.against.Inputs.resource;
import static berth.against.Inputs.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TerraformImportTest {
  private static final String SECRET = "hunter2";
  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
  }

  private JsonNode pools(String file) {
    project.write("tf.json", file).run("init", "--pools", "tf.json").succeeds();
    return Yaml.parse(project.read("policies/main.yaml")).at("/spec/pools");
  }

  private static List<String> taints(JsonNode pool) {
    return pool.path("taints")
        .valueStream()
        .map(
            one ->
                one.get("key").asText()
                    + "="
                    + one.path("value").asText()
                    + ":"
                    + one.get("effect").asText())
        .toList();
  }

  @Test
  void gkeCountsPerZone() {
    String zones = "node_locations: [europe-west1-b, europe-west1-c], ";
    JsonNode pools =
        pools(
            state(
                gke(
                    "users",
                    "machine_type: n2-highmem-4, spot: true, labels: {purpose: user},"
                        + " resource_labels: {team: x}, taint: [{key: dedicated, value: user,"
                        + " effect: NO_SCHEDULE}]",
                    zones
                        + "max_pods_per_node: 64, autoscaling: [{min_node_count: 1, max_node_count:"
                        + " 10, total_min_node_count: 0, total_max_node_count: 0}]"),
                gke(
                    "total",
                    "",
                    zones
                        + "autoscaling: [{min_node_count: 0, max_node_count: 0,"
                        + " total_min_node_count: 1, total_max_node_count: 5}]"),
                gke("fixed", "", zones + "autoscaling: [], node_count: 3")));

    assertThat(pools.get("users"))
        .isEqualTo(
            Yaml.parse(
                """
                labels:
                  cloud.google.com/gke-nodepool: users
                  cloud.google.com/gke-spot: "true"
                  kubernetes.io/arch: amd64
                  kubernetes.io/os: linux
                  node.kubernetes.io/instance-type: n2-highmem-4
                  purpose: user
                  topology.kubernetes.io/zone: [europe-west1-b, europe-west1-c]
                selectBy: [cloud.google.com/gke-nodepool]
                taints: [{key: dedicated, value: user, effect: NoSchedule}]
                allocatable: {pods: 64}
                minNodes: 2
                maxNodes: 20
                """));
    assertThat(pools.at("/total/maxNodes").asInt()).isEqualTo(5);
    assertThat(pools.at("/fixed/maxNodes").asInt()).isEqualTo(6);
    assertThat(pools.at("/fixed/labels").get(TYPE).asText()).isEqualTo("e2-medium");
  }

  @Test
  void gkeAddsTaintsOfItsOwn() {
    JsonNode pools =
        pools(
            plan(
                gke("core", "", ""),
                gke(
                        "gpu",
                        "machine_type: n1-standard-8, guest_accelerator: [{type: nvidia-tesla-t4,"
                            + " count: 2, gpu_sharing_config: [{max_shared_clients_per_gpu: 3}]}]",
                        "")
                    .unknown("node_config: [{effective_taints: true}]"),
                gke("arm", "machine_type: t2a-standard-4", ""),
                gke(
                    "open-arm",
                    "machine_type: t2a-standard-4, taint_config: [{architecture_taint_behavior:"
                        + " NONE}]",
                    ""),
                gke("sandbox", "sandbox_config: [{type: GVISOR}]", ""),
                gke("windows", "image_type: WINDOWS_LTSC_CONTAINERD", "")));

    assertThat(taints(pools.get("gpu"))).containsExactly("nvidia.com/gpu=present:NoSchedule");
    assertThat(pools.at("/gpu/allocatable").get("nvidia.com/gpu").asInt()).isEqualTo(6);
    assertThat(taints(pools.get("arm"))).containsExactly("kubernetes.io/arch=arm64:NoSchedule");
    assertThat(taints(pools.get("open-arm"))).isEmpty();
    assertThat(taints(pools.get("sandbox")))
        .containsExactly("sandbox.gke.io/runtime=gvisor:NoSchedule");
    assertThat(taints(pools.get("windows")))
        .containsExactly("node.kubernetes.io/os=windows:NoSchedule");
  }

  @Test
  void aPlanStillListsTheTaintThatItRemovesAsEffective() {
    String old = "{key: old, value: x, effect: NO_EXECUTE}";
    JsonNode pools =
        pools(
            plan(
                gke(
                        "p",
                        "taint: [], effective_taints: ["
                            + old
                            + ", {key: other, value: '', effect: PREFER_NO_SCHEDULE}]",
                        "")
                    .from("name: p, node_config: [{taint: [" + old + "]}]")));

    assertThat(taints(pools.get("p"))).containsExactly("other=:PreferNoSchedule");
  }

  @Test
  void aClusterRepeatsItsPoolsAsTheyWereBefore() {
    JsonNode pools =
        pools(
            plan(
                resource(
                    "google_container_cluster",
                    "c",
                    "name: prod, location: europe-west1-b, node_pool: [{name: users, node_config:"
                        + " [{machine_type: e2-small}]}, {name: gone}, {name: inline, node_count:"
                        + " 1}]"),
                gke("users", "machine_type: e2-standard-4", ""),
                gke("gone", "", "").ending("delete")));

    assertThat(pools.fieldNames()).toIterable().containsExactly("inline", "users");
    assertThat(pools.at("/users/labels").get(TYPE).asText()).isEqualTo("e2-standard-4");
  }

  @Test
  void eksGroupsTakeATypeFromTheirTemplateAndANameFromTheirPrefix() {
    JsonNode pools =
        pools(
            state(
                resource(
                    "aws_launch_template",
                    "t",
                    "id: lt-1, instance_type: m7g.large, latest_version: 2, user_data: ''"),
                resource(
                    "aws_eks_node_group",
                    "a",
                    "cluster_name: prod, node_group_name: users-20260101, node_group_name_prefix:"
                        + " users-, labels: {purpose: user}, instance_types: [], capacity_type:"
                        + " SPOT, launch_template: [{id: lt-1, version: '2'}], taint: [{key: d,"
                        + " value: '', effect: NO_EXECUTE}, {key: node.cilium.io/agent-not-ready,"
                        + " value: 'true', effect: NO_EXECUTE}], scaling_config: [{min_size: 0,"
                        + " max_size: 9}]"),
                resource("aws_eks_node_group", "b", "cluster_name: prod, node_group_name: core")));

    assertThat(pools.get("users"))
        .isEqualTo(
            Yaml.parse(
                """
                labels:
                  eks.amazonaws.com/capacityType: SPOT
                  eks.amazonaws.com/nodegroup: users-20260101
                  kubernetes.io/arch: arm64
                  node.kubernetes.io/instance-type: m7g.large
                  purpose: user
                selectBy: [purpose]
                taints: [{key: d, effect: NoExecute}]
                startupTaints: [{key: node.cilium.io/agent-not-ready, value: "true", effect: NoExecute}]
                minNodes: 0
                maxNodes: 9
                """));
    assertThat(pools.at("/core/labels").get(TYPE).asText()).isEqualTo("t3.medium");
  }

  @Test
  void aksHasADefaultPoolAndTaintsSpotNodes() {
    JsonNode pools =
        pools(
            plan(
                resource(
                        "azurerm_kubernetes_cluster",
                        "c",
                        "name: prod, location: West Europe, default_node_pool: [{name: system,"
                            + " vm_size: Standard_D2s_v3, node_count: 2,"
                            + " only_critical_addons_enabled: true}]")
                    .unknown("id: true"),
                resource(
                        "azurerm_kubernetes_cluster_node_pool",
                        "p",
                        "name: spot, vm_size: Standard_D4ps_v5, priority: Spot, zones: ['1', '2'],"
                            + " node_taints: ['a=b:NoExecute', 'c:NoSchedule'],"
                            + " auto_scaling_enabled: true, min_count: 0, max_count: 4")
                    .unknown("kubernetes_cluster_id: true, node_count: true")));

    assertThat(taints(pools.get("system"))).containsExactly("CriticalAddonsOnly=true:NoSchedule");
    assertThat(pools.at("/system/maxNodes").asInt()).isEqualTo(2);
    assertThat(taints(pools.get("spot")))
        .containsExactly(
            "a=b:NoExecute",
            "c=:NoSchedule",
            "kubernetes.azure.com/scalesetpriority=spot:NoSchedule");
    assertThat(pools.at("/spot/labels").toString())
        .contains("westeurope-2", "arm64", "scalesetpriority");
    assertThat(pools.at("/spot/maxNodes").asInt()).isEqualTo(4);
  }

  @Test
  void aPoolWithUnknownTaintsIsOnlyAComment() {
    JsonNode pools =
        pools(
            plan(
                gke("core", "", ""), gke("later", "", "").unknown("node_config: [{taint: true}]")));

    assertThat(pools.fieldNames()).toIterable().containsExactly("core");
    assertThat(project.read("policies/main.yaml"))
        .contains("# later:", "Not known yet: its taints");
  }

  @Test
  void severalClustersNeedAChoice() {
    project.write(
        "tf.json",
        state(
            gke("a", "", ""),
            resource(
                "google_container_node_pool",
                "b",
                "name: b, cluster: projects/p/locations/l/clusters/test")));

    assertThat(project.run("init", "--pools", "tf.json").says("2 clusters", "--cluster").status())
        .isEqualTo(2);
    assertThat(
            project
                .run("init", "--pools", "tf.json", "--cluster", "test", "--format", "json")
                .succeeds()
                .json()
                .at("/regions/0/pools"))
        .isEqualTo(Yaml.parse("[b]"));
    assertThat(
            project
                .run("init", "--pools", "tf.json", "--region", "prod", "--format", "json")
                .succeeds()
                .json()
                .at("/regions/0/pools"))
        .isEqualTo(Yaml.parse("[a]"));
  }

  private static String withSecrets() {
    String script =
        Base64.getEncoder().encodeToString(("--register-with-taints=" + SECRET).getBytes(UTF_8));
    ObjectNode file =
        (ObjectNode)
            Yaml.json(
                plan(
                    resource("random_password", SECRET, "result: " + SECRET),
                    resource(
                        "google_container_cluster",
                        SECRET,
                        "name: prod, master_auth: [{client_key: %s}]".formatted(SECRET)),
                    gke(
                        "core",
                        "metadata: {key: %s}, service_account: %<s, labels: {token: %<s}"
                            .formatted(SECRET),
                        "project: " + SECRET),
                    resource(
                        "aws_launch_template",
                        "t",
                        "id: lt-1, user_data: '%s', name: %s".formatted(script, SECRET)),
                    resource(
                        "aws_eks_node_group",
                        SECRET,
                        "cluster_name: prod, node_group_name: g, launch_template: [{id: lt-1}], tags: {a: %s}"
                            .formatted(SECRET))));
    ((ObjectNode) file.at("/resource_changes/2/change"))
        .set("after_sensitive", Yaml.parse("{node_config: [{labels: {token: true}}]}"));
    file.set("variables", Yaml.parse("{password: {value: " + SECRET + "}}"));
    return file.toString();
  }

  /** The whole file, then faults next to a secret, then the file cut short all along its length. */
  static Stream<String> filesWithSecrets() {
    String whole = withSecrets();
    return Stream.concat(
        Stream.of(
            whole,
            whole.replace("\"" + SECRET + "\"", SECRET),
            whole.replace("\"1.2\"", "\"" + SECRET + "\""),
            whole.replace("\"service_account\"", "\"" + SECRET + "\":1,\"" + SECRET + "\""),
            whole
                .replace("\"prod\"", "\"" + SECRET + "\"")
                .replaceFirst("\"cluster\":\"\\w+", "$0x"),
            "warning: " + SECRET + "\n" + whole,
            whole + SECRET,
            state(gke("p", "labels: {a: '" + SECRET + " !'}", "")),
            state(gke("p", "taint: [{key: a, value: b, effect: " + SECRET + "}]", "")),
            state(
                resource(
                    "azurerm_kubernetes_cluster_node_pool",
                    "p",
                    "name: p, node_taints: [" + SECRET + "]")),
            json("{version: 4, terraform_version: 1.9.0, lineage: " + SECRET + "}")),
        IntStream.range(1, 12).mapToObj(part -> whole.substring(0, whole.length() * part / 12)));
  }

  @ParameterizedTest
  @MethodSource("filesWithSecrets")
  void nothingButThePoolsIsShownOrStored(String file) {
    project
        .write("tf.json", file)
        .base("web", Samples.deployment("web", "nodeSelector: {token: x}"));
    project.region("old", "apps: {web: {base: bases/web}}\npools: {core: {labels: {token: x}}}");
    List<Run> runs =
        new ArrayList<>(List.of(project.run("init", "--pools", "tf.json", "--region", "new")));
    for (String format : List.of("text", "json", "github", "sarif")) {
      runs.add(
          project.run(
              "check",
              "--region",
              "old",
              "--against",
              "tf.json",
              "--ignore-stale",
              "--format",
              format));
    }

    assertThat(runs)
        .allSatisfy(run -> assertThat(run.out() + run.err()).isNotEmpty().doesNotContain(SECRET))
        .allMatch(run -> run.status() < 3);
    assertThat(project.files("policies").toString()).doesNotContain(SECRET);
  }

  @Test
  void aSensitiveLabelAndAScriptsTaintsAreUnknown() {
    pools(withSecrets());

    assertThat(project.read("policies/main.yaml"))
        .contains("Not known yet: the label token", "# g:");
  }
}
