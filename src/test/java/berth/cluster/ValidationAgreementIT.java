package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.JsonApi.Reply;
import berth.testbed.Pod;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** berth refuses the policy values that the API server refuses, and takes the others. */
class ValidationAgreementIT {
  private static final String PODS = "/api/v1/namespaces/default/pods";
  private static final String TRIAL = "?dryRun=All&fieldValidation=Strict";

  @AutoClose private static final ControlPlane cluster = ControlPlane.start();
  private final RandomValues values = new RandomValues();
  @TempDir Path root;
  private Workspace project;

  @BeforeEach
  void writeBase() {
    project = new Workspace(root);
    writeWorkloads(List.of("web"));
  }

  @Test
  void onTolerationsSelectorsAndAffinity() {
    List<ObjectNode> accepted =
        compare(
            Stream.generate(values::placement).limit(1000),
            this::takesRule,
            rule -> cluster.api().send("POST", PODS + TRIAL, pod(rule)));

    // The values must also come through the overlay as they were written.
    List<String> names = new ArrayList<>();
    List<ObjectNode> rules = new ArrayList<>();
    for (ObjectNode placement : accepted) {
      String name = "w" + names.size();
      names.add(name);
      rules.add(rule(name, placement));
    }
    writeWorkloads(names);
    List<JsonNode> built = Manifests.compile(Manifests.region(project, Map.of("rules", rules)));
    assertThat(built).hasSameSizeAs(accepted);
    for (JsonNode workload : built) {
      ObjectNode written = accepted.get(names.indexOf(Manifests.name(workload)));
      assertThat(stored(podOf(workload))).isEqualTo(stored(pod(written)));
    }
  }

  @Test
  void onPools() {
    compare(
        Stream.generate(values::pool).limit(300),
        pool -> takes(Map.of("pools", Map.of("open", Map.of(), "tried", pool))),
        pool -> {
          ObjectNode node = Manifests.tree(Map.of("metadata", Map.of("name", "tried")));
          node.withObject("/metadata").set("labels", pool.get("labels"));
          node.withObject("/spec").set("taints", pool.get("taints"));
          return cluster.api().send("POST", "/api/v1/nodes" + TRIAL, node);
        });
  }

  /** The API server would refuse the text, so it has to get the number. */
  @Test
  void aQuotedNumberArrivesAsTheNumber() {
    String yaml = "tolerations: [{key: a, effect: NoExecute, tolerationSeconds: %s}]";
    ObjectNode quoted = (ObjectNode) Yaml.parse(yaml.formatted("'300'"));
    JsonNode built =
        Manifests.compile(Manifests.region(project, Map.of("rules", List.of(rule("web", quoted)))))
            .get(0);

    assertThat(stored(podOf(built)))
        .isEqualTo(stored(pod((ObjectNode) Yaml.parse(yaml.formatted(300)))));
  }

  @Test
  void aNumberThatKustomizeWouldRoundIsRefused() {
    Object toleration =
        Map.of("key", "a", "effect", "NoExecute", "tolerationSeconds", (1L << 53) + 1);
    assertThat(takesRule(Manifests.tree(Map.of("tolerations", List.of(toleration))))).isFalse();
  }

  /** Here berth is the stricter one, on purpose. */
  @ParameterizedTest
  @ValueSource(strings = {"{}", "{matchExpressions: [{key: size, operator: Gt, values: [big]}]}"})
  void termsThatTheApiServerTakesButNoNodeCanMeet(String term) {
    String yaml =
        "nodeAffinity: {%s: {nodeSelectorTerms: [%s]}}".formatted(RandomFleet.REQUIRED, term);
    ObjectNode placement = (ObjectNode) Yaml.parse(yaml);
    String name = "n" + term.length();
    cluster.addNode(name, Map.of("size", "8"), List.of());
    ObjectNode pod = pod(placement);
    pod.withObject("/metadata").put("name", name);
    cluster.api().post(PODS, pod);

    assertThat(takesRule(placement)).isFalse();
    assertThat(
            Await.until(
                "a decision",
                () -> cluster.pods("default"),
                pods -> pods.stream().allMatch(Pod::isDecided)))
        .isNotEmpty()
        .noneMatch(Pod::isBound);
  }

  /** Returns the values that both accept. */
  private static List<ObjectNode> compare(
      Stream<ObjectNode> generated,
      Predicate<ObjectNode> berth,
      Function<ObjectNode, Reply> server) {
    List<ObjectNode> all = generated.toList();
    List<ObjectNode> accepted = new ArrayList<>();
    List<String> disagreements = new ArrayList<>();
    for (ObjectNode value : all) {
      Reply reply = server.apply(value);
      assertThat(reply.status()).as(reply.text()).isIn(201, 400, 422);
      if (berth.test(value) != reply.ok()) {
        disagreements.add(
            value + (reply.ok() ? " is valid" : " is invalid: " + reply.text()) + "\n");
      } else if (reply.ok()) {
        accepted.add(value);
      }
    }
    System.out.println("Valid for the real API server: " + accepted.size() + " of " + all.size());
    assertThat(disagreements).isEmpty();
    assertThat(accepted).hasSizeBetween(all.size() / 4, all.size() * 3 / 4);
    return accepted;
  }

  private boolean takesRule(ObjectNode placement) {
    return takes(Map.of("rules", List.of(rule("web", placement))));
  }

  private boolean takes(Map<String, ?> spec) {
    int status = Manifests.region(project, spec).run("check", "--ignore-stale").status();
    assertThat(status).as("the status for %s", spec).isIn(0, 1);
    return status == 0;
  }

  private void writeWorkloads(List<String> names) {
    ObjectNode none = Manifests.tree(Map.of());
    project.base(
        "app",
        Manifests.stream(
            names.stream().map(name -> Manifests.workload("Deployment", name, none)).toList()));
  }

  private static ObjectNode rule(String name, ObjectNode placement) {
    return Manifests.tree(Map.of("name", name, "match", Map.of("names", List.of(name))))
        .setAll(placement);
  }

  private static ObjectNode pod(ObjectNode placement) {
    return podOf(Manifests.workload("Deployment", "web", placement));
  }

  private static ObjectNode podOf(JsonNode workload) {
    return Manifests.tree(
        Map.of("metadata", Map.of("name", "tried"), "spec", workload.at("/spec/template/spec")));
  }

  /** The placement as the API server would keep it. */
  private static JsonNode stored(ObjectNode pod) {
    return cluster
        .api()
        .post(PODS + TRIAL, pod)
        .withObject("/spec")
        .retain("tolerations", "nodeSelector", "affinity");
  }
}
