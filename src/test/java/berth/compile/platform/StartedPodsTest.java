package berth.compile.platform;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.binder.BinderHub;
import berth.compile.platform.dask.DaskGateway;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Source;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.testing.Yaml;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests of Dask's pods and of builds, as those programs work them out. */
class StartedPodsTest {

  private static Optional<Node> spec(Platform platform, String kind, String... documents) {
    Manifests objects =
        new Manifests(
            Stream.of(documents)
                .map(
                    text ->
                        Manifest.unmoved(YamlReader.document(Source.file("x", text)), List.of()))
                .toList());
    Survey survey =
        new Survey(
            objects,
            "",
            List.of(),
            Set.of(),
            new Surroundings(List.of(), Map.of()),
            new Diagnostics());
    return platform.runtimePods(survey).stream()
        .flatMap(carrier -> carrier.workloads().stream())
        .filter(workload -> workload.id().kind().equals(kind))
        .findFirst()
        .flatMap(Workload::pod)
        .orElseThrow()
        .spec();
  }

  private static String deployment(String volume, String folder, String args) {
    return ("{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {template: {spec:"
            + " {volumes: [{name: v, %s}], containers: [{volumeMounts: [{name: v, mountPath: %s}],"
            + " args: [%s]}]}}}}")
        .formatted(volume, folder, args);
  }

  private static Optional<Node> dask(String kind, String backend, String code) {
    String values = Yaml.parse("gateway: {backend: " + backend + "}").toString();
    String config =
        "_PROPERTIES = json.loads(" + Yaml.tree(values) + ")\nUnknown authenticator type\n" + code;
    return spec(
        new DaskGateway(),
        kind,
        "{kind: ConfigMap, metadata: {name: c}, data: {dask_gateway_config.py: "
            + Yaml.tree(config)
            + "}}",
        deployment(
            "configMap: {name: c}",
            "/etc/dask-gateway",
            "dask-gateway-server, --config, /etc/dask-gateway/dask_gateway_config.py"));
  }

  private static String resources(Optional<Node> spec) {
    Node resources = spec.orElseThrow().get("containers", "0", "resources");
    return resources.get("requests").textsByKey() + " " + resources.get("limits").textsByKey();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | {cpu=1, memory=2147483648} {cpu=1, memory=2147483648}
          {cores: {request: 0.01, limit: 1}, memory: {request: 128M, limit: 1.5 G}} | {cpu=0.010, memory=134217728} {cpu=1.000, memory=1610612736}
          {memory: {request: 1000}, extraContainerConfig: {resources: {limits: {a.b/gpu: 1}}}} | {cpu=1, memory=1000} {a.b/gpu=1, cpu=1, memory=1000}
          """)
  void aWorkerAsksForWhatItsValuesSay(String worker, String expected) {
    assertThat(resources(dask("DaskWorker", "{worker: " + worker + "}", ""))).isEqualTo(expected);
  }

  @Test
  void furtherContainersComeAfterTheWorkers() {
    Node spec =
        dask("DaskWorker", "{worker: {extraPodConfig: {containers: [{name: side}]}}}", "")
            .orElseThrow();

    assertThat(spec.get("containers").items())
        .map(container -> container.get("name").text())
        .containsExactly("dask-worker", "side");
  }

  @Test
  void aSizeThatUsersChooseIsUnknown() {
    String handler = "return {'worker_memory': options.memory}";

    assertThat(dask("DaskWorker", "{}", handler)).isEmpty();
    assertThat(dask("DaskScheduler", "{}", handler)).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | {} {}
          {BinderHub: {build_memory_limit: 2G}} | {memory=0} {memory=2147483648}
          {BinderHub: {build_memory_request: 2G}, KubernetesBuildExecutor: {memory_request: 1K}} | {memory=1024} {}
          {KubernetesBuildExecutor: {memory_request: 1K, resources: {requests: {cpu: 2}}}} | {cpu=2} {}
          """)
  void aBuildAsksForWhatItsValuesSay(String config, String expected) {
    Optional<Node> spec =
        spec(
            new BinderHub(),
            "BinderBuild",
            "{kind: Secret, metadata: {name: s}, stringData: {values.yaml: 'config: "
                + config
                + "'}}",
            deployment("secret: {secretName: s}", "/etc/binderhub/config", ""));

    assertThat(resources(spec)).isEqualTo(expected);
  }
}
