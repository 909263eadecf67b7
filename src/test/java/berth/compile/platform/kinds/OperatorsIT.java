package berth.compile.platform.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.pipeline.ChartOptions;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.render.ProjectFiles;
import berth.testbed.TestCache;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Operators that add to a pod's fields, or take them from elsewhere. Kustomize builds each. */
class OperatorsIT {
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";
  private static final String POOLS = "pools: {core: {labels: {pool: core}}}\n";
  private static final String SSD =
      "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
          + " [{matchExpressions: [{key: ssd, operator: Exists}]}]}}";
  private static final String SPARK = "sparkoperator.k8s.io/v1/SparkApplication";
  private static final String SERVICE = "serving.kserve.io/v1/InferenceService";
  private static final String RUNTIME = "serving.kserve.io/v1/ClusterServingRuntime";
  private static final String PROXY = "gateway.envoyproxy.io/v1/EnvoyProxy";
  private static final String GATEWAY =
      object("gateway.networking.k8s.io/v1/Gateway", "\n  gatewayClassName: x");
  private static final String ENVOY =
      "controllerName: gateway.envoyproxy.io/gatewayclass-controller";

  private final Workspace project;

  OperatorsIT(@TempDir Path root) {
    project = new Workspace(root);
  }

  private static String object(String type, String spec) {
    int slash = type.lastIndexOf('/');
    return "apiVersion: %s\nkind: %s\nmetadata: {name: x}\nspec: %s\n"
        .formatted(type.substring(0, slash), type.substring(slash + 1), spec);
  }

  private static String gatewayClass(String spec) {
    return object("gateway.networking.k8s.io/v1/GatewayClass", "{" + spec + "}");
  }

  private Run compile(String region, String... objects) {
    return project.base("demo", objects).region("eu", Route.APP + region).compile();
  }

  /** With one more object, in an app of its own. */
  private Run compileBeside(String neighbour, String region, String object) {
    String apps = "apps: {demo: {base: bases/demo}, other: {base: bases/other}}\n";
    return project
        .base("demo", object)
        .base("other", neighbour)
        .region("eu", apps + region)
        .compile();
  }

  private JsonNode built(String kind) {
    return Kustomize.build(Route.overlay(project)).get(kind + "/x").get("spec");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sparkoperator.k8s.io/v1/SparkApplication | {driver: {}} | /driver /executor
          sparkoperator.k8s.io/v1/ScheduledSparkApplication | {template: {}} | /template/driver /template/executor
          sparkoperator.k8s.io/v1/SparkConnect | {} | /server/template/spec /executor/template/spec
          serving.kserve.io/v1/InferenceService | {predictor: {containers: []}, explainer: {}} | /predictor /explainer
          serving.kserve.io/v1/InferenceGraph | {a: {}} | /
          gateway.envoyproxy.io/v1/EnvoyProxy | {} | /provider/kubernetes/envoyDeployment/pod
          gateway.envoyproxy.io/v1/EnvoyProxy | {provider: {kubernetes: {envoyDaemonSet: {}}}} | /provider/kubernetes/envoyDaemonSet/pod
          argoproj.io/v1/EventBus | {nats: {native: {}}} | /nats/native
          argoproj.io/v1/EventBus | {jetstream: {}} | /jetstream
          argoproj.io/v1/Sensor | {} | /template
          elasticsearch.k8s.elastic.co/v1/Elasticsearch | {nodeSets: [{name: a}]} | /nodeSets/0/podTemplate/spec
          kibana.k8s.elastic.co/v1/Kibana | {} | /podTemplate/spec
          agent.k8s.elastic.co/v1/Agent | {daemonSet: {}} | /daemonSet/podTemplate/spec
          cert-manager.io/v1/Issuer | {acme: {solvers: [{dns01: {}}, {http01: {ingress: {}}}]}} | /acme/solvers/1/http01/ingress/podTemplate/spec
          """)
  void placesEachPodWhereItsOperatorLooks(String type, String spec, String places) {
    assertThat(compile(SPOT + POOLS, object(type, spec)).succeeds().codes()).isEmpty();

    JsonNode built = built(type.substring(type.lastIndexOf('/') + 1));
    List<String> paths = List.of(places.split(" ", -1));
    assertThat(built.findValues("tolerations")).hasSameSizeAs(paths);
    for (String path : paths) {
      assertThat(Where.ofPod(path.equals("/") ? built : built.at(path)).tolerated())
          .containsExactly("spot");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kafka.strimzi.io/v1/Kafka | {kafka: {rack: {topologyKey: rack}}}
          kafka.strimzi.io/v1/KafkaConnect | {rack: {topologyKey: rack}}
          elasticsearch.k8s.elastic.co/v1/Elasticsearch | {nodeSets: [{zoneAwareness: {topologyKey: rack}}]}
          sparkoperator.k8s.io/v1/SparkApplication | {nodeSelector: {rack: a}}
          sparkoperator.k8s.io/v1/SparkApplication | {sparkConf: {spark.kubernetes.executor.node.selector.rack: a}}
          sparkoperator.k8s.io/v1/SparkApplication | {driver: {template: {spec: {nodeSelector: {rack: a}}}}}
          """)
  void needsTheLabelsThatItsOperatorAdds(String type, String spec) {
    compile(POOLS, object(type, spec)).isRefused("no-pool").says("rack");
    compile(POOLS.replace("pool: core", "rack: a"), object(type, spec)).succeeds();
  }

