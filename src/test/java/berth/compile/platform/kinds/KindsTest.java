package berth.compile.platform.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What berth says of the pods that it cannot simply patch. */
class KindsTest {
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";
  private static final String POD = "{containers: [{name: main, image: example}]}";
  private static final String KAFKA = object("kafka.strimzi.io/v1", "Kafka", "{kafka: {}}");
  private static final String POOL =
      object("kafka.strimzi.io/v1", "KafkaNodePool", "{}")
          .replace("name: x", "name: x, labels: {strimzi.io/cluster: x}");

  private final Workspace project;

  KindsTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private static String object(String apiVersion, String kind, String spec) {
    return "apiVersion: %s\nkind: %s\nmetadata: {name: x}\nspec: %s\n"
        .formatted(apiVersion, kind, spec);
  }

  private Workspace.Run compile(String region, String... objects) {
    return project.base("demo", objects).region("eu", Route.APP + region).compile();
  }

  private static String rule(String match) {
    return "rules: [{name: r, match: " + match + ", " + SPOT.strip() + "}]";
  }

  @Test
  void aJobIsPlacedAndSaidToNeedRecreation() {
    String job = object("batch/v1", "Job", "{template: {spec: " + POD + "}}");

    assertThat(compile(SPOT, job).succeeds().codes()).containsExactly("needs-recreation");
    assertThat(project.files("overlays").toString()).contains("spot").doesNotContain("Force");
    assertThat(compile(SPOT + "recreate: {kinds: [Job]}", job).succeeds().codes()).isEmpty();
    String hook = job.replace("name: x", "name: x, annotations: {argocd.argoproj.io/hook: Sync}");
    assertThat(compile(SPOT, hook).succeeds().codes()).isEmpty();
  }

  @Test
  void aMisspeltNameUnderRecreateIsPointedOut() {
    String job = object("batch/v1", "Job", "{template: {spec: " + POD + "}}");

    assertThat(compile(SPOT + "recreate: {names: [xx]}", job).says("The nearest: `x`").codes())
        .containsExactly("needs-recreation", "unmatched-name");
  }

  @Test
  void aRunningPodMayGainOnlyTolerations() {
    String pod = object("v1", "Pod", POD);

    assertThat(compile(SPOT, pod).succeeds().codes()).isEmpty();
    assertThat(compile("nodeSelector: {a: b}", pod).codes()).containsExactly("needs-recreation");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{template: {spec: " + POD + "}}",
        "{nodeSets: [{podTemplate: {spec: {priority: 1}}}]}",
        "{tolerations: [{operator: Exists}]}"
      })
  void anUnknownKindIsNeverPassedOver(String spec) {
    String unknown = object("example.org/v1", "Deployment", spec);

    compile(SPOT, unknown).isRefused("unknown-kind").says("kind: WorkloadKind");
    assertThat(compile("", unknown).succeeds().codes()).containsExactly("unseen-placement");
    project.document("WorkloadKind", "own", "{group: example.org, kinds: [Deployment], pods: []}");
    assertThat(compile("", unknown).succeeds().codes()).isEmpty();
  }

  @Test
  void refusesAFieldThatTheKindLacks() {
    project.document(
        "WorkloadKind",
        "own",
        "{group: example.org, kinds: [Own], pods: [{at: spec, tolerations: none}]}");

    compile(SPOT, object("example.org/v1", "Own", "{}")).isRefused("cannot-place");
  }

  @Test
  void namesKnativesFlagUnlessTheBaseUsesTheField() {
    String service = object("serving.knative.dev/v1", "Service", "{template: {spec: %s}}");

    assertThat(compile(SPOT, service.formatted(POD)).says("kubernetes.podspec-tolerations").codes())
        .containsExactly("needs-feature");
    assertThat(compile(SPOT, service.formatted("{tolerations: []}")).succeeds().codes()).isEmpty();
  }

  @Test
  void refusesASubmitterWhoseImageItCannotKnow() {
    String job = object("ray.io/v1", "RayJob", "{clusterSelector: {ray.io/cluster: shared}}");

    compile(SPOT, job).isRefused("cannot-place").says("submitterPodTemplate");
  }

  @Test
  void aKafkaPoolWithoutATemplateGetsOnlyWhatItsKafkaGets() {
    compile(rule("{kinds: [KafkaNodePool]}"), KAFKA, POOL)
        .isRefused("cannot-place")
        .says("template.pod");
    assertThat(compile(rule("{kinds: [Kafka]}"), KAFKA, POOL).succeeds().codes()).isEmpty();
    assertThat(compile(SPOT, KAFKA, POOL).succeeds().codes()).isEmpty();
    assertThat(compile("", POOL).succeeds().codes()).containsExactly("unseen-placement");
  }

  @Test
  void refusesATemplateThatWouldInheritWhatItIsExcludedFrom() {
    String flow = object("argoproj.io/v1alpha1", "Workflow", "{templates: [{name: a}]}");

    compile(SPOT + "exclude: {names: [x/a]}", flow).isRefused("cannot-place").says("Workflow/x/a");
  }

  @Test
  void refusesAPodSpecPatchThatCouldUndoThePolicy() {
    String flow = object("argoproj.io/v1alpha1", "Workflow", "{podSpecPatch: 'tolerations: []'}");

    compile(SPOT, flow).isRefused("hidden-values");
    compile("nodeSelector: {a: b}", flow).succeeds();
  }

  @Test
  void fluxMakesNoHookAnewUnlessItIsForced() {
    String hook =
        object("batch/v1", "Job", "{template: {spec: " + POD + "}}")
            .replace("name: x", "name: x, annotations: {helm.sh/hook: pre-upgrade}");

    assertThat(compile(SPOT + "recreate: {kinds: [Job]}", hook).succeeds().codes()).isEmpty();
    assertThat(project.files("overlays").toString())
        .contains("fluxcd.io~1force")
        .doesNotContain("Force=true");
    assertThat(compile(SPOT + "sync: {flux: {}}", hook).codes())
        .containsExactly("needs-recreation");
  }

  @Test
  void templateDefaultsAreMergedIntoATemplatesOwnFields() {
    String flow =
        object(
            "argoproj.io/v1alpha1",
            "Workflow",
            "{templateDefaults: {nodeSelector: {a: all, b: all}, tolerations: [{key: all}]},"
                + " templates: [{name: t, nodeSelector: {b: own}, tolerations: [{key: own}]}]}");

    compile(SPOT, flow).succeeds();
    Where pod = Where.planned(project).get("Workflow/x/t");

    assertThat(pod.selector()).isEqualTo(Map.of("a", "all", "b", "own"));
    assertThat(pod.tolerated()).containsExactlyInAnyOrder("all", "own", "spot");
    compile(SPOT + "exclude: {names: [x/t]}", flow).isRefused("cannot-place");
  }

  @Test
  void aStepKeepsWhatEachOfItsCallersGivesIt() {
    String flow =
        object(
            "argoproj.io/v1alpha1",
            "Workflow",
            "{templates: [{name: t}, {name: a, nodeSelector: {by: a}, steps: [[{template: t}]]},"
                + " {name: b, nodeSelector: {by: b}, dag: {tasks: [{template: t}]}}]}");

    compile("nodeSelector: {region: eu}", flow).succeeds();
    assertThat(project.files("overlays").toString()).doesNotContain("/templates/0");
    compile("rules: [{name: r, match: {names: [x/t]}, nodeSelector: {c: d}}]", flow)
        .isRefused("cannot-place");
    compile(rule("{names: [x/a]}"), flow).isRefused("cannot-place").says("Workflow/x/t");
  }
}
