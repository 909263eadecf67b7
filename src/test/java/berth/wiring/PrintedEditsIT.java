package berth.wiring;

import static berth.wiring.SyncSamples.OWN;
import static berth.wiring.SyncSamples.POOLS;
import static berth.wiring.SyncSamples.RULE;
import static berth.wiring.SyncSamples.URL;
import static berth.wiring.SyncSamples.adopt;
import static berth.wiring.SyncSamples.application;
import static berth.wiring.SyncSamples.argo;
import static berth.wiring.SyncSamples.printedEdits;
import static berth.wiring.SyncSamples.web;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Where;
import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Where no patch reaches, the printed edit lets berth in, or berth says why none can. */
class PrintedEditsIT {
  private static final String REGION = "entry: sets\n" + OWN + POOLS + RULE;

  private static String set(String source) {
    return """
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: all, namespace: argocd}
    spec:
      generators: [{list: {elements: [{app: a}, {app: b}]}}]
      template:
        metadata: {name: 'eu-{{app}}'}
        spec:
          project: default
          destination: {server: 'https://kubernetes.default.svc', namespace: '{{app}}'}
          source: {repoURL: '%s', %s }
    """
        .formatted(URL, source);
  }

  private static JsonNode onlyEdit(Workspace project) {
    Map<String, String> edits = printedEdits(project);
    assertThat(edits.keySet()).singleElement().asString().contains("ApplicationSet/all");
    return Yaml.parse(edits.values().iterator().next());
  }

  @Test
  void oneLineServesAllFoldersOfASet(@TempDir Path root) {
    Workspace project =
        new Workspace(root)
            .region("eu", REGION)
            .write("sets/all.yaml", set("path: 'bases/{{app}}'"))
            .base("a", web("a", ""))
            .base("b", web("b", ""));
    JsonNode edit = onlyEdit(project);
    project.write("sets/all.yaml", set("path: 'bases/{{app}}', kustomize: " + edit));

    assertThat(project.compile().succeeds().err()).isEmpty();
    for (String app : List.of("a", "b")) {
      String file = "bases/" + app + "/kustomization.yaml";
      project.write(
          file,
          project.read(file)
              + "components: "
              + edit.get("components").toString().replace("{{app}}", app));
      assertThat(
              Where.ofObject(Kustomize.build(root.resolve("bases/" + app)).get("Deployment/" + app))
                  .tolerated())
          .containsExactly("apps");
    }
  }

  @Test
  void aSetsChartsGetValueFilesThatStayWhenTheRuleGoes(@TempDir Path root) {
    HelmUser.writeChart(root.resolve("chart"), "web", "1.0.0", "api");
    Workspace project =
        new Workspace(root)
            .region("eu", REGION)
            .write("own.yaml", "api: {tolerations: [{key: own, operator: Exists}]}")
            .write("sets/all.yaml", set("path: chart, helm: {valueFiles: [/own.yaml]}"));
    JsonNode edit = onlyEdit(project);
    String file = edit.at("/valueFiles/0").asText();
    project.write(
        "sets/all.yaml", set("path: chart, helm: " + edit.toString().replace("[", "[/own.yaml, ")));

    assertThat(project.compile().succeeds().err()).isEmpty();
    assertThat(project.compile().out()).contains("up to date");
    Programs helm =
        Programs.command(
                "helm",
                "template",
                "eu-a",
                "chart",
                "-f",
                "own.yaml",
                "-f",
                "." + file.replace("{{app}}", "a"))
            .in(root);
    assertThat(
            Where.ofObject(Kustomize.byName(helm.output()).get("Deployment/eu-a-api")).tolerated())
        .containsExactly("own", "apps");

    project.region("eu", "entry: sets\n" + OWN).compile().succeeds();
    assertThat(
            Where.ofObject(Kustomize.byName(helm.output()).get("Deployment/eu-a-api")).tolerated())
        .containsExactly("own");
  }

  @Test
  void anInlineListOutranksAValueFile(@TempDir Path root) {
    HelmUser.writeChart(root.resolve("chart"), "web", "1.0.0", "api");
    new Workspace(root)
        .region("eu", REGION)
        .write(
            "sets/all.yaml",
            set(
                "path: chart, helm: {values: 'api: {tolerations: [{key: own, operator:"
                    + " Exists}]}'}"))
        .compile()
        .isRefused("cannot-place", "cannot-place")
        .says("`api.tolerations` outranks");
  }

  @Test
  void noKustomizationIsPrintedThatWouldLoseAnObject(@TempDir Path root) {
    Workspace project =
        new Workspace(root)
            .region("eu", REGION)
            .write("sets/web.yaml", argo("web", "plain", ""))
            .write("plain/web.yaml", web("web", ""))
            .write(
                "plain/local.yaml",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations:"
                    + " {config.kubernetes.io/local-config: 'true'}}}");

    assertThat(project.compile().isRefused("cannot-place").says("drops ConfigMap/kept").err())
        .doesNotContain("Create");
  }

