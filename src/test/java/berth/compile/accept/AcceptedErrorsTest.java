package berth.compile.accept;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.StoredConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The overlays under an accepted error are those that excluding its workloads would give. */
class AcceptedErrorsTest {
  private static final String APP = "apps: {demo: {base: bases/demo}}\n";
  private static final String POOL = "pools: {all: {labels: {pool: all}}}\n";
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";
  private static final String GATE =
      "prePuller: {extraTolerations: [{key: gate, operator: Exists}]}\n";
  private static final String WEB = deployment("web", "");
  private static final String UNKNOWN = Samples.workload("example.org/v1", "Widget", "odd", "");
  private static final String HIDDEN =
      Route.helmRelease("jupyterhub", "valuesFrom: [{kind: Secret, name: more}]");

  private final Workspace project;

  AcceptedErrorsTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private static String accept(String code) {
    return "accept: [{code: " + code + ", match: {apps: [demo]}, reason: Not ours}]\n";
  }

  static Stream<Arguments> errors() {
    String affinity =
        "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
            + " [{matchExpressions: [{key: pool, operator: Exists}]}]}}\n";
    String hub = Route.helmRelease("jupyterhub", "interval: 1h");
    return Stream.of(
        Arguments.of("unknown-kind", UNKNOWN, SPOT, "kinds: [Widget]"),
        Arguments.of(
            "cannot-place",
            Route.helmRelease("other", "interval: 1h"),
            SPOT,
            "kinds: [HelmRelease]"),
        Arguments.of(
            "hidden-values", HIDDEN, SPOT, "labelSelector: {matchLabels: {app: jupyterhub}}"),
        // The chart could take the core pods' toleration, but not their affinity.
        Arguments.of("cannot-place", hub, SPOT + affinity, "roles: [core]"),
        Arguments.of(
            "cannot-place",
            Route.helmRelease("jupyterhub", "values: {hub: {args: [other]}}"),
            SPOT,
            "roles: [user]"),
        Arguments.of(
            "unsupported-version",
            hub.replace("chart: jupyterhub", "chart: jupyterhub, version: 1.2.0"),
            SPOT,
            "roles: [user]"));
  }

  @ParameterizedTest
  @MethodSource("errors")
  void leavesItsWorkloadsAloneAndPlacesTheOthers(
      String code, String object, String policy, String refused) {
    String region = APP + POOL + policy;
    project.base("demo", WEB, object);
    assertThat(project.region("eu", region).compile().codes()).containsOnly(code);
    project.region("eu", region + "exclude: {" + refused + "}").compile().succeeds();
    Map<String, String> excluded = project.files("overlays");

    Run run = project.region("eu", region + accept(code)).run("check", "--strict").succeeds();

    assertThat(excluded).containsKey("eu/demo/deployment-web.yaml");
    assertThat(run.out()).contains("Unproved: ", "Accepted: ", " unplaced.", "up to date");
  }

  @Test
  void aRuleThatReachesOnlyAnAcceptedWorkloadStillMatches() {
    String rule = "rules: [{name: odd, match: {kinds: [Widget]}, nodeSelector: {pool: all}}]\n";
    project.base("demo", WEB, UNKNOWN).region("eu", APP + POOL + rule + accept("unknown-kind"));

    JsonNode json = project.run("compile", "--format", "json").succeeds().json();

    assertThat(json.get("diagnostics")).isEmpty();
    assertThat(json.get("placedWorkloads").asInt()).isZero();
    assertThat(json.get("provedWorkloads").asInt()).isEqualTo(1);
    assertThat(json.get("unprovedWorkloads").asInt()).isEqualTo(1);
    assertThat(project.run("explain", "eu", "demo", "odd").succeeds().out())
        .contains("not pool=all", "`accept` leaves the workload as it is");
  }

  @Test
  void anErrorAboutAnotherWorkloadStands() {
    String entry = "accept: [{code: unknown-kind, match: {names: [odd]}, reason: Not ours}]";
    project.base("demo", UNKNOWN, UNKNOWN.replace("odd", "even")).region("eu", APP + SPOT + entry);

    assertThat(project.compile().isRefused("unknown-kind").err())
        .contains("Widget/even")
        .doesNotContain("Widget/odd");
    assertThat(project.files("overlays")).isEmpty();
  }

  @Test
  void warnsWhenWhatIsLeftAloneHasNoPool() {
    String tainted =
        "pools: {all: {labels: {pool: all}, taints: [{key: spot, effect: NoSchedule}]}}\n";
    project.base("demo", WEB, UNKNOWN).region("eu", APP + tainted + SPOT + accept("unknown-kind"));

    assertThat(project.compile().succeeds().says("Widget/odd", "taint spot").codes())
        .containsExactly("unreachable-pool");

    project.edit(
        "policies/eu.yaml",
        "accept: [",
        "accept: [{code: unreachable-pool, reason: A webhook does}, ");
    project.run("check", "--strict").succeeds();
  }

  @Test
  void valuesThatCouldPassTheGateStayAnError() {
    project.base("demo", HIDDEN).region("eu", APP + SPOT + GATE + accept("hidden-values"));

    assertThat(project.compile().says("the gate or another workload").codes())
        .containsOnly("hidden-values");
    assertThat(project.files("overlays")).isEmpty();
  }

  @Test
  void whatIsLeftAloneMustStillKeepOutOfTheGate() {
    String everything =
        Samples.workload("example.org/v1", "Widget", "odd", "tolerations: [{operator: Exists}]");
    project.base("demo", Route.helmRelease("jupyterhub", "interval: 1h"), everything);

    project
        .region("eu", APP + SPOT + GATE + accept("unknown-kind"))
        .compile()
        .isRefused("not-exclusive");
  }

  @Test
  void diffAndPublishTakeWhatCompileTakes() throws GitAPIException, IOException {
    project.base("demo", WEB, UNKNOWN).region("eu", APP + accept("unknown-kind") + SPOT);
    try (Git git = Git.init().setDirectory(project.root().toFile()).call()) {
      StoredConfig config = git.getRepository().getConfig();
      config.setString("user", null, "name", "Tester");
      config.setString("user", null, "email", "tester@example.invalid");
      config.setBoolean("commit", null, "gpgsign", false);
      config.save();
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").call();
    }

    assertThat(project.run("publish").succeeds().err()).isEmpty();
    assertThat(project.files("overlays"))
        .containsOnlyKeys("eu/demo/kustomization.yaml", "eu/demo/deployment-web.yaml");

    Run diff = project.edit("policies/eu.yaml", "spot", "cheap").run("diff", "--from", "HEAD");
    assertThat(diff.succeeds().err()).isEmpty();
    assertThat(diff.out()).contains("Deployment/web", "spot", "cheap").doesNotContain("Widget");
  }
}
