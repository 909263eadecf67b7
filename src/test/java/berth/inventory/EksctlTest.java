package berth.inventory;

import static berth.inventory.PoolSamples.FILE;
import static berth.inventory.PoolSamples.POLICY;
import static berth.inventory.PoolSamples.PROVED;
import static berth.inventory.PoolSamples.assertProved;
import static berth.inventory.PoolSamples.cluster;
import static berth.inventory.PoolSamples.project;
import static berth.inventory.PoolSamples.web;
import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Source;
import berth.git.Sandbox;
import berth.model.policy.Pool;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EksctlTest {
  private static final String GROUPS =
      cluster(
          """
          availabilityZones: [eu-west-1a, eu-west-1b]
          managedNodeGroups:
            - name: core-a
              labels: {purpose: core}
            - name: users-a
              instanceType: r5.xlarge
              maxSize: 5
              labels: {purpose: users}
              taints: [{key: users, value: only, effect: NoSchedule}]
          """);

  @TempDir private Path root;

  private static Pool only(String rest) {
    List<Pool> pools = PoolReader.read(Source.file(FILE, cluster(rest)));
    assertThat(pools).hasSize(1);
    return pools.get(0);
  }

  @Test
  void aManagedGroupHasWhatEksctlAndEksAdd() {
    Pool pool =
        only(
            "managedNodeGroups: [{name: a, spot: true, instanceTypes: [m7g.large, c7g.large],"
                + " availabilityZones: [eu-west-1c], desiredCapacity: 0}]");

    assertThat(pool.nodes().labels().toString())
        .isEqualTo(
            "{alpha.eksctl.io/cluster-name=[one], alpha.eksctl.io/nodegroup-name=[a],"
                + " eks.amazonaws.com/capacityType=[SPOT], eks.amazonaws.com/nodegroup=[a],"
                + " kubernetes.io/arch=[arm64], kubernetes.io/os=[linux],"
                + " node.kubernetes.io/instance-type=[c7g.large, m7g.large],"
                + " topology.kubernetes.io/region=[eu-west-1],"
                + " topology.kubernetes.io/zone=[eu-west-1c]}");
    assertThat(pool.minNodes()).hasValue(0);
    assertThat(pool.maxNodes()).hasValue(1);
  }

  @Test
  void aSelfManagedGroupMayHaveItsTaintsAsAMap() {
    Pool pool =
        only(
            "nodeGroups: [{name: a, taints: {x: 'y:NoSchedule', b: ':NoExecute',"
                + " node.cilium.io/agent-not-ready: NoExecute}}]");

    assertThat(pool.nodes().taints()).hasToString("[x=y:NoSchedule, b:NoExecute]");
    assertThat(pool.startupTaints()).hasToString("[node.cilium.io/agent-not-ready:NoExecute]");
    assertThat(pool.size().instanceTypes()).containsExactly("m5.large");
    assertThat(pool.maxNodes()).hasValue(2);
  }

  @Test
  void aLaunchTemplateLeavesTheTypeUnknown() {
    assertThat(
            only("managedNodeGroups: [{name: a, launchTemplate: {id: lt-1}}]")
                .size()
                .instanceTypes())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          beta.kubernetes.io/arch: amd64 | ''
          beta.kubernetes.io/arch: arm64 | no-pool
          topology.ebs.csi.aws.com/zone: eu-west-1b | ''
          topology.kubernetes.io/zone: eu-west-1c | no-pool
          topology.k8s.aws/zone-id: euw1-az1 | assumed-pool
          eks.amazonaws.com/capacityType: SPOT | no-pool
          eks.amazonaws.com/compute-type: fargate | no-pool
          """)
  void judgesSelectorsOnTheCloudsLabels(String selector, String code) {
    assertThat(
            String.join(
                "",
                project(root, GROUPS, "", web("nodeSelector: {" + selector + "}"))
                    .compile()
                    .codes()))
        .isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          effect: NoSchedule | effect: NO_SCHEDULE | no valid `effect`
          taints: | taint: | Did you mean `taints`?
          {purpose: core} | [core] | `labels` must be a map
          maxSize: 5 | maxSize: many | not a number of nodes
          name: core-a | ami: auto | has no `name`
          kind: ClusterConfig | kind: Other | has no ClusterConfig
          managedNodeGroups: | addons: | gives no node group
          """)
  void refusesAFileWithTheCause(String from, String to, String cause) {
    project(root, GROUPS.replace(from, to), "", web(""))
        .compile()
        .isRefused("invalid-import")
        .says(cause);
  }

  @Test
  void readsAFileAsWindowsSavesIt() {
    assertProved(
        project(root, "", "", web("nodeSelector: {purpose: core}"))
            .write(FILE, GROUPS.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16)));
  }

  @Test
  void staysInsideTheProject() throws IOException {
    Files.writeString(root.resolve("outside.yaml"), GROUPS);
    Workspace project = project(root.resolve("project"), GROUPS, "", web(""));
    Files.createSymbolicLink(project.root().resolve("link.yaml"), root.resolve("outside.yaml"));

    project.edit(POLICY, FILE, "link.yaml").compile().isRefused("outside-project");
    project.edit(POLICY, "link.yaml", "../outside.yaml").compile().isRefused("outside-project");
    project
        .edit(POLICY, "../outside.yaml", "\"{region}.yaml\"")
        .compile()
        .isRefused("invalid-import")
        .says("`test.yaml`");
  }

  @Test
  void aRuleThatChoosesByLabelsOutlivesTheGroup() {
    Workspace project =
        project(root, GROUPS, "rules: [{name: r, poolLabels: {purpose: users}}]", web(""));
    assertProved(project);
    Map<String, String> overlays = project.files("overlays");

    assertThat(String.join("", overlays.values()))
        .contains("purpose", "only")
        .doesNotContain("nodegroup");
    assertProved(project.edit(FILE, "users-a", "users-b"));
    assertThat(project.files("overlays")).isEqualTo(overlays);
    project
        .edit(FILE, "purpose: users", "purpose: user")
        .compile()
        .isRefused("unknown-pool")
        .says("the pools have purpose: core, user");
  }

  @Test
  void aRuleThatNamesAGroupSelectsItsNameAlone() {
    Workspace project = project(root, GROUPS, "rules: [{name: r, pools: [users-a]}]", web(""));

    assertThat(project.explain("test", "app", "Deployment/web").toString())
        .contains("\"nodeSelector\":{\"eks.amazonaws.com/nodegroup\":\"users-a\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          labels: {purpose: core} | has purpose=users | 11
          instanceType: r5.large | has node.kubernetes.io/instance-type=r5.xlarge | 9
          maxNodes: 6 | has 5 | 10
          taints: [{key: users, effect: NoSchedule}] | has users=only:NoSchedule | 12
          labels: {topology.kubernetes.io/zone: eu-west-1a} | (eu-west-1a,eu-west-1b) | 4
          """)
  void aContradictionShowsBothLines(String declared, String instead, int line) {
    project(root, GROUPS, "pools: {users-a: {" + declared + "}}", web(""))
        .compile()
        .isRefused("pool-conflict")
        .says(POLICY + ":7:", FILE + ":" + line + ":", instead);
  }

  @Test
  void anAdditionToAGroupThatIsGoneIsNoPool() {
    Workspace project =
        project(
            root,
            GROUPS,
            "pools: {core-a: {allocatable: {memory: 1Gi}}}",
            web(asking("requests: {memory: 2Gi}")));

    project.compile().isRefused("does-not-fit");
    project.edit(FILE, "core-a", "core-b").compile().isRefused("unknown-pool");
    project
        .edit(POLICY, "{allocatable", "{matchLabels: {purpose: core}, allocatable")
        .compile()
        .isRefused("does-not-fit");
  }

  @Test
  void theKubeletsReservationsCount() {
    Workspace project =
        project(
            root,
            cluster("nodeGroups: [{name: a, kubeletExtraConfig: {}}]"),
            "",
            web(asking("requests: {cpu: 1800m}")));

    assertProved(project);
    project
        .edit(FILE, "{}", "{systemReserved: {cpu: 300m}}")
        .compile()
        .isRefused("does-not-fit")
        .says("1630m");
  }

  @Test
  void aPodThatFargateTakesIsUnproved() {
    Run run =
        project(
                root,
                GROUPS
                    + "fargateProfiles: [{name: f, selectors: [{namespace: 'def*', labels: {app:"
                    + " web}}]}]",
                "",
                web("nodeSelector: {no: such}"),
                pods("Deployment", "other", PLAIN))
            .compile()
            .succeeds();

    assertThat(run.codes()).containsExactly("unseen-placement");
    assertThat(run.out()).doesNotContain(PROVED);
    new Workspace(root).run("explain", "test", "app", "Deployment/web").succeeds();
  }

  @Test
  void diffReadsTheFileAsItWas() throws Exception {
    Workspace project = project(root, GROUPS, "", web(""));
    Sandbox.init(root).commit();

    assertThat(
            project
                .edit(FILE, "r5.xlarge", "r5.large")
                .run("diff", "--from", "HEAD")
                .succeeds()
                .out())
        .contains("users-a", "r5.xlarge", "r5.large");
  }

  @Test
  void refusesTheFilesOfTwoClusters() {
    project(root, GROUPS + "---\n" + GROUPS.replace("name: one", "name: two"), "", web(""))
        .compile()
        .isRefused("pool-conflict");
  }
}