  @Test
  void anOverlayThatNoPolicyAsksForMayNotBeListed(@TempDir Path root) {
    new Workspace(root)
        .region("eu", "entry: sets\n")
        .write("sets/kustomization.yaml", "components: [../overlays/eu/gone]\n")
        .compile()
        .isRefused("invalid-base")
        .says("overlays/eu/gone");
  }

  @Test
  void aPublishedChartGetsItsValueFileThroughAnotherSource(@TempDir Path root) {
    HelmUser.writeChart(root.resolve("vendor/web"), "web", "1.0.0", "api");
    String chart =
        "{repoURL: 'https://charts.example.com', chart: web, targetRevision: 1.0.0, helm: %s}";
    UnaryOperator<String> withSources =
        sources -> set("").replaceFirst("source: .*", Matcher.quoteReplacement(sources));
    Workspace project =
        new Workspace(root)
            .region("eu", REGION + "vendoredCharts: vendor")
            .write("sets/all.yaml", withSources.apply("source: " + chart.formatted("{}")));
    JsonNode edit = onlyEdit(project);
    project.compile().says("`ref: berth`");
    project.write(
        "sets/all.yaml",
        withSources.apply(
            "sources: [" + chart.formatted(edit) + ", {repoURL: '" + URL + "', ref: berth}]"));

    assertThat(project.compile().succeeds().err()).isEmpty();
    String file = edit.at("/valueFiles/0").asText().replace("$berth/", "").replace("{{app}}", "b");
    String rendered =
        Programs.command("helm", "template", "eu-b", "vendor/web", "-f", file).in(root).output();
    assertThat(Where.ofObject(Kustomize.byName(rendered).get("Deployment/eu-b-api")).tolerated())
        .containsExactly("apps");
  }

  static List<Arguments> editsThatWouldReachFurther() {
    return List.of(
        Arguments.of(
            set("path: 'plain/{{app}}', directory: {recurse: true}"), "comes from a template"),
        Arguments.of(
            argo("a", "plain/a", "directory: {include: web.yaml}")
                + argo("b", "plain/a", "directory: {include: other.yaml}"),
            "what Application/b syncs"),
        Arguments.of(
            argo("a", "plain/a", "")
                + argo("b", "plain", "directory: {recurse: true, include: 'b/*'}"),
            "what Application/b syncs"),
        Arguments.of(argo("a", "mixed", ""), "has not seen all"));
  }

  @ParameterizedTest
  @MethodSource("editsThatWouldReachFurther")
  void noKustomizationIsPrintedThatChangesWhatIsSynced(
      String objects, String reason, @TempDir Path root) {
    Workspace project =
        new Workspace(root)
            .region("eu", REGION.replace("name: all,", "name: all, match: {kinds: [Deployment]},"))
            .write("sets/all.yaml", objects)
            .write("plain/a/web.yaml", web("a", ""))
            .write("plain/b/web.yaml", web("b", ""))
            .write("mixed/web.yaml", web("mixed", ""))
            .write("mixed/more.jsonnet", "{}");

    Workspace.Run run = project.compile().says("cannot-place", reason);
    assertThat(run.err()).doesNotContain("Create plain/a", "Create mixed");
  }

  @Test
  void aFolderThatAnotherClusterSyncsGetsNoComponent(@TempDir Path root) {
    String spec = "destination: {name: us}, source: {repoURL: '" + URL + "', path: plain/a}";
    Workspace project =
        new Workspace(root)
            .region("eu", REGION + "cluster: {}")
            .write(
                "sets/all.yaml", set("path: 'plain/{{app}}'") + "---\n" + application("far", spec))
            .write("plain/a/web.yaml", web("a", ""))
            .write("plain/b/web.yaml", web("b", ""));

    Map<String, String> edits = printedEdits(project);
    assertThat(edits)
        .hasSize(2)
        .allSatisfy(
            (sentence, yaml) ->
                assertThat(yaml.contains("components")).isEqualTo(sentence.contains("plain/b")));
  }

  @Test
  void aFileThatReplacesTheSourcesPatchesCallsForAComponent(@TempDir Path root) {
    Workspace project =
        new Workspace(root)
            .region("eu", REGION)
            .base("web", web("web", ""))
            .write("sets/web.yaml", argo("web", "bases/web", ""))
            .write("bases/web/.argocd-source.yaml", "kustomize: {patches: []}");
    adopt(project);

    assertThat(
            Where.ofObject(Kustomize.build(root.resolve("bases/web")).get("Deployment/web"))
                .tolerated())
        .containsExactly("apps");
  }
}