  @Test
  void onlyBrokersNeedTheRack() {
    String kafka = object("kafka.strimzi.io/v1/Kafka", "{kafka: {rack: {topologyKey: rack}}}");
    String pool =
        object("kafka.strimzi.io/v1/KafkaNodePool", "{roles: [%s], template: {pod: {}}}")
            .replace("name: x", "name: x, labels: {strimzi.io/cluster: x}");

    compile("", kafka, pool.formatted("broker"));
    assertThat(Where.planned(project).get("KafkaNodePool/x").required()).hasSize(1);
    compile("", kafka, pool.formatted("controller"));
    assertThat(Where.planned(project).get("KafkaNodePool/x").required()).isEmpty();
  }

  @Test
  void sparkNeverGetsASelectorAtBothLevels() {
    String spark = object(SPARK, "{nodeSelector: {a: b}}");

    compile("nodeSelector: {c: d}", spark).succeeds();

    assertThat(built("SparkApplication").findValues("nodeSelector")).hasSize(1);
    assertThat(Where.ofPod(built("SparkApplication").get("driver")).required()).hasSize(1);
    compile("rules: [{name: r, override: true, nodeSelector: {a: z}}]", spark)
        .isRefused("cannot-place");
  }

  @Test
  void sparkKeepsItsTemplatesAffinity() {
    compile(SSD, object(SPARK, "{driver: {template: {spec: {affinity: {podAffinity: {}}}}}}"))
        .succeeds();

    assertThat(built("SparkApplication").get("driver").has("affinity")).isFalse();
    assertThat(
            Where.ofObject(Yaml.tree(Map.of("spec", built("SparkApplication").get("driver"))))
                .required())
        .hasSize(1);
  }

  @Test
  void sparkIgnoresTolerationsOfTheWholeApplication() {
    assertThat(compile("", object(SPARK, "{" + SPOT.strip() + "}")).codes())
        .containsExactly("ignored-placement");
  }

  @Test
  void elasticsearchKeepsItsNodesApart() {
    compile(SSD, object("elasticsearch.k8s.elastic.co/v1/Elasticsearch", "{nodeSets: [{name: a}]}"))
        .succeeds();

    JsonNode affinity = built("Elasticsearch").findValue("affinity");
    assertThat(affinity.has("nodeAffinity")).isTrue();
    assertThat(affinity.findValue("matchLabels"))
        .isEqualTo(Yaml.parse("elasticsearch.k8s.elastic.co/cluster-name: x"));
  }

  @Test
  void aPredictorKeepsWhatItsRuntimeGivesIt() {
    String runtime =
        object(
            RUNTIME,
            "{supportedModelFormats: [{name: onnx}], nodeSelector: {gpu: a}, tolerations: [{key:"
                + " gpu}]}");
    String service = object(SERVICE, "{predictor: {model: {modelFormat: {name: onnx}}}}");

    compileBeside(runtime, SPOT, service).succeeds();

    assertThat(Where.ofPod(built("InferenceService").get("predictor")).tolerated())
        .containsExactlyInAnyOrder("gpu", "spot");
    compileBeside(runtime, POOLS, service).isRefused("no-pool").says("gpu=a");
    String another =
        object(RUNTIME, "{supportedModelFormats: [{name: onnx}]}").replace(": x}", ": z}");
    compile(SPOT, runtime, another, service).isRefused("hidden-values");
    compile(SPOT, service).isRefused("hidden-values");
    assertThat(compile(POOLS, service).succeeds().says("none of the region's apps").out())
        .doesNotContain("Every workload");
  }

  @Test
  void aSensorIsUnprovedIfItsTriggerStartsUnseenPods() {
    String sensor =
        object(
            "argoproj.io/v1/Sensor",
            "{triggers: [{template: {argoWorkflow: {source: {resource:"
                + " {apiVersion: argoproj.io/v1, kind: Workflow, spec: %s}}}}}]}");
    String template = object("argoproj.io/v1/WorkflowTemplate", "{}");

    assertThat(compile(POOLS, sensor.formatted("{templates: []}")).codes())
        .containsExactly("unseen-placement");
    assertThat(
            compile(POOLS, template, sensor.formatted("{workflowTemplateRef: {name: x}}")).codes())
        .isEmpty();
  }

