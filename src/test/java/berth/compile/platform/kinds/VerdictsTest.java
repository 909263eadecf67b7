package berth.compile.platform.kinds;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool is asked of every pod that can exist, and of no other. */
class VerdictsTest {
  private static final String REGION =
      """
      apps: {app: {base: bases/app}}
      pools:
        core: {labels: {pool: core}}
        gpu: {labels: {pool: gpu}, taints: [{key: gpu, effect: NoSchedule}]}
      """;
  private static final String NOWHERE = "{template: {spec: {nodeSelector: {pool: none}}}";
  private static final String IDLE =
      object("apps/v1", "Deployment", "web", NOWHERE + ", replicas: 0}");
  private static final String TRAIN =
      flow("WorkflowTemplate", "train", "{templates: [{name: main, container: {image: i}}]}");
  private static final String NIGHTLY =
      flow("CronWorkflow", "nightly", "{workflowSpec: {workflowTemplateRef: {name: train}}}");

  private final Workspace project;

  VerdictsTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private static String object(String apiVersion, String kind, String name, String spec) {
    return "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}"
        .formatted(apiVersion, kind, name, spec);
  }

  private static String flow(String kind, String name, String spec) {
    return object("argoproj.io/v1alpha1", kind, name, spec);
  }

  private Workspace.Run compile(String more, String... objects) {
    return project.base("app", objects).region("eu", REGION + more).compile();
  }

  static Stream<String> stopped() {
    return Stream.of(
        IDLE,
        object(
            "batch/v1", "CronJob", "web", "{suspend: true, jobTemplate: {spec: " + NOWHERE + "}}}"),
        object(
            "monitoring.coreos.com/v1",
            "Prometheus",
            "web",
            "{replicas: 0, nodeSelector: {pool: none}}"),
        object(
            "ray.io/v1",
            "RayCluster",
            "web",
            "{workerGroupSpecs: [" + NOWHERE + ", maxReplicas: 0}]}"));
  }

  @ParameterizedTest
  @MethodSource("stopped")
  void whatIsStoppedIsPlacedAndNeedsNoPool(String object) {
    compile("tolerations: [{key: spot, operator: Exists}]", object).succeeds();

    assertThat(project.files("overlays").toString()).contains("key: \"spot\"");
    compile("", object.replace(": 0", ": 1").replace("true", "false")).isRefused("no-pool");
  }

  @ParameterizedTest
  @CsvSource({
    "autoscaling/v2, HorizontalPodAutoscaler, '{scaleTargetRef: {kind: Deployment, name: web}}'",
    "keda.sh/v1alpha1, ScaledObject, '{scaleTargetRef: {name: web}}'",
    "argoproj.io/v1alpha1, Rollout, '{workloadRef: {kind: Deployment, name: web}}'"
  })
  void whatAnotherObjectStartsNeedsOne(String apiVersion, String kind, String spec) {
    compile("", IDLE, object(apiVersion, kind, "s", spec)).isRefused("no-pool");
    compile("", IDLE, object(apiVersion, kind, "s", spec.replace("web", "other"))).succeeds();
  }

