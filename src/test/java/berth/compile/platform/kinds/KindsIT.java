package berth.compile.platform.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.zjsonpatch.JsonDiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real Kustomize builds each kind with the intended fields changed, and no others. */
class KindsIT {
  private static final String REGION =
      Route.APP + "tolerations: [{key: spot, operator: Exists}]\nnodeSelector: {region: eu}\n";
  private static final String FLOW =
      """
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: flow}
      spec:
        tolerations: [{key: own}]
        templates:
          - {name: load, container: {image: example}}
          - {name: train, container: {image: example}, metadata: {labels: {gpu: "true"}}}
      """;

  private final Workspace project;
  private JsonNode expected;

  KindsIT(@TempDir Path root) {
    project = new Workspace(root);
  }

  private void compile(String region) {
    project.region("eu", region).compile().succeeds();
    expected = Yaml.tree(Kustomize.build(project.root().resolve("bases/demo")));
  }

  private void compileCorpus(String name) {
    project.copy(Workspace.corpusFolder().resolve(name), "bases/demo");
    compile(REGION);
  }

  private List<JsonNode> all(String kind) {
    List<JsonNode> found =
        expected.valueStream().filter(object -> object.get("kind").asText().equals(kind)).toList();
    assertThat(found).as(kind).isNotEmpty();
    return found;
  }

  private static ObjectNode tolerate(JsonNode object, String path) {
    ObjectNode spec = object.withObject(path);
    spec.withArray("/tolerations").add(Yaml.parse("{key: spot, operator: Exists}"));
    return spec;
  }

  private static void place(JsonNode object, String... paths) {
    for (String path : paths) {
      tolerate(object, path).withObject("/nodeSelector").put("region", "eu");
    }
  }

