package berth.inventory;

import static berth.inventory.PoolSamples.FILE;
import static berth.inventory.PoolSamples.MANIFESTS;
import static berth.inventory.PoolSamples.POLICY;
import static berth.inventory.PoolSamples.PROVED;
import static berth.inventory.PoolSamples.assertProved;
import static berth.inventory.PoolSamples.cluster;
import static berth.inventory.PoolSamples.nodePool;
import static berth.inventory.PoolSamples.project;
import static berth.inventory.PoolSamples.web;
import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Source;
import berth.model.policy.Pool;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KarpenterTest {
  private static final String GENERAL =
      nodePool(
          "general",
          """
          requirements: [{key: karpenter.k8s.aws/instance-category, operator: In, values: [c, g]}, \
          {key: karpenter.k8s.aws/instance-cpu, operator: Lte, values: ["16"]}, \
          {key: topology.kubernetes.io/zone, operator: NotIn, values: [z3]}, \
          {key: tenant, operator: Exists}]\
          """);
  private static final String TAINTED =
      nodePool("batch", "taints: [{key: batch, effect: NoSchedule}]");

  @TempDir private Path root;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tenant: anyone, team: general, karpenter.sh/nodepool: general | '' | ''
          kubernetes.io/arch: arm64, karpenter.sh/capacity-type: spot | '' | ''
          AWS/instance-cpu: '16' | memory: 40Gi | ''
          AWS/instance-cpu: '32' | '' | no-pool
          AWS/instance-family: c5, beta.kubernetes.io/arch: arm64 | '' | no-pool
          AWS/instance-category: c, AWS/instance-gpu-name: t4 | '' | no-pool
          AWS/instance-gpu-name: t4 | '' | assumed-pool
          AWS/instance-family: c99z | '' | assumed-pool
          AWS/instance-family: m99z | '' | no-pool
          topology.kubernetes.io/zone: z1 | '' | assumed-pool
          topology.kubernetes.io/zone: z3 | '' | no-pool
          karpenter.sh/capacity-type: reserved | '' | no-pool
          kubernetes.io/os: windows | '' | no-pool
          workload: web | '' | no-pool
          node-role.kubernetes.io/worker: 'true' | '' | no-pool
          AWS/instance-category: c | memory: 40Gi, cpu: 17 | does-not-fit
          AWS/instance-family: c5 | memory: 40Gi | does-not-fit
          team: general | nvidia.com/gpu: 1 | ''
          team: general | nvidia.com/gpu: 2 | does-not-fit
          AWS/instance-category: c | nvidia.com/gpu: 1 | does-not-fit
          """)
  void oneTypeMustMeetEveryKeyAndFit(String selector, String limits, String code) {
    Run run =
        project(
                root,
                GENERAL,
                "",
                web(
                    "nodeSelector: {"
                        + selector.replace("AWS", "karpenter.k8s.aws")
                        + "}, "
                        + asking("limits: {" + limits + "}")))
            .compile();

    assertThat(String.join("", run.codes())).as(run.err()).isEqualTo(code);
    assertThat(run.out().contains(PROVED)).isEqualTo(code.isEmpty());
    assertThat(run.err().lines()).hasSizeLessThan(15);
  }

  @Test
  void noNodeIsBuiltForADaemonSetButEachHasRoomForIt() {
    Workspace project =
        project(
            root,
            GENERAL,
            "",
            web(asking("requests: {cpu: 11}")),
            pods("DaemonSet", "logs", asking("requests: {cpu: 4}")),
            pods("DaemonSet", "arm", PLAIN + ", nodeSelector: {kubernetes.io/arch: arm64}"));

    assertProved(project);
    assertThat(project.explain("test", "app", "DaemonSet/arm").toString()).contains("partly");
    project
        .edit(MANIFESTS, "cpu: 11", "cpu: 12")
        .compile()
        .isRefused("does-not-fit")
        .says("after 4 for DaemonSets");
  }

  @Test
  void limitsRuleOutLargerTypes() {
    Workspace project =
        project(
            root,
            GENERAL.replace("  template:", "  limits: {cpu: 8}\n  template:"),
            "",
            web(asking("requests: {cpu: 8}")));

    project.compile().isRefused("does-not-fit");
    project.edit(FILE, "cpu: 8", "cpu: 0").compile().isRefused("no-pool").says("limits");
  }

  @Test
  void aTypeThatTheTableLacksHasNoSize() {
    Run run =
        project(
                root,
                nodePool(
                    "new",
                    "requirements: [{key: node.kubernetes.io/instance-type, operator: In, values:"
                        + " [z9.huge]}]"),
                "",
                web(asking("requests: {cpu: 900}")))
            .compile()
            .succeeds();

    assertThat(run.out()).contains("pools without a size");
  }

  private Workspace deploying(String spec, String... manifests) {
    return new Workspace(root)
        .base("app", manifests)
        .region("test", "apps: {app: {base: bases/app}}\n" + spec);
  }

  @Test
  void aDeployedNodePoolAddsItsTaintToTheDeclaredPool() {
    deploying("pools: {batch: {labels: {team: batch}}}", TAINTED, web(""))
        .compile()
        .isRefused("no-pool")
        .says("taint batch:NoSchedule");
  }

  @Test
  void aRegionWithOtherNodesIsToldBothWaysOut() {
    Workspace project = deploying("#", TAINTED, web(""));

    project.compile().isRefused("no-pool").says("`poolsFrom`", "`ignorePools: [\"*\"]`");
    assertThat(project.edit(POLICY, "#", "ignorePools: [\"*\"]").compile().succeeds().out())
        .contains("no pools are declared")
        .doesNotContain(PROVED);
    assertProved(
        project.edit(POLICY, "ignorePools: [\"*\"]", "pools: {other: {labels: {pool: other}}}"));
  }

  @Test
  void karpenterItselfIsUnprovedUntilItsNodesAreKnown() {
    String shuns =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchExpressions: [{key: karpenter.sh/nodepool, operator:"
            + " DoesNotExist}]}]}}}";
    Run run = deploying("", GENERAL, web(shuns)).compile().succeeds();

    assertThat(run.codes()).containsExactly("assumed-pool");
    assertThat(run.out()).doesNotContain(PROVED).contains("only Karpenter's are known");
  }

  @Test
  void aVariableIsUnknown() {
    assertThat(
            deploying(
                    "",
                    GENERAL.replace("team: general", "team: '${TEAM}'"),
                    web("nodeSelector: {team: a}"))
                .compile()
                .codes())
        .containsExactly("assumed-pool");
  }

  @Test
  void whatIsDeployedReplacesTheFileThatItIsBuiltFrom() {
    project(root, nodePool("batch", ""), "", TAINTED, web("")).compile().isRefused("no-pool");
  }

  @Test
  void aNodeGroupAndANodePoolMayShareAName() {
    assertThat(
            PoolReader.read(
                Source.file(FILE, cluster("nodeGroups: [{name: batch}]") + "---\n" + TAINTED)))
        .map(Pool::name)
        .containsExactly("batch", "nodepool.batch");
  }

  @Test
  void aDeclaredPoolMayNarrowWhatKarpenterPicksFrom() {
    Workspace project =
        project(
            root,
            GENERAL,
            "pools: {general: {labels: {topology.kubernetes.io/zone: [z1, z2]}, instanceType:"
                + " c5.large}}",
            web("nodeSelector: {topology.kubernetes.io/zone: z1}"));

    assertProved(project);
    project.edit(POLICY, "c5.large", "m5.large").compile().isRefused("pool-conflict");
    project
        .edit(POLICY, "z2]}, instanceType: m5.large", "z3]}")
        .compile()
        .isRefused("pool-conflict");
  }

  @Test
  void autoModeHasTwoNodePools() {
    Workspace project =
        project(
            root,
            cluster("autoModeConfig: {enabled: true}"),
            "",
            web(
                "nodeSelector: {kubernetes.io/arch: arm64, eks.amazonaws.com/instance-category:"
                    + " m}"));

    project.compile().isRefused("no-pool").says("pool system: taint CriticalAddonsOnly");
    assertProved(project.edit(MANIFESTS, "arm64", "amd64"));
  }
}
