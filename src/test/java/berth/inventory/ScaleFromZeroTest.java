package berth.inventory;

import static berth.inventory.PoolSamples.FILE;
import static berth.inventory.PoolSamples.MANIFESTS;
import static berth.inventory.PoolSamples.POLICY;
import static berth.inventory.PoolSamples.PROVED;
import static berth.inventory.PoolSamples.assertProved;
import static berth.inventory.PoolSamples.cluster;
import static berth.inventory.PoolSamples.nodePool;
import static berth.inventory.PoolSamples.printed;
import static berth.inventory.PoolSamples.project;
import static berth.inventory.PoolSamples.web;
import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.CapacitySamples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScaleFromZeroTest {
  private static final String TAG = "k8s.io/cluster-autoscaler/node-template/";
  private static final String GROUPS =
      cluster(
          """
          nodeGroups:
            - name: core
            - name: batch
              minSize: 0
              labels: {purpose: batch, node-role.kubernetes.io/batch: "true"}
              taints: [{key: batch, value: "true", effect: NoSchedule}]
              tags: {}
          """);
  private static final String TOLERATES = "tolerations: [{key: batch, operator: Exists}], ";

  @TempDir private Path root;

  private static Workspace pasting(Workspace project, Run run) {
    return project.edit(FILE, "tags: {}", "tags: {" + printed(run.err(), TAG) + "}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "purpose: batch",
        "node-role.kubernetes.io/batch: 'true'",
        "alpha.eksctl.io/nodegroup-name: batch"
      })
  void thePrintedTagsLetThePoolGrow(String selector) {
    Workspace project =
        project(root, GROUPS, "", web(TOLERATES + "nodeSelector: {" + selector + "}"));
    Run run = project.compile().succeeds().says(TAG + "label/" + selector.split(":", -1)[0]);

    assertThat(run.codes()).containsExactly("cannot-scale-up");
    assertThat(run.out()).doesNotContain(PROVED);
    assertProved(pasting(project, run));
  }

  @Test
  void eksctlPropagatesTaintsWithoutTheirEffect() {
    Workspace project =
        project(
            root,
            GROUPS + "    propagateASGTags: true",
            "",
            web(TOLERATES + "nodeSelector: {purpose: batch}"),
            pods("Deployment", "other", PLAIN));
    Run run =
        project
            .compile()
            .succeeds()
            .says("Deployment/other", "in vain", TAG + "taint/batch: \"true:NoSchedule\"");

    assertThat(run.codes()).containsExactly("cannot-scale-up");
    assertProved(pasting(project, run));
  }

  @Test
  void aManagedGroupNeedsOnlyTheTagForStorage() {
    Workspace project =
        project(
            root,
            GROUPS.replace("nodeGroups", "managedNodeGroups"),
            "",
            web(TOLERATES + "nodeSelector: {purpose: batch}"));
    assertProved(project);

    Run run =
        project
            .edit(MANIFESTS, "resources: {}", "resources: {requests: {ephemeral-storage: 1Gi}}")
            .compile()
            .says(TAG + "resources/ephemeral-storage");
    assertProved(pasting(project, run));
  }

  @Test
  void theTagsOfAManagedGroupCountOnlyIfTheyArePropagated() {
    Workspace project =
        project(
            root,
            GROUPS.replace("nodeGroups", "managedNodeGroups"),
            "pools: {batch: {labels: {disk: fast}}}",
            web(TOLERATES + "nodeSelector: {disk: fast}"));
    Run run = project.compile().says("`propagateASGTags: true`");

    assertThat(pasting(project, run).compile().codes()).containsExactly("cannot-scale-up");
    assertProved(project.edit(FILE, "minSize: 0", "minSize: 0\n    propagateASGTags: true"));
  }

  @Test
  void aLabelForAnotherTypeMisleadsTheAutoscaler() {
    String label = "node.kubernetes.io/instance-type: ";
    Workspace project =
        project(
            root,
            cluster("managedNodeGroups: [{name: a, minSize: 0, labels: {" + label + "r5.large}}]"),
            "",
            web("nodeSelector: {" + label + "m5.large}"));

    project.compile().succeeds().says("cannot-scale-up", "from the node group's `labels`");
    assertProved(project.edit(FILE, label + "r5.large", ""));
  }

  @Test
  void aGroupThatIsNeverEmptyNeedsNone() {
    assertProved(
        project(
            root,
            GROUPS.replace("minSize: 0", "minSize: 1"),
            "",
            web(TOLERATES + "nodeSelector: {purpose: batch}")));
  }

  @Test
  void karpenterDoesNotKnowADeclaredLabel() {
    Workspace project =
        project(
            root,
            nodePool("a", "requirements: []"),
            "pools: {a: {labels: {disk: fast}}}",
            web("nodeSelector: {disk: fast}"));
    Run run = project.compile();

    assertThat(run.codes()).containsExactly("cannot-scale-up");
    assertProved(
        project.edit(
            FILE,
            "[]",
            "[" + printed(run.err(), "operator: In").replace("to `requirements`: ", "") + "]"));
  }

  @Test
  void aDeclaredPoolGetsAdviceUnlessItIsAnotherClouds() {
    Workspace project =
        CapacitySamples.project(
            root, "a: {labels: {pool: a, other: b}, minNodes: 0}", web("nodeSelector: {pool: a}"));

    assertThat(project.compile().succeeds().out())
        .contains(TAG + "label/pool: \"a\"")
        .doesNotContain("label/other");
    assertThat(
            project
                .edit(POLICY, "minNodes", "instanceType: n2-highmem-4, minNodes")
                .compile()
                .out())
        .doesNotContain(TAG);
  }
}