  @Test
  void aGatewaysProxyIsPlacedByWhatItsWarningPrints() {
    Run run = compileBeside(gatewayClass(ENVOY), SPOT + POOLS, GATEWAY).succeeds();
    assertThat(run.out()).doesNotContain("Every workload");
    List<String> fix =
        run.err().lines().map(String::strip).dropWhile(line -> !line.startsWith("fix:")).toList();

    String cured = GATEWAY + "  " + fix.get(1) + "\n---\n" + String.join("\n", fix.subList(3, 7));

    assertThat(compileBeside(gatewayClass(ENVOY), SPOT + POOLS, cured).succeeds().out())
        .contains("Every workload has a pool.");
    assertThat(built("EnvoyProxy").get("provider"))
        .isEqualTo(
            Yaml.parse("{type: Kubernetes, kubernetes: {envoyDeployment: {pod: {" + SPOT + "}}}}"));
  }

  @Test
  void aGatewayIsJudgedByItsClass() {
    String withProxy =
        gatewayClass(
            ENVOY
                + ", parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, name: x,"
                + " namespace: demo}");

    assertThat(compile(POOLS, GATEWAY, withProxy, object(PROXY, "{}")).codes()).isEmpty();
    compile(POOLS, GATEWAY, withProxy).says("EnvoyProxy that places its proxy");
    assertThat(
            compile(POOLS, GATEWAY, gatewayClass("controllerName: traefik.io/gateway-controller"))
                .codes())
        .isEmpty();
    assertThat(compile("", GATEWAY).codes()).isEmpty();
    List<String> lines =
        compile(POOLS, GATEWAY)
            .says("its class is in none")
            .err()
            .lines()
            .map(String::strip)
            .dropWhile(line -> !line.startsWith("apiVersion"))
            .toList();
    project.write("policies/kind.yaml", String.join("\n", lines.subList(0, 4)));
    assertThat(compile(POOLS, GATEWAY).succeeds().codes()).isEmpty();
  }

  @Test
  void aProxysPatchCouldUndoThePolicy() {
    String patch = "{patch: {value: {spec: {template: {spec: {tolerations: []}}}}}}";

    compile(SPOT, object(PROXY, "{provider: {kubernetes: {envoyDeployment: " + patch + "}}}"))
        .isRefused("hidden-values");
  }

  private static String definition(String properties) {
    return object(
        "apiextensions.k8s.io/v1/CustomResourceDefinition",
        "{group: example.org, names: {kind: Cache}, versions: [{name: v1, schema: {openAPIV3Schema:"
            + " {properties: {spec: {properties: "
            + properties
            + "}}}}}]}");
  }

  private List<String> unknownKinds() {
    ProjectFiles files = new ProjectFiles(project.root(), path -> {});
    Path root = files.root();
    Project whole =
        new Project(
            files,
            root.resolve("policies"),
            root.resolve("overlays"),
            Set.of(),
            TestCache.environment(),
            step -> {},
            new ChartOptions(root, false, Map.of()));
    return Pipeline.despiteErrors(whole).plan().regions().get(0).unjudged().values().stream()
        .flatMap(Set::stream)
        .filter(name -> name.contains("example.org"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"base", "crds", "templates"})
  void aSchemaShowsThatAKindRunsPods(String home) {
    String definition = definition("{server: {properties: {tolerations: {type: array}}}}");
    String operator = home.equals("base") ? "{base: bases/operator}" : "{chart: operator}";
    project
        .base("operator", definition)
        .write("operator/Chart.yaml", "{apiVersion: v2, name: operator, version: 1.0.0}")
        .write("operator/" + home + "/cache.yaml", definition)
        .base("demo", object("example.org/v1/Cache", "{size: 1}"))
        .region("eu", "apps: {demo: {base: bases/demo}, operator: " + operator + "}\n" + POOLS);

    assertThat(project.compile().succeeds().says("Cache/x", "`spec.server`").out())
        .doesNotContain("Every workload");
  }

  @Test
  void aKindWithoutASchemaOrASignIsCounted() {
    String cache = object("example.org/v1/Cache", "{size: 1}");
    String optional = definition("{jobs: {items: {properties: {tolerations: {type: array}}}}}");

    assertThat(compile(POOLS, cache).succeeds().codes()).isEmpty();
    assertThat(unknownKinds()).containsExactly("Cache.example.org");
    assertThat(compileBeside(optional, POOLS, cache).succeeds().codes()).isEmpty();
    assertThat(unknownKinds()).isEmpty();
    project.document("WorkloadKind", "own", "{group: example.org, kinds: [Cache], pods: []}");
    compile(POOLS, cache);
    assertThat(unknownKinds()).isEmpty();
  }
}
