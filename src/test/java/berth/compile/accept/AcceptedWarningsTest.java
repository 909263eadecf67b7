package berth.compile.accept;

import static berth.testing.Samples.daemonSet;
import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptedWarningsTest {
  private static final String POOL = "pools: {all: {labels: {pool: all}}}\n";
  private static final String APP = "apps: {a: {base: bases/a}}\n";
  private static final String UNSEEN = Route.helmRelease("elsewhere", "interval: 1h");

  private final Workspace project;

  AcceptedWarningsTest(@TempDir Path root) {
    project = new Workspace(root).base("a", UNSEEN, deployment("web", ""));
  }

  private static String accept(String code, String match) {
    return "accept: [{code: %s, %s reason: Not ours}]\n"
        .formatted(code, match.isEmpty() ? "" : "match: {" + match + "},");
  }

  @Test
  void strictFailsOnAWarningUntilItIsAccepted() {
    project.region("eu", APP + POOL).compile().succeeds();

    assertThat(project.run("check").succeeds().out()).contains("Unproved: 1;");
    project.run("check", "--strict").isRefused("unseen-placement").says("`--strict` fails");
    assertThat(project.run("check", "--strict", "--format", "json").json().get("ok").asBoolean())
        .isFalse();

    project.region("eu", APP + POOL + accept("unseen-placement", "apps: [a]"));
    Run run = project.run("check", "--strict").succeeds();

    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .contains("Unproved: 1;", "Accepted: 1 finding.\n")
        .doesNotContain("Every workload");
  }

  @Test
  void jsonAndSarifHaveTheFindingWithItsReason() {
    project.region("eu", APP + POOL + accept("unseen-placement", ""));

    JsonNode json = project.run("compile", "--format", "json").succeeds().json();
    assertThat(json.get("diagnostics")).isEmpty();
    assertThat(json.get("acceptedFindings").asInt()).isEqualTo(1);
    assertThat(json.at("/accepted/0/regions/0").asText()).isEqualTo("eu");
    assertThat(json.at("/accepted/0/acceptedBy/reason").asText()).isEqualTo("Not ours");

    JsonNode sarif = project.run("check", "--format", "sarif").succeeds().json().at("/runs/0");
    assertThat(sarif.at("/tool/driver/rules/0/id").asText()).isEqualTo("unseen-placement");
    assertThat(sarif.at("/results/0/suppressions/0/justification").asText()).isEqualTo("Not ours");
    assertThat(project.run("check", "--format", "github").out()).doesNotContain("::warning");
  }

  @Test
  void aMatchTakesOnlyItsWorkloadsOutOfASharedFinding() {
    project
        .base("a", daemonSet("logs", ""), daemonSet("metrics", ""))
        .region(
            "eu", APP + "nodeSelector: {pool: all}\n" + accept("narrowed-agent", "names: [logs]"));

    assertThat(project.compile().succeeds().err())
        .contains("DaemonSet/metrics")
        .doesNotContain("DaemonSet/logs");
  }

  @Test
  void tellsNamesakesApartByTheirNamespaces() {
    String logs = daemonSet("logs", "");
    project
        .base(
            "a",
            logs.replace("  name: logs", "  name: logs\n  namespace: one"),
            logs.replace("  name: logs", "  name: logs\n  namespace: two"))
        .region(
            "eu",
            APP + "nodeSelector: {pool: all}\n" + accept("narrowed-agent", "namespaces: [one]"));

    Run run = project.compile().succeeds();

    assertThat(run.codes()).containsExactly("narrowed-agent");
    assertThat(run.out()).contains("Accepted: 1 finding.");
  }

  @Test
  void aFindingThatNamesNoWorkloadBelongsToItsApp() {
    String profile = "{slug: big, kubespawner_override: {nodeSelector: {a: b}}}";
    String apps = "apps: {a: {base: bases/a, namespace: a}, b: {base: bases/b, namespace: b}}\n";
    String hub =
        Route.helmRelease("jupyterhub", "values: {singleuser: {profileList: [" + profile + "]}}");
    project.base("a", hub).base("b", hub.replace("name: demo", "name: other"));

    Run run = project.region("eu", apps + accept("ignored-override", "apps: [a]")).compile();

    assertThat(run.succeeds().err()).contains("bases/b/").doesNotContain("bases/a/");
    assertThat(run.codes()).containsExactly("ignored-override");
  }

  @Test
  void anEntryHoldsOnlyInItsRegions() {
    project.region("eu", APP + POOL + accept("unseen-placement", "")).region("us", APP + POOL);

    assertThat(project.compile().succeeds().says("in region us\n").codes())
        .containsExactly("unseen-placement");
  }

  @Test
  void anEntryThatCoversNothingIsAWarning() {
    project.region("eu", APP + POOL + accept("unseen-placement", "kinds: [HelmRelaese]"));

    assertThat(project.compile().succeeds().says("Write `HelmRelease` for `HelmRelaese`").codes())
        .containsExactly("unseen-placement", "unused-accept");
  }

  @Test
  void aSharedEntryNeedsAFindingInOneRegionOfThoseCompiled() {
    String seen = "apps: {b: {base: bases/b}}";
    project
        .base("b", deployment("web", ""))
        .policy("all", accept("unseen-placement", ""))
        .region("eu", APP)
        .region("us", seen);

    assertThat(project.compile().succeeds().codes()).isEmpty();
    assertThat(project.run("check", "--region", "us").succeeds().codes()).isEmpty();
    assertThat(project.region("eu", seen).run("check", "--ignore-stale").codes())
        .containsExactly("unused-accept");
  }

  @Test
  void aWarningAboutADocumentIsCoveredFromThere() {
    String rule = "rules: [{name: r, match: {names: [web, later]}, nodeSelector: {a: b}}]\n";
    project
        .base("a", deployment("web", ""))
        .policy("idle", "regionSelector: {matchLabels: {a: b}}\n" + accept("unused-policy", ""))
        .region("eu", APP + rule + accept("unmatched-name", ""))
        .region("us", APP + rule);

    Run run = project.compile().succeeds();

    assertThat(run.codes()).containsExactly("unmatched-name");
    assertThat(run.err()).contains("policies/us.yaml").doesNotContain("policies/eu.yaml");
  }

  @ParameterizedTest
  @CsvSource({
    "not-exclusive, exclusivity",
    "plaintext-secret, a leak",
    "private-file, a leak",
    "inexact-patch, an inexact patch",
    "no-pool, the only errors that can",
    "stale-overlay, the only errors that can",
    "overlay-removed, one run",
    "unused-accept, itself",
    "unseen-placment, Did you mean `unseen-placement`"
  })
  void refusesAnEntryForWhatMustBeHeard(String code, String why) {
    project.region("eu", APP + accept(code, "")).compile().isRefused("invalid-value").says(why);
  }

  @Test
  void refusesAnEntryWithoutAReasonOrWithAnEmptyMatch() {
    project
        .region("eu", APP + "accept: [{code: assumed-pool}]")
        .compile()
        .isRefused("missing-field");
    project
        .region("eu", APP + "accept: [{code: assumed-pool, match: {}, reason: r}]")
        .compile()
        .isRefused("invalid-value");
    project
        .region("eu", APP + accept("unmatched-name", "apps: [a]"))
        .compile()
        .isRefused("invalid-value");
  }
}
