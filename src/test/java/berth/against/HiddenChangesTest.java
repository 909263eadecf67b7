package berth.against;

import static berth.against.Inputs.GKE;
import static berth.against.Inputs.TYPE;
import static berth.against.Inputs.gke;
import static berth.against.Inputs.list;
import static berth.against.Inputs.node;
import static berth.against.Inputs.plan;
import static berth.against.Inputs.resource;
import static org.assertj.core.api.Assertions.assertThat;

import berth.against.Inputs.Resource;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes that a name, a prefix or an old measurement could hide, or make up. */
class HiddenChangesTest {
  private static final String EKSCTL =
      """
      apiVersion: eksctl.io/v1alpha5
      kind: ClusterConfig
      metadata: {name: prod, region: eu-west-1}
      managedNodeGroups: [{name: default, instanceType: r5.4xlarge}]
      """;
  private static final String NODE_POOL =
      """
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: default}
      spec:
        template:
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      """;
  private static final String NODE_CLASS =
      """
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec: {amiFamily: AL2023}
      """;

  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
    project
        .write("eksctl.yaml", EKSCTL)
        .write("nodepool.yaml", NODE_POOL)
        .write("class.yaml", NODE_CLASS);
    deploy("memory: 40Gi");
  }

  private void deploy(String limits, String... more) {
    String web =
        Samples.deployment("web", "")
            .replace("image: main", "image: main, resources: {limits: {" + limits + "}}");
    project.base("web", Stream.concat(Stream.of(web), Stream.of(more)).toArray(String[]::new));
  }

  private void declare(String spec) {
    project.region("prod", "apps: {web: {base: bases/web}}\n" + spec);
  }

  private void select(String label) {
    project.policy(
        "placement", "rules: [{name: web, match: {names: [web]}, nodeSelector: {" + label + "}}]");
  }

  private Run against(String file) {
    project.write("given", file);
    return project.run("check", "--ignore-stale", "--strict", "--against", "given");
  }

  @Test
  void aUsersTaintInKubernetesDomainLasts() {
    declare("pools: {a: {labels: {" + GKE + ": a}}}");
    String taint = "{key: node.kubernetes.io/%s, effect: NoSchedule}";

    against(list(node("n", GKE + ": a", taint.formatted("disk-pressure"), ""))).succeeds();
    against(list(node("n", GKE + ": a", taint.formatted("lifecycle"), ""))).says("error[no-pool]");
    against(plan(gke("a", "taint: [{key: node.kubernetes.io/role, effect: NO_SCHEDULE}]", "")))
        .says("error[no-pool]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          aws_eks_node_group | node_group_name: a, labels: {%s}, instance_types: [r5.4xlarge]
          google_container_node_pool | name: a, node_config: [{labels: {%s}, machine_type: n2-highmem-8}]
          azurerm_kubernetes_cluster_node_pool | name: a, node_labels: {%s}, vm_size: Standard_E8s_v5
          """)
  void aPlanCanTakeAwayALabelThatLooksLikeACloudsOwn(String type, String values) {
    declare("pools: {a: {labels: {accelerator: nvidia}}}");
    select("accelerator: nvidia");
    Resource without = resource(type, "a", values.formatted(""));

    against(plan(without.from(values.formatted("")))).succeeds();
    against(plan(without.from(values.formatted("accelerator: nvidia"))))
        .says("error[no-pool]", "it lacks the label accelerator");
  }

  @Test
  void aLabelInKubernetesDomainIsNotAssumedOnceItIsSeenToBeGone() {
    String label = "node.kubernetes.io/lifecycle: spot";
    String labelled = EKSCTL.replace("r5.4xlarge", "r5.4xlarge, labels: {" + label + "}");
    project.write("eksctl.yaml", labelled);
    declare("poolsFrom: [eksctl.yaml]");
    select(label);

    against(labelled).succeeds();
    against(EKSCTL).says("error[no-pool]", "the pool has no such label");
    against(list(node("n", "alpha.eksctl.io/nodegroup-name: default", "", "")))
        .says("error[no-pool]");
  }

  @Test
  void gpusGoWithTheAccelerator() {
    deploy("nvidia.com/gpu: 1");
    declare(
        """
        pools:
          a:
            labels: {%s: a, %s: n1-standard-8, cloud.google.com/gke-accelerator: nvidia-tesla-t4}
            allocatable: {nvidia.com/gpu: 1}
        """
            .formatted(GKE, TYPE));

    against(plan(gke("a", "machine_type: n1-standard-8, guest_accelerator: []", "")))
        .says("error[does-not-fit]");
  }

  @Test
  void aNodeGroupOfAnotherTypeLosesThePolicysMeasurement() {
    declare("poolsFrom: [eksctl.yaml]\npools: {default: {allocatable: {memory: 120Gi}}}");

    against(EKSCTL).succeeds();
    against(EKSCTL.replace("r5.4xlarge", "r5.large")).says("error[does-not-fit]");
  }

  @Test
  void aNodePoolAloneHasTheRegionsNodeClass() {
    declare("poolsFrom: [nodepool.yaml, class.yaml]");
    against(NODE_POOL).succeeds();
    against(NODE_POOL + "---\n" + NODE_CLASS.replace("AL2023", "Windows2022")).says("pool-differs");

    deploy("memory: 40Gi", NODE_CLASS);
    declare("poolsFrom: [nodepool.yaml]");
    against(NODE_POOL).succeeds();
  }

  @Test
  void aNodePoolIsNotTheNodeGroupOfItsName() {
    String nodes =
        list(
            node("n", "karpenter.sh/nodepool: default", "", ""),
            node("m", "alpha.eksctl.io/nodegroup-name: default", "", ""));
    declare("poolsFrom: [eksctl.yaml]");
    assertThat(against(NODE_POOL).says("undeclared-pool", "nodepool.default").err())
        .doesNotContain("pool-differs");
    against(nodes).says("undeclared-pool");

    declare("poolsFrom: [eksctl.yaml, nodepool.yaml]\nignorePools: [nodepool.default]");
    against(NODE_POOL).succeeds();
    assertThat(against(nodes).err()).doesNotContain("undeclared-pool");
  }

  @Test
  void initNamesNamesakesAsTheRegionWill() {
    Run run = project.run("init", "--pools", "eksctl.yaml", "--pools", "nodepool.yaml").succeeds();

    assertThat(run.out()).contains("2 pools: default, nodepool.default");
  }

  @Test
  void aPoolThatCanHaveNoNodeTakesNoPodUntilItsMaximumIsRaised() {
    declare("pools: {a: {labels: {" + GKE + ": a}, maxNodes: 0}}");
    project.compile().says("error[no-pool]", "its maximum is 0 nodes");

    declare("pools: {a: {labels: {" + GKE + ": a}, maxNodes: 0}, b: {labels: {" + GKE + ": b}}}");
    Resource raised = gke("a", "machine_type: n2-highmem-8", "autoscaling: [{max_node_count: 3}]");
    Run run = against(plan(raised, gke("b", "", "").ending("delete")));
    assertThat(run.says("missing-pool").err()).doesNotContain("error[");
  }

  @Test
  void anInstanceTypeIsTheNodesLabelToo() {
    declare("pools: {a: {labels: {pool: a}, instanceType: r5.4xlarge}}");

    select(TYPE + ": r5.4xlarge");
    assertThat(project.compile().succeeds().out()).contains("Every workload has a pool.");
    select(TYPE + ": r5.2xlarge");
    project.compile().says("error[no-pool]");
  }
}
