package berth.compile.check;

import static berth.testing.Samples.daemonSet;
import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodChecksTest {
  private static final String PROVED = "Every workload has a pool.";
  private static final String REGION =
      """
      apps: {app: {base: bases/app}}
      pools: {core: {labels: {pool: core}}}
      """;
  private static final String RULE = "rules: [{name: all, pools: [core]}]\n";

  @TempDir Path root;

  @ParameterizedTest
  @MethodSource("berth.compile.check.PodCase#all")
  void findsTheFaultAndNothingInItsCure(PodCase faulty) {
    Run run = faulty.write(root).compile();
    assertThat(run.codes())
        .as(run.err())
        .containsExactlyElementsOf(
            faulty.get("codes").valueStream().map(JsonNode::asText).toList());
    run.says(faulty.get("says").asText());
    assertThat(run.out().contains(PROVED))
        .as(run.out())
        .isEqualTo(faulty.get("proved").asBoolean());
    isClean(faulty.cured().write(root).compile());
  }

  private static void isClean(Run run) {
    assertThat(run.succeeds().err()).isEmpty();
    assertThat(run.out()).contains(PROVED);
  }

  @Test
  void admissionMayNotOpenTheGate() {
    String runtime =
        "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: all}, scheduling:"
            + " {tolerations: [{operator: Exists}]}}";
    String namespace =
        """
        apiVersion: v1
        kind: Namespace
        metadata:
          name: default
          annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: '[{"Key": "gate", "Operator": "Exists"}]'}
        """;
    Workspace project =
        new Workspace(root)
            .region(
                "eu",
                """
                apps: {app: {base: bases/app}}
                prePuller: {match: {names: [pull]}, extraTolerations: [{key: gate, operator: Exists, effect: NoSchedule}]}
                """);
    project
        .base("app", daemonSet("pull", ""), deployment("web", "runtimeClassName: all"), runtime)
        .compile()
        .isRefused("not-exclusive")
        .says("from RuntimeClass all");
    project
        .base("app", daemonSet("pull", ""), deployment("web", ""), namespace)
        .compile()
        .isRefused("not-exclusive")
        .says("of Namespace default");
    // The controller makes no pod for a closed node, whatever admission would add to it.
    assertThat(
            project
                .base(
                    "app",
                    daemonSet("pull", ""),
                    daemonSet("agent", "runtimeClassName: all"),
                    runtime)
                .compile()
                .succeeds()
                .codes())
        .isEmpty();
  }

  @Test
  void aPullerThatItsClassKeepsOffIsNotSentThereByARule() {
    new Workspace(root)
        .base(
            "app",
            daemonSet("pull", "runtimeClassName: own"),
            "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: own}, scheduling:"
                + " {nodeSelector: {pool: core}}}")
        .region(
            "eu",
            """
            apps: {app: {base: bases/app}}
            pools: {core: {labels: {pool: core}}, users: {labels: {pool: users}, gated: true}}
            prePuller: {match: {names: [pull]}, extraTolerations: [{key: gate, operator: Exists, effect: NoSchedule}]}
            """)
        .compile()
        .isRefused("gate-never-opens", "agent-misses-pool")
        .says("Remove nodeSelector pool=core from RuntimeClass own");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kubernetes.io/os: windows",
        "beta.kubernetes.io/os: windows",
        "kubernetes.io/arch: arm64"
      })
  void aDaemonSetForAnotherPlatformIsIdle(String selector) {
    isClean(
        new Workspace(root)
            .base("app", daemonSet("node", "nodeSelector: {" + selector + "}"))
            .region(
                "eu", REGION + "rules: [{name: all, match: {kinds: [DaemonSet]}, pools: [core]}]")
            .compile());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "annotations: {kustomize.toolkit.fluxcd.io/ssa: ignore}",
        "annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}",
        "labels: {kustomize.toolkit.fluxcd.io/reconcile: disabled}"
      })
  void aChangeThatFluxWillNotApplyIsUnproved(String mark) {
    Workspace project =
        new Workspace(root)
            .base("app", deployment("web", "").replace("  name: web", "  name: web\n  " + mark));
    Run run = project.region("eu", REGION + RULE).compile().succeeds();
    assertThat(run.codes()).containsExactly("ignored-by-sync");
    assertThat(run.out()).doesNotContain(PROVED);
    isClean(project.region("eu", REGION).compile());
  }

  @Test
  void variablesAreNotJudgedBeforeTheyAreFilledIn() {
    String pod =
        "tolerations: [{key: '${KEY}', effect: '${EFFECT}', tolerationSeconds: '${SECONDS}'}]";
    isClean(new Workspace(root).base("app", deployment("web", pod)).region("eu", REGION).compile());
  }
}