  @Test
  void aNullSelectorValueIsEmptyText() {
    compile("", deployment("web", "nodeSelector: {pool: null}"))
        .isRefused("no-pool")
        .says("needs pool=,");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{a: [{replicas: 3}]}",
        "{image: i}",
        "{resources: {requests: {cpu: 1}}}",
        "{nodeSelector: {pool: none}}"
      })
  void aKindThatShowsSignsOfPodsIsUnproved(String spec) {
    Workspace.Run run = compile("", object("example.org/v1", "Bus", "b", spec)).succeeds();

    assertThat(run.codes()).containsExactly("unseen-placement");
    assertThat(run.out()).doesNotContain("Every workload has a pool.");
    assertThat(compile("", object("kafka.strimzi.io/v1", "KafkaTopic", "t", spec)).codes())
        .isEmpty();
  }

  static Stream<String> unseen() {
    String main = "{templates: [{name: main, %s}]}";
    return Stream.of(
        object("operators.coreos.com/v1alpha1", "Subscription", "s", "{channel: stable}"),
        object("helm.crossplane.io/v1beta1", "Release", "r", "{forProvider: {chart: {name: c}}}"),
        flow("Workflow", "w", main.formatted("podSpecPatch: 'nodeSelector: {pool: none}'")),
        flow("Workflow", "w", main.formatted("resource: {action: create, manifest: 'image: i'}")),
        flow("Workflow", "w", main.formatted("steps: [[{templateRef: {name: absent}}]]")));
  }

  @ParameterizedTest
  @MethodSource("unseen")
  void whatStartsPodsThatAreDescribedElsewhereIsUnproved(String object) {
    Workspace.Run run = compile("", object).succeeds();

    assertThat(run.codes()).containsExactly("unseen-placement");
    assertThat(run.out()).contains("Unproved: 1;");
  }

  @Test
  void aCalledTemplateWithPlacementOfItsOwnLeavesItsCallerUnproved() {
    String caller =
        flow(
            "Workflow",
            "w",
            "{nodeSelector: {pool: gpu}, tolerations: [{key: gpu}], templates: [{name: main, steps:"
                + " [[{templateRef: {name: train, template: main}}]]}]}");
    String own = TRAIN.replace("container:", "tolerations: [{key: other}], container:");

    assertThat(compile("", TRAIN, caller).succeeds().out()).contains("Every workload has a pool.");
    assertThat(compile("", own, caller).succeeds().out()).contains("Unproved: 1;");
  }

  @Test
  void aSelectorOfNodesToConfigureIsNoSignOfPods() {
    String spec = "{nodeSelector: {matchLabels: {pool: core}}}";

    assertThat(compile("", object("example.org/v1", "Firewall", "f", spec)).codes()).isEmpty();
  }

  @Test
  void tolerationsBesidePartsWithPodsOfTheirOwnGiveNoLayout() {
    String job =
        object(
            "example.org/v1", "Batch", "b", "{tolerations: [{key: a}], executor: {instances: 2}}");

    assertThat(compile("nodeSelector: {pool: core}", job).isRefused("unknown-kind").err())
        .doesNotContain("at: ");
  }

  @Test
  void anIssuersSolverIsPlaced() {
    compile(
            "rules: [{name: r, pools: [gpu]}]",
            object(
                "cert-manager.io/v1",
                "Issuer",
                "i",
                "{acme: {solvers: [{dns01: {}}, {http01: {ingress: {}}}]}}"))
        .succeeds();

    assertThat(project.files("overlays").toString())
        .contains("/solvers/1/http01/ingress/podTemplate")
        .doesNotContain("/solvers/0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTemplateIsJudgedAsEachCallerRunsIt(boolean swapped) {
    String steps = ", steps: [[{template: leaf}]]}";
    String core = "{name: a, nodeSelector: {pool: core}" + steps;
    String gpu = "{name: b, nodeSelector: {pool: gpu}, tolerations: [{key: gpu}]" + steps;
    String flow =
        flow(
            "Workflow",
            "w",
            "{templates: ["
                + (swapped ? gpu + "," + core : core + "," + gpu)
                + ", {name: leaf, tolerations: [{key: other}]}]}");

    compile("", flow).isRefused("no-pool").says("Workflow/w/leaf");
    compile("", flow.replace("key: gpu", "key: x").replace("key: other", "key: gpu")).succeeds();
  }

  @Test
  void aCallerMayNotUndoItsTemplatesRule() {
    String rules =
        "rules: [{name: all, pools: [core]}, {name: gpu, match: {names: [%s]}, pools: [gpu],"
            + " priority: 1}]";

    compile(rules.formatted("train"), TRAIN, NIGHTLY)
        .isRefused("cannot-place")
        .says("CronWorkflow/nightly");
    compile(rules.formatted("train, nightly"), TRAIN, NIGHTLY).succeeds();
    compile(rules.formatted("nightly"), TRAIN, NIGHTLY).succeeds();
  }

  @Test
  void aCallersRunIsJudgedAsAdmitted() {
    String template = TRAIN.replace("{templates", "{nodeSelector: {pool: core}, templates");
    String caller =
        NIGHTLY.replace(
            "{workflowTemplateRef",
            "{nodeSelector: {pool: gpu}, tolerations: [{key: other}], workflowTemplateRef");
    String namespace =
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: default, annotations:
          {scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "gpu", "operator": "Exists"}]'}}}
        """;

    compile("", template, caller).isRefused("no-pool");
    compile("", template, caller, namespace)
        .succeeds()
        .says("warning[assumed-pool]", "PodTolerationRestriction is on");
  }

  @Test
  void aCallerIsJudgedWithItsTemplatesFields() {
    String caller =
        NIGHTLY.replace("{workflowTemplateRef", "{nodeSelector: {pool: gpu}, workflowTemplateRef");

    compile("", TRAIN, caller)
        .isRefused("no-pool")
        .says("when it runs WorkflowTemplate/train/main");
    compile("", TRAIN.replace("{templates", "{tolerations: [{key: gpu}], templates"), caller)
        .succeeds();
    assertThat(compile("", caller).succeeds().codes()).containsExactly("unseen-placement");
  }
}
