package berth.view;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticDataTest {
  private static final String WEB = "apps: {web: {base: bases/web}}\n";
  private static final String HOSTILE = "\"5%\\n::stop-commands::x\\e[a](b){0}\": 1";

  @TempDir Path top;
  @TempDir Path elsewhere;
  private Workspace project;

  @BeforeEach
  void startInASubfolder() throws Exception {
    Files.createDirectory(top.resolve(".git"));
    project =
        new Workspace(top.resolve("a b,c%"))
            .base(
                "web",
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template:"
                    + " {spec: {}}}}");
  }

  @Test
  void anAnnotationIsOneEscapedLineAtThePolicy() {
    Workspace.Run run = project.region("eu", WEB + HOSTILE).run("check", "--format", "github");

    run.isRefused("unknown-field");
    assertThat(run.out().lines())
        .singleElement()
        .asString()
        .startsWith(
            "::error file=a b%2Cc%25/policies/eu.yaml,line=6,col=3,title=berth unknown-field::")
        .contains("5%25")
        .doesNotContain("\033");
    assertThat(run.err().lines()).noneMatch(line -> line.strip().startsWith("::"));
  }

  @Test
  void aStaleOverlayIsAnnotatedWhereItIsAskedFor() {
    Workspace.Run run = project.region("eu", WEB).run("check", "--format", "github");

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.out()).startsWith("::error file=a b%2Cc%25/policies/eu.yaml,line=5,");
  }

  @Test
  void pathsAreFromTheTopThroughALinkAndBesideTheRoot() throws Exception {
    new Workspace(top).region("eu", WEB + "typo: 1");
    Path link = Files.createSymbolicLink(elsewhere.resolve("link"), project.root());

    assertThat(
            project
                .run(
                    "-C",
                    link.toString(),
                    "check",
                    "--policies",
                    "../policies",
                    "--format",
                    "github")
                .out())
        .startsWith("::error file=policies/eu.yaml,line=6,");
  }

  @Test
  void sarifHasAUriAndAMessageWithoutMarkup() {
    JsonNode result =
        project
            .region("eu", WEB + HOSTILE)
            .run("check", "--format", "sarif")
            .json()
            .at("/runs/0/results/0");

    assertThat(result.get("ruleId").asText()).isEqualTo("unknown-field");
    assertThat(result.at("/locations/0/physicalLocation"))
        .isEqualTo(
            Yaml.parse(
                """
                artifactLocation: {uri: a%20b%2Cc%25/policies/eu.yaml}
                region: {startLine: 6, startColumn: 3, endLine: 6, endColumn: 41}
                """));
    assertThat(result.at("/message/text").asText()).contains("\\[a\\](b){{0}}");
  }

  @Test
  void aCleanRunIsAnEmptySarifLog() {
    JsonNode log =
        project
            .region("eu", WEB)
            .run("check", "--ignore-stale", "--format", "sarif")
            .succeeds()
            .json();

    assertThat(log.at("/runs/0/results")).isEqualTo(Yaml.parse("[]"));
  }

  @Test
  void eachSarifRuleSaysItsCauseAndRemedy() {
    JsonNode rule =
        project
            .region("eu", WEB + "typo: 1")
            .run("check", "--format", "sarif")
            .json()
            .at("/runs/0/tool/driver/rules/0");

    assertThat(rule)
        .isEqualTo(
            Yaml.parse(
                """
                id: unknown-field
                shortDescription: {text: A misspelt or misplaced field.}
                fullDescription: {text: A misspelt or misplaced field. Take the suggestion.}
                help: {text: Take the suggestion.}
                defaultConfiguration: {level: error}
                """));
  }

  @Test
  void oneFaultInManyFilesNamesEachInEveryFormat() {
    for (String region : List.of("a", "b", "c")) {
      project.region(
          region, WEB + "pools: {p: {labels: {a: b}, taints: [{key: t, effect: NoSchedule}]}}");
    }

    project
        .compile()
        .isRefused("no-pool")
        .says("policies/a.yaml:5:", "also at policies/b.yaml:5:22, policies/c.yaml:5:22");
    assertThat(
            project
                .run("check", "--format", "json")
                .json()
                .get("diagnostics")
                .findValuesAsText("file"))
        .containsExactly("policies/a.yaml", "policies/b.yaml", "policies/c.yaml");
    assertThat(project.run("check", "--format", "sarif").json().findValuesAsText("uri"))
        .hasSize(3)
        .doesNotHaveDuplicates();
    assertThat(project.run("check", "--format", "github").out().lines())
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @Test
  void aNoteNamesEachFileToo() {
    project
        .base("a", Samples.deployment("a", "nodeSelector: {k: old}"))
        .base("b", Samples.deployment("b", "nodeSelector: {k: old}"))
        .region("eu", "apps: {a: {base: bases/a}, b: {base: bases/b}}\nnodeSelector: {k: new}")
        .compile()
        .isRefused("base-conflict")
        .says("here: bases/a/manifests.yaml:8:", "also at bases/b/manifests.yaml:8:");
  }
}
