package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.PodCase;
import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.JsonApi;
import berth.testbed.Pod;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real control plane bears out each of berth's findings, and runs each cure. */
class PodCasesIT {
  private static final String ROLLED = "rolled";
  private static final Set<String> WITHOUT_NAMESPACE =
      Set.of("Namespace", "RuntimeClass", "PersistentVolume", "StorageClass");

  @AutoClose private static final ControlPlane CLUSTER = ControlPlane.startWithAllAdmission();
  private static final Map<String, String> REFUSALS = new HashMap<>();

  static List<PodCase> cases() throws IOException {
    return PodCase.all().stream().filter(one -> one.fields().has("cluster")).toList();
  }

  /** All at once: each case has a namespace, and nodes that its pods alone select. */
  @BeforeAll
  static void deploy() throws IOException {
    List<PodCase> all = cases().stream().flatMap(one -> Stream.of(one, one.cured())).toList();
    for (PodCase one : all) {
      one.get("pools").forEachEntry((name, pool) -> addNodes(one.namespace(), name, pool));
      one.manifests().stream()
          .filter(object -> !isWorkload(object))
          .forEach(object -> create(one, object).json());
    }
    CLUSTER.awaitNodes();
    for (PodCase one : all) {
      CLUSTER.awaitNamespace(one.namespace());
      for (ObjectNode object : one.manifests()) {
        if (isWorkload(object)) {
          object
              .withObject(
                  object.has("spec") && object.get("spec").has("template")
                      ? "/spec/template/spec/nodeSelector"
                      : "/spec/nodeSelector")
              .put("case", one.namespace());
          JsonApi.Reply reply = create(one, object);
          REFUSALS.merge(one.namespace(), reply.ok() ? "" : reply.text(), String::concat);
        }
      }
    }
  }

  private static boolean isWorkload(JsonNode object) {
    return !object.findPath("containers").isMissingNode();
  }

  /** As many nodes as the pool can have, or one. They take a mixed label's values in turn. */
  private static void addNodes(String namespace, String name, JsonNode pool) {
    int count =
        pool.path("maxNodes")
            .asInt(
                Math.max(
                    1, pool.path("labels").valueStream().mapToInt(JsonNode::size).max().orElse(1)));
    for (int i = 0; i < count; i++) {
      Map<String, String> labels = new HashMap<>(Map.of("case", namespace));
      for (Map.Entry<String, JsonNode> label : pool.path("labels").properties()) {
        JsonNode value = label.getValue();
        labels.put(
            label.getKey(), (value.isArray() ? value.get(i % value.size()) : value).asText());
      }
      CLUSTER.addNode(
          labels.getOrDefault("kubernetes.io/hostname", namespace + "-" + name + i),
          labels,
          pool.path("taints").valueStream().toList());
    }
  }

  private static JsonApi.Reply create(PodCase one, JsonNode object) {
    return CLUSTER.api().send("POST", collection(one, object) + "?fieldValidation=Strict", object);
  }

  private static String collection(PodCase one, JsonNode object) {
    String version = object.get("apiVersion").asText();
    String kind = object.get("kind").asText();
    return (version.equals("v1") ? "/api/" : "/apis/")
        + version
        + (WITHOUT_NAMESPACE.contains(kind) ? "" : "/namespaces/" + one.namespace())
        + "/"
        + kind.toLowerCase(Locale.ROOT)
        + (kind.endsWith("s") ? "es" : "s");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theClusterShowsTheFaultAndRunsTheCure(PodCase faulty) {
    PodCase cured = faulty.cured();
    awaitAllBound(cured, false);
    if (faulty.get("rollout").asBoolean()) {
      awaitAllBound(faulty, false);
      roll(faulty);
      roll(cured);
      awaitAllBound(cured, true);
    } else {
      assertThat(said(cured)).doesNotContain(cured.get("cluster").asText());
    }
    Await.until(
        faulty.get("cluster").asText(),
        () -> said(faulty),
        text -> text.contains(faulty.get("cluster").asText()));
    if (faulty.fields().has("bound")) {
      Await.until(
          "the pods that berth allows for",
          () -> CLUSTER.pods(faulty.namespace()).stream().filter(Pod::isBound).count(),
          count -> count == faulty.get("bound").asInt());
    }
  }

  /**
   * The API server's refusals, the scheduler's, where pods are bound, and the controllers' events.
   */
  private static String said(PodCase one) {
    return REFUSALS.get(one.namespace())
        + CLUSTER.pods(one.namespace())
        + CLUSTER
            .api()
            .get("/api/v1/namespaces/" + one.namespace() + "/events")
            .get("items")
            .valueStream()
            .filter(event -> !event.path("reason").asText().equals("FailedScheduling"))
            .map(event -> event.path("message").asText())
            .toList();
  }

  private static void roll(PodCase one) {
    JsonNode patch =
        Yaml.parse("spec: {template: {metadata: {labels: {%s: 'yes'}}}}".formatted(ROLLED));
    for (JsonNode object : one.manifests()) {
      if (isWorkload(object)) {
        CLUSTER
            .api()
            .send("PATCH", collection(one, object) + "/" + Manifests.name(object), patch)
            .json();
      }
    }
  }

  private static void awaitAllBound(PodCase one, boolean rolled) {
    assertThat(REFUSALS.get(one.namespace())).isEmpty();
    Await.until(
        "the pods of " + one,
        () -> {
          List<Pod> pods = CLUSTER.pods(one.namespace());
          pods.stream().filter(Pod::isBound).forEach(pod -> markReady(one, pod));
          return pods;
        },
        pods ->
            !pods.isEmpty()
                && pods.size() == wanted(one)
                && pods.stream()
                    .allMatch(pod -> pod.isBound() && pod.labels().containsKey(ROLLED) == rolled));
  }

  private static int wanted(PodCase one) {
    int wanted = 0;
    for (JsonNode object : one.manifests()) {
      if (object.get("kind").asText().equals("DaemonSet")) {
        wanted +=
            CLUSTER
                .api()
                .get(collection(one, object) + "/" + Manifests.name(object))
                .at("/status/desiredNumberScheduled")
                .asInt();
      } else if (isWorkload(object)) {
        wanted += object.at("/spec/replicas").asInt(1);
      }
    }
    return wanted;
  }

  /** As a kubelet would. A rollout may have deleted the pod since. */
  private static void markReady(PodCase one, Pod pod) {
    CLUSTER
        .api()
        .send(
            "PATCH",
            "/api/v1/namespaces/" + one.namespace() + "/pods/" + pod.name() + "/status",
            Yaml.parse("status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}"));
  }
}
