package berth.compile.platform.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.Remedies;
import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which releases berth knows, and which it refuses. */
class ReleasesTest {
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";
  private static final String GATE =
      "prePuller: {extraTolerations: [{key: gate, operator: Exists}]}\n";

  private final Workspace project;

  ReleasesTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Workspace.Run compile(String releases, String region, String... objects) {
    String hints = releases.isEmpty() ? "" : ", releases: {" + releases + "}";
    return project
        .base("demo", objects)
        .region("eu", "apps: {demo: {base: bases/demo" + hints + "}}\n" + region)
        .compile();
  }

  static Stream<String> withHiddenValues() {
    return Stream.of(
        Route.helmRelease("jupyterhub", "valuesFrom: [{kind: Secret, name: more}]"),
        Route.helmRelease(
            "jupyterhub", "postRenderers: [{kustomize: {patches: [{patch: tolerations}]}}]"),
        Route.application("jupyterhub", "valueFiles: [$values/more.yaml]"));
  }

  @ParameterizedTest
  @MethodSource("withHiddenValues")
  void refusesHiddenValuesThatMatterUntilTheAppVouchesForThem(String release) {
    assertThat(compile("", SPOT, release).says("onlyInlinePlacement").codes())
        .containsExactly("hidden-values");
    assertThat(compile("", GATE, release).codes()).containsOnly("hidden-values");
    assertThat(project.files("overlays")).isEmpty();

    compile("", "", release).succeeds();
    compile("demo: {onlyInlinePlacement: true}", SPOT + GATE, release).succeeds();
  }

  @ParameterizedTest
  @CsvSource({
    "hub.config.Authenticator.secret, 0",
    "singleuser.image.tag, 0",
    "singleuser.extraTolerations[0].key, 1",
    "hub.nodeSelector.pool, 1",
    "prePuller.continuous.enabled, 1"
  })
  void judgesASingleValueByItsPath(String path, int status) {
    String release =
        Route.helmRelease("jupyterhub", "valuesFrom: [{name: s, targetPath: '" + path + "'}]");

    assertThat(compile("", SPOT, release).status()).isEqualTo(status);
  }

