package berth.against;

import static berth.against.Inputs.GKE;
import static berth.against.Inputs.TYPE;
import static berth.against.Inputs.gke;
import static berth.against.Inputs.list;
import static berth.against.Inputs.node;
import static berth.against.Inputs.plan;
import static berth.against.Inputs.printed;
import static berth.against.Inputs.resource;
import static berth.against.Inputs.state;
import static org.assertj.core.api.Assertions.assertThat;

import berth.against.Inputs.Resource;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgainstDefinitionsTest {
  private static final String TAINT = "taint: [{key: dedicated, value: user, effect: NO_SCHEDULE}]";
  private static final String BIG = "machine_type: n2-highmem-8, labels: {purpose: user}, ";
  private static final Resource CORE = gke("core", "machine_type: n2-highmem-2", "");
  private static final Resource USERS = gke("users", BIG + TAINT, "");
  private static final String CORE_POOL = "  core: {labels: {" + GKE + ": core}}\n";
  private static final String USER_POOL =
      """
        users:
          labels: {%s: users, purpose: user, %s: n2-highmem-8}
          selectBy: [purpose]
          taints: [{key: dedicated, value: user, effect: NoSchedule}]
          allocatable: {memory: 58644Mi}
      """
          .formatted(GKE, TYPE);
  private static final String EKSCTL =
      """
      apiVersion: eksctl.io/v1alpha5
      kind: ClusterConfig
      metadata: {name: prod, region: eu-west-1}
      managedNodeGroups:
        - &core {name: core, instanceType: r5.xlarge}
        - <<: *core
          name: users
          instanceType: r5.4xlarge
          labels: {purpose: user}
      """;
  private static final String NODE_POOL =
      """
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: users}
      spec:
        template:
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
            requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["33"]}]
      """;

  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
    project.base(
        "web",
        Samples.deployment("web", ""),
        Samples.deployment("lab", "")
            .replace("image: main", "image: main, resources: {requests: {memory: 40Gi}}"));
    declare("pools:\n" + CORE_POOL + USER_POOL);
  }

  private void declare(String pools) {
    project.region(
        "prod",
        "apps: {web: {base: bases/web}}\n"
            + "rules: [{name: lab, match: {names: [lab]}, pools: [users]}]\n"
            + pools);
  }

  private Run against(String file, String... more) {
    project.write("given", file);
    return project.run(
        Stream.concat(Stream.of("check", "--ignore-stale", "--against", "given"), Stream.of(more))
            .toArray(String[]::new));
  }

  @Test
  void theSamePoolsPassAndNothingIsWritten() {
    project.compile().succeeds();
    project.write("given", plan(CORE, USERS));
    Map<String, String> before = project.files("");

    Run run = project.run("check", "--against", "given", "--strict").succeeds();

    assertThat(run.out())
        .contains(
            "prod against given: 2 pools as declared.", "Every workload has a pool.", "up to date");
    assertThat(project.files("")).isEqualTo(before);
  }

  @Test
  void aNewTaintStrandsWhatTheDeclaredPoolsPlaced() {
    Run run =
        against(plan(CORE, gke("users", BIG + TAINT.replace("value: user", "value: other"), "")));

    run.isRefused("no-pool", "pool-differs")
        .says(
            "Deployment/lab",
            "it has the taint dedicated=other:NoSchedule",
            "it lacks the taint dedicated=user");
    assertThat(run.out()).doesNotContain("Every workload").contains("Unproved: 1");
  }

  @Test
  void aSmallerMachineDropsTheOldMeasurement() {
    against(plan(CORE, gke("users", BIG.replace("-8", "-4") + TAINT, "")))
        .isRefused("does-not-fit", "pool-differs")
        .says("n2-highmem-4, not n2-highmem-8");
  }

  @Test
  void aNoExecuteTaintEvictsThoughAnotherPoolIsLeft() {
    against(
            plan(
                gke("core", "taint: [{key: x, value: y, effect: NO_EXECUTE}]", ""),
                gke("spare", "", ""),
                USERS))
        .isRefused("evicted", "pool-differs", "undeclared-pool")
        .says("Deployment/web");
  }

  @Test
  void aPoolThatIsDestroyedOrAbsentOrEmptiedStrands() {
    against(plan(CORE, USERS.ending("delete")))
        .isRefused("no-pool", "missing-pool")
        .says("destroys it");
    against(state(CORE)).isRefused("no-pool", "missing-pool").says("does not define it");
    against(plan(CORE.ending("delete"), USERS.ending("delete"))).says("no pool is left");
    assertThat(against(plan(CORE, gke("users", BIG + TAINT, "node_count: 0"))).codes())
        .contains("no-pool");
  }

  @Test
  void aPoolThatTheFileNeedNotHaveCountsAsDeclared() {
    String unseen = "judged as declared: users.";
    assertThat(against(plan(CORE, USERS.ending("forget"))).succeeds().out()).contains(unseen);
    assertThat(against(plan(CORE).replaceFirst("\\{", "{\"complete\": false,")).succeeds().out())
        .contains(unseen);
    declare("pools:\n" + CORE_POOL + USER_POOL.replace(GKE, "karpenter.sh/nodepool"));
    assertThat(against(state(CORE)).succeeds().out()).contains(unseen);
  }

  @Test
  void nodesThatAreStillThereDoNotHideARemoval() {
    project.write("live", list(node("u", GKE + ": users, purpose: user", "", "")));
    against(state(CORE), "--against", "live").isRefused("no-pool", "missing-pool");
  }

  @Test
  void filesAddUp() {
    project.write("more", state(USERS));
    against(state(CORE), "--against", "more", "--strict").succeeds();
    against(state(CORE, USERS), "--against", "more").isRefused("pool-conflict");
  }

  @Test
  void aReplacementWithAnotherNameIsFoundByItsLabels() {
    against(plan(CORE, USERS.ending("delete"), gke("users-b", BIG + TAINT, "")))
        .succeeds()
        .says("is users-b, not users");
  }

  @Test
  void thePrintedPoolsEndTheDifferences() {
    String changed =
        plan(
            CORE,
            gke(
                "users",
                "machine_type: n2-highmem-16, labels: {purpose: user, new: '1.10'}, taint: [{key:"
                    + " t, value: 'on', effect: NO_SCHEDULE}]",
                ""),
            gke("extra", "", "node_count: 1"));
    JsonNode result = against(changed, "--format", "json").json();

    declare(
        "pools:\n"
            + CORE_POOL
            + printed(result, "pool-differs")
            + printed(result, "undeclared-pool"));

    assertThat(against(changed, "--strict").succeeds().out()).contains("3 pools as declared");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "labels: true",
        "labels: {purpose: true}",
        "taint: true",
        "taint: [{value: true}]",
        "machine_type: true"
      })
  void anUnknownValueGivesNeitherADifferenceNorAProof(String mark) {
    Run run = against(plan(CORE, USERS.unknown("node_config: [{" + mark + "}]"))).succeeds();

    assertThat(run.codes()).containsOnly("not-yet-known");
    assertThat(run.out())
        .contains("2 pools as declared", "Unproved: 1")
        .doesNotContain("Every workload");
  }

  @Test
  void anUnknownValueThatNothingAsksAboutLeavesTheProof() {
    assertThat(
            against(
                    plan(CORE, USERS.unknown("node_locations: true, max_pods_per_node: true")),
                    "--strict")
                .succeeds()
                .out())
        .contains("Every workload has a pool.");
  }

  @Test
  void aNewPoolWithUnknownLabelsMayYetTakeAWorkload() {
    Run run =
        against(
                plan(
                    CORE,
                    USERS.ending("delete"),
                    gke("next", "machine_type: n2-highmem-8", "")
                        .unknown("node_config: [{labels: true}]")))
            .succeeds();

    assertThat(run.codes())
        .containsExactlyInAnyOrder("missing-pool", "undeclared-pool", "not-yet-known");
  }

  @Test
  void severalRegionsGoByTheClustersNames() {
    project.region("test", "apps: {web: {base: bases/web}}");

    assertThat(against(state(CORE, USERS)).succeeds().out())
        .contains("prod against given", "judged as declared: test.");
    assertThat(against(state(CORE, USERS).replace("prod", "other")).says("--region").status())
        .isEqualTo(2);
    assertThat(against(list(node("a", GKE + ": core", "", ""))).says("--region").status())
        .isEqualTo(2);
    against(state(CORE, USERS).replace("prod", "other"), "--region", "prod").succeeds();
  }

  @Test
  void aRegionWithoutPoolsGetsThemPrintedAndNoProof() {
    project.region("prod", "apps: {web: {base: bases/web}}");

    assertThat(
            against(state(gke("core", "machine_type: n2-highmem-8", "")))
                .succeeds()
                .says("undeclared-pool")
                .out())
        .doesNotContain("Every workload");
  }

  @Test
  void everyFormatHasTheFindings() {
    String file = plan(CORE, USERS.ending("delete"));

    assertThat(against(file, "--format", "github").out())
        .contains("::error file=policies/prod.yaml", "::warning file=policies/prod.yaml");
    assertThat(
            against(file, "--format", "sarif")
                .json()
                .at("/runs/0/results")
                .findValuesAsText("ruleId"))
        .containsExactly("no-pool", "missing-pool");
    assertThat(
            against(file, "--format", "json")
                .json()
                .at("/against/regions/0/pools")
                .findValuesAsText("state"))
        .containsExactly("same", "gone");
  }

  @Test
  void aDifferenceCanBeAccepted() {
    declare(
        "accept: [{code: undeclared-pool, reason: Another team's}]\npools:\n"
            + CORE_POOL
            + USER_POOL);

    Run run = against(state(CORE, USERS, gke("theirs", "", ""))).succeeds();

    assertThat(run.codes()).doesNotContain("undeclared-pool");
    assertThat(run.out()).contains("Accepted: 1 finding");
  }

  @Test
  void initNamesEksctlAndKarpenterFilesOfTheProject() {
    project
        .write("infra/eksctl.yaml", EKSCTL)
        .write("infra/spot.yaml", NODE_POOL.replace("name: users", "name: spot"));

    project
        .run(
            "init",
            "--region",
            "new",
            "--pools",
            "./infra/eksctl.yaml",
            "--pools",
            "infra/spot.yaml")
        .succeeds();

    JsonNode spec = Yaml.parse(project.read("policies/new.yaml")).get("spec");
    assertThat(spec.get("poolsFrom")).isEqualTo(Yaml.parse("[infra/eksctl.yaml, infra/spot.yaml]"));
    assertThat(spec.has("pools")).isFalse();
  }

  @Test
  void aChangedEksctlFileIsJudgedWithWhatThePolicyAdds() {
    project.write("eksctl.yaml", EKSCTL);
    declare(
        "poolsFrom: [eksctl.yaml]\n"
            + "pools: {users: {labels: {disk: ssd}, taints: [{key: agent, effect: NoSchedule}]}}");

    against(EKSCTL, "--strict").succeeds();
    against(EKSCTL.replace("r5.4xlarge", "r5.large")).isRefused("does-not-fit", "pool-differs");
    against(EKSCTL.substring(0, EKSCTL.indexOf("  - <<"))).says("no-pool", "missing-pool");
  }

  @Test
  void thePrintedFieldsCorrectANodeGroup() {
    project.write("eksctl.yaml", EKSCTL);
    declare("poolsFrom: [eksctl.yaml]");
    String file =
        state(
            resource(
                "aws_eks_node_group", "a", "node_group_name: core, instance_types: [r5.xlarge]"),
            resource(
                "aws_eks_node_group",
                "b",
                "node_group_name: users, instance_types: [r5.2xlarge], labels: {purpose: lab},"
                    + " taint: [{key: t, effect: NO_SCHEDULE}]"));

    String fields = printed(against(file, "--format", "json").json(), "pool-differs");
    project.write(
        "eksctl.yaml",
        EKSCTL.substring(0, EKSCTL.indexOf("    instanceType: r5.4")) + fields.indent(2));

    against(file, "--strict").succeeds();
  }

  @Test
  void aNodePoolIsJudgedByItsRequirements() {
    project
        .write("users.yaml", NODE_POOL)
        .write("other.yaml", NODE_POOL.replace("name: users", "name: other"));
    declare("poolsFrom: [users.yaml, other.yaml]");

    assertThat(against(NODE_POOL, "--strict").succeeds().out())
        .contains("judged as declared: other.");
    against(NODE_POOL.replace("\"33\"", "\"2\""))
        .isRefused("does-not-fit", "pool-differs")
        .says("instance-cpu<2, not");
    against(
            list(
                node(
                    "a",
                    "karpenter.sh/nodepool: users, karpenter.sh/capacity-type: spot,"
                        + " karpenter.k8s.aws/ec2nodeclass: default, "
                        + TYPE
                        + ": t3.small",
                    "",
                    "allocatable: {cpu: 2, memory: 1Gi}")),
            "--strict")
        .succeeds();
  }
}