  private static void placeByAffinity(JsonNode object, String... paths) {
    for (String path : paths) {
      tolerate(object, path)
          .withArray(
              "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
          .add(Yaml.parse("matchExpressions: [{key: region, operator: In, values: [eu]}]"));
    }
  }

  /** Finds them by their containers, so that it shares nothing with berth's table. */
  private void placePlainPodSpecs() {
    expected.findParents("containers").forEach(spec -> place(spec, ""));
  }

  private void assertBuildsAsExpected() {
    assertThat(JsonDiff.asJson(expected, Yaml.tree(Kustomize.build(Route.overlay(project)))))
        .isEmpty();
  }

  @Test
  void argoRollouts() {
    compileCorpus("argo-rollouts");
    placePlainPodSpecs();
    assertBuildsAsExpected();
  }

  @Test
  void prometheus() {
    compileCorpus("kube-prometheus");
    placePlainPodSpecs();
    all("Prometheus").forEach(object -> place(object, "/spec"));
    all("Alertmanager").forEach(object -> place(object, "/spec"));
    assertBuildsAsExpected();
  }

  @Test
  void cloudNativePg() {
    compileCorpus("cloudnative-pg");
    all("Cluster").forEach(object -> place(object, "/spec/affinity"));
    all("Pooler").forEach(object -> object.withArray("/spec/template/spec/containers"));
    placePlainPodSpecs();
    assertBuildsAsExpected();
  }

  @Test
  void kubeRayWithItsDefaultSubmitters() {
    compileCorpus("kuberay");
    String submitter =
        """
        spec:
          restartPolicy: Never
          containers:
            - name: ray-job-submitter
              image: %s
              resources: {limits: {cpu: "1", memory: 1Gi}, requests: {cpu: 500m, memory: 200Mi}}
        """;
    for (JsonNode job : expected.findParents("rayClusterSpec")) {
      JsonNode image = job.at("/rayClusterSpec/headGroupSpec/template/spec/containers/0/image");
      ((ObjectNode) job).set("submitterPodTemplate", Yaml.parse(submitter.formatted(image)));
    }
    placePlainPodSpecs();
    assertBuildsAsExpected();
  }

  @Test
  void strimzi() {
    compileCorpus("strimzi");
    placePlainPodSpecs();
    placeByAffinity(
        all("Kafka").get(0), "/spec/kafka/template/pod", "/spec/entityOperator/template/pod");
    placeByAffinity(all("KafkaConnect").get(0), "/spec/template/pod");
    placeByAffinity(all("KafkaBridge").get(0), "/spec/template/pod");
    assertBuildsAsExpected();
  }

  @Test
  void theKindsThatTheCorpusLacks() throws IOException {
    project.base(
        "demo",
        Files.readString(Path.of("src/test/resources/berth/compile/platform/kinds/others.yaml")));
    compile(REGION);
    placePlainPodSpecs();
    place(
        expected.get("Workflow/flow"),
        "/spec",
        "/spec/templates/0/steps/0/0/inline",
        "/spec/templates/0/dag/tasks/0/inline",
        "/spec/templates/2");
    place(
        expected.get("CronWorkflow/nightly"),
        "/spec/workflowSpec",
        "/spec/workflowSpec/templateDefaults");
    for (String kind : List.of("WorkflowTemplate", "ThanosRuler", "PrometheusAgent")) {
      place(all(kind).get(0), "/spec");
    }
    placeByAffinity(expected.get("KafkaNodePool/own"), "/spec/template/pod");
    placeByAffinity(expected.get("KafkaMirrorMaker2/mirror"), "/spec/template/pod");
    placeByAffinity(
        expected.get("KafkaConnect/built"), "/spec/template/pod", "/spec/template/buildPod");
    assertBuildsAsExpected();
  }

  @Test
  void aTemplateThatStopsInheritingKeepsWhatItInherited() {
    project.base("demo", FLOW);
    compile(
        REGION
            + """
            rules:
              - name: gpu
                match: {labelSelector: {matchLabels: {gpu: "true"}}}
                tolerations: [{key: tpu, operator: Exists}]
            """);
    JsonNode flow = expected.get("Workflow/flow");
    place(flow, "/spec");
    flow.withObject("/spec/templates/1")
        .set(
            "tolerations",
            Yaml.parse(
                "[{key: own}, {key: spot, operator: Exists}, {key: tpu, operator: Exists}]"));
    assertBuildsAsExpected();

    project.edit("bases/demo/manifests.yaml", "[{key: own}]", "[{key: own}, {key: new}]");
    assertThat(Kustomize.command(Route.overlay(project)).run().stderr()).contains("test failed");
  }

  @Test
  void aPatchNeverLandsOnAnotherItemOfAList() {
    project.base("demo", FLOW);
    compile(Route.APP + "rules: [{name: r, match: {names: [flow/train]}, nodeSelector: {a: b}}]");

    project.edit(
        "bases/demo/manifests.yaml", "  templates:\n", "  templates:\n    - {name: new}\n");

    assertThat(Kustomize.command(Route.overlay(project)).run().stderr()).contains("test failed");
  }

  @Test
  void anUnknownKindIsPlacedByTheDocumentThatItsErrorPrints() {
    project.base(
        "demo",
        """
        apiVersion: example.org/v1
        kind: Fleet
        metadata: {name: fleet}
        spec:
          sets: [{podTemplate: {spec: {}}}, {podTemplate: {spec: {priority: 1}}}]
          example.org/leader: {containers: [{image: example}]}
        """);
    String error = project.region("eu", REGION).compile().isRefused("unknown-kind").err();
    List<String> lines =
        error.lines().map(String::strip).dropWhile(line -> !line.startsWith("apiVersion")).toList();

    project.write("policies/kind.yaml", String.join("\n", lines.subList(0, 4)));

    compile(REGION);
    place(
        expected.get("Fleet/fleet"),
        "/spec/sets/0/podTemplate/spec",
        "/spec/sets/1/podTemplate/spec",
        "/spec/example.org~1leader");
    assertBuildsAsExpected();
  }

  @Test
  void recreationAddsToTheOptionsThatAreThere() {
    String job =
        """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %s, annotations: {%s}}
        spec: {template: {spec: {containers: [{name: main, image: example}]}}}
        """;
    project.base(
        "demo",
        job.formatted("own", "argocd.argoproj.io/sync-options: 'Prune=false,Replace=false'"),
        job.formatted("hook", "helm.sh/hook: pre-install"),
        job.formatted("unlisted", "a: b"),
        "{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{image: x}]}}");
    compile(REGION + "recreate: {names: [own, hook, bare]}");
    placePlainPodSpecs();
    Map.of("Job/own", "Prune=false,", "Pod/bare", "")
        .forEach(
            (name, kept) ->
                expected
                    .get(name)
                    .withObject("/metadata/annotations")
                    .put("kustomize.toolkit.fluxcd.io/force", "enabled")
                    .put("argocd.argoproj.io/sync-options", kept + "Force=true,Replace=true"));
    expected
        .get("Job/hook")
        .withObject("/metadata/annotations")
        .put("kustomize.toolkit.fluxcd.io/force", "enabled");
    assertBuildsAsExpected();
  }

  @Test
  void aStepThatStopsInheritingKeepsItsCallersSelectorAndTheDefaultAffinity() {
    String terms =
        "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
            + " [{matchExpressions: [%s]}]}}}";
    String zone = "{key: zone, operator: Exists}";
    String disk = "{key: disk, operator: Exists}";
    project.base(
        "demo",
        """
        apiVersion: argoproj.io/v1alpha1
        kind: Workflow
        metadata: {name: flow}
        spec:
          templateDefaults: {affinity: %s}
          templates:
            - {name: step, affinity: {podAffinity: {}}}
            - {name: main, nodeSelector: {by: main}, dag: {tasks: [{name: a, template: step}]}}
        """
            .formatted(terms.formatted(zone)));

    compile(
        Route.APP
            + "rules: [{name: r, match: {names: [flow/step]}, nodeSelector: {a: b}, "
            + terms.formatted(disk).substring(1)
            + "]");

    expected
        .get("Workflow/flow")
        .withObject("/spec/templates/0")
        .set("nodeSelector", Yaml.parse("{by: main, a: b}"));
    expected
        .get("Workflow/flow")
        .withObject("/spec/templates/0/affinity")
        .set("nodeAffinity", Yaml.parse(terms.formatted(zone + ", " + disk)).get("nodeAffinity"));
    assertBuildsAsExpected();
  }
}