  @Test
  void readsAParameterAndRefusesToLoseToIt() {
    String release =
        Route.application("jupyterhub", "parameters: [{name: hub.nodeSelector.a\\.b, value: x}]");
    compile("", SPOT, release).succeeds();
    assertThat(Where.planned(project).get("Deployment/hub").selector()).containsEntry("a.b", "x");

    compile("", "rules: [{name: r, override: true, nodeSelector: {a.b: z}}]", release)
        .isRefused("cannot-place")
        .says("a parameter outranks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"singleuser: {nodeSelector: }", "singleuser:", "hub: {tolerations: {}}"})
  void refusesAParameterThatHelmWouldFailOn(String values) {
    String release = Route.application("jupyterhub", "values: '" + values + "'");

    assertThat(compile("", SPOT + "nodeSelector: {a: b}", release).status()).isEqualTo(1);
  }

  @Test
  void aStringParameterOutranksALaterPlainOne() {
    String release =
        Route.application(
            "jupyterhub",
            "parameters: [{name: hub.nodeSelector.old, value: x, forceString: true}]");

    compile("", "rules: [{name: r, override: true, nodeSelector: {old: null}}]", release)
        .isRefused("cannot-place")
        .says("a parameter outranks");
  }

  @Test
  void aDescriptionNeverTurnsAFolderIntoAChart() {
    String folder = Route.application("other", "").replace("chart: other", "path: web");
    String hints = "demo: {render: false, pods: [{nodeSelector: nodeSelector}]}";
    Workspace.Run run = compile(hints, "nodeSelector: {a: b}", folder).isRefused("cannot-place");

    compile(hints, "nodeSelector: {a: b}", folder.replace("helm:", Remedies.field(run, "helm")))
        .succeeds();

    assertThat(project.read("overlays/eu/demo/application-demo.yaml")).contains("valuesObject");
  }

  @Test
  void bitnamisChartOfAKnownNameIsNotKnown() {
    String release = Route.application("jupyterhub", "").replace("/charts", "/bitnami");

    compile("demo: {render: false}", SPOT, release).isRefused("cannot-place");
  }

  static Stream<String> withSecrets() {
    String values = "hub: {config: {token: CANARY}, tolerations: [{key: own, operator: Exists}]}\n";
    return Stream.of(
        Route.application("jupyterhub", "values: |\n" + values.indent(2)),
        Route.application(
            "jupyterhub",
            "valueFiles: [https://CANARY@example.org/v]\nvaluesObject:\n" + values.indent(2)),
        Route.helmRelease(
            "jupyterhub",
            "valuesFrom: [{kind: Secret, name: CANARY}]\nvalues:\n" + values.indent(2)));
  }

  @ParameterizedTest
  @MethodSource("withSecrets")
  void copiesNoOtherValueIntoTheOverlay(String release) {
    compile("demo: {onlyInlinePlacement: true}", SPOT, release).succeeds();

    assertThat(project.files("overlays").toString()).contains("spot").doesNotContain("CANARY");
  }

  static Stream<Arguments> unproved() {
    return Stream.of(
        Arguments.of("", Route.helmRelease("other", "")),
        Arguments.of(
            "",
            "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: r}, spec:"
                + " {workloadRef: {kind: Deployment, name: d}}}"),
        Arguments.of("demo: {pods: []}", Route.helmRelease("other", "")),
        Arguments.of("demo: {pods: [{nodeSelector: s}]}", Route.helmRelease("other", "")),
        Arguments.of("", Route.helmRelease("nidhogg", "valuesFrom: [{kind: Secret, name: s}]")));
  }

  @ParameterizedTest
  @MethodSource("unproved")
  void claimsNoProofOfWhatItHasNotSeen(String hints, String release) {
    Workspace.Run run = compile(hints, "pools: {a: {labels: {pool: a}}}", release).succeeds();

    assertThat(run.codes()).containsExactly("unseen-placement");
    assertThat(run.out()).contains("Unproved: 1;").doesNotContain("Every workload");
  }

  @Test
  void describedPodsCountBesideThoseOfAKnownChart() {
    String hints = "demo: {chart: jupyterhub, pods: [{name: dask, tolerations: dask.tolerations}]}";
    String release =
        Route.helmRelease("wrapper", "values: {singleuser: {nodeSelector: {pool: nowhere}}}");

    assertThat(compile(hints, "pools: {a: {labels: {pool: a}}}", release).codes())
        .contains("no-pool");
    assertThat(project.run("explain", "eu").out()).contains("demo/dask", "UserServer/singleuser");
  }

  static Stream<String> opaque() {
    String other = "{apiVersion: %s, kind: %s, metadata: {name: demo}, spec: {}}";
    return Stream.of(
        Route.helmRelease("other", ""),
        Route.helmRelease("jupyterhub", "").replace("HelmRepository", "GitRepository"),
        Route.helmRelease("jupyterhub", "").replace("name: charts", "name: bitnami"),
        Route.application("other", "").replace("chart: other", "path: web"),
        Route.helmRelease("jupyterhub", "").replace("HelmRepository", "Bucket"),
        other
            .formatted("argoproj.io/v1alpha1", "Application")
            .replace("{}", "{sourceHydrator: {drySource: {path: app}}}"),
        other.formatted("argoproj.io/v1alpha1", "ApplicationSet"),
        other.formatted("kustomize.toolkit.fluxcd.io/v1", "Kustomization"));
  }

  @ParameterizedTest
  @MethodSource("opaque")
  void neverPassesOverWhatItCannotPlace(String object) {
    compile("", SPOT, object).isRefused("cannot-place");
    assertThat(compile("", SPOT + "exclude: {names: [demo]}", object).succeeds().codes())
        .containsExactly("unseen-placement");
  }

  @Test
  void eachSourceOfAnApplicationIsARelease() {
    String application =
        """
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: demo}
        spec:
          sources:
            - {repoURL: https://example.org/charts, chart: jupyterhub}
            - {repoURL: https://example.org/charts, chart: onyxia}
            - {repoURL: https://example.org/git, path: extras}
            - {repoURL: https://example.org/git, ref: files}
        """;

    compile("", SPOT, application).isRefused("cannot-place").says("Application/demo/source-2");
    assertThat(compile("demo.source-2: {pods: []}", SPOT, application).succeeds().codes())
        .isEmpty();
    assertThat(Where.planned(project)).containsKeys("Deployment/hub", "OnyxiaService/cpu");
  }

  @Test
  void findsTheChartBehindAReference() {
    String flux = "{apiVersion: %s.toolkit.fluxcd.io/v2, kind: %s, metadata: {name: x}, spec: %s}";

    compile(
            "",
            SPOT,
            flux.formatted(
                "helm",
                "HelmRelease",
                "{chartRef: {kind: OCIRepository, name: x, namespace: own}}"),
            flux.formatted("source", "OCIRepository", "{url: 'oci://example.org/other'}")
                .replace("name: x", "name: x, namespace: another"),
            flux.formatted("source", "OCIRepository", "{url: 'oci://example.org/jupyterhub'}"))
        .succeeds();

    assertThat(Where.planned(project)).containsKey("UserServer/singleuser");
  }

  @Test
  void readsAWrappedChartsValuesWhereTheAppSays() {
    String release =
        Route.helmRelease("wrapper", "values: {jupyterhub: {hub: {nodeSelector: {a: b}}}}");

    String hints = "demo: {chart: jupyterhub, valuesAt: jupyterhub, onlyInlinePlacement: %s}";

    compile(hints.formatted(false), SPOT, release).isRefused("hidden-values").says("wrapping");
    compile(hints.formatted(true), SPOT, release).succeeds();

    assertThat(Where.planned(project).get("Deployment/hub").selector()).containsEntry("a", "b");
    assertThat(project.read("overlays/eu/demo/helmrelease-demo.yaml"))
        .contains("/spec/values/jupyterhub/hub/tolerations");
  }

  @Test
  void aTolerationInAnyChartsValuesCanBreakTheGate() {
    String hub = Route.helmRelease("jupyterhub", "").replace("name: demo", "name: hub");
    String other = Route.helmRelease("other", "values: {a: {tolerations: [{operator: Exists}]}}");

    assertThat(compile("", GATE, hub, other).codes()).contains("not-exclusive");
  }

  @Test
  void podsThatShareAValueMustGetTheSame() {
    String pods = "demo: {pods: [{name: a, nodeSelector: s}, {name: b, nodeSelector: s}]}";
    String release = Route.helmRelease("other", "");

    compile(pods, "rules: [{name: r, match: {names: [demo/a]}, nodeSelector: {x: z}}]", release)
        .isRefused("cannot-place");
    compile(pods, SPOT, release).isRefused("cannot-place");
    compile(pods, "nodeSelector: {x: z}", release).succeeds();
  }

  @Test
  void suggestsTheReleaseThatAHintMeant() {
    compile("dmeo: {chart: jupyterhub}", "", Route.helmRelease("jupyterhub", ""))
        .isRefused("invalid-value")
        .says("one of: demo");
  }

  @Test
  void anEmptyMapOfTolerationsStandsForAnEmptyList() {
    compile(
            "demo: {render: false, pods: [{tolerations: tolerations}]}",
            SPOT,
            Route.helmRelease("other", "values: {tolerations: {}}"))
        .succeeds();

    assertThat(project.files("overlays").toString())
        .contains("replace", "/spec/values/tolerations/-", "spot");
  }
}
