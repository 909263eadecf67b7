package berth.verify;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Charts that are legal, but that one plain render does not tell all about. */
class OddChartIT {
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";
  private static final String TAKES_TOLERATIONS = "tolerations: {{ toJson .Values.tolerations }}";

  private final Workspace project;

  OddChartIT(@TempDir Path root) {
    project =
        new Workspace(root)
            .write("vendor/odd/Chart.yaml", "{apiVersion: v2, name: odd, version: 1.0.0}");
  }

  private static String job(String name, String placement) {
    return """
    ---
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: %s
      annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
    spec:
      template:
        spec:
          restartPolicy: Never
    """
            .formatted(name)
        + placement.indent(6);
  }

  private Workspace install(Installer installer, String template, String values, String region) {
    return project
        .write("vendor/odd/templates/all.yaml", template)
        .region("eu", installer.install(project, "odd", values) + region);
  }

  private Map<String, Where> deployed(Installer installer) {
    return Installer.pods(installer.deploy(project, "odd"));
  }

  @Test
  void seesAnUpgradesJobThatTakesThePlaceOfAnother() {
    String template =
        "{{ if include \"first\" . }}\n"
            + job("init-{{ randAlpha 8 | lower }}", "")
            + "{{ else }}\n"
            + job("migrate", "")
            + "{{ end }}\n"
            + job("always-{{ randAlpha 8 | lower }}", "");
    project.write(
        "vendor/odd/templates/_first.tpl",
        "{{ define \"first\" }}{{ if .Release.IsInstall }}yes{{ end }}{{ end }}");

    assertThat(install(Installer.FLUX, template, "a: b", SPOT).compile().succeeds().out())
        .contains("3 of 3 workloads");
    assertThat(Where.planned(project))
        .containsOnlyKeys("Job/init-*", "Job/migrate", "Job/always-*");
  }

  @ParameterizedTest
  @ValueSource(strings = {".Release.IsUpgrade", "gt .Release.Revision 1"})
  void onlyFluxRunsWhatAnUpgradeAdds(String condition) {
    String template =
        job("run-{{ .Release.Revision }}", "")
            + "{{ if "
            + condition
            + " }}\n"
            + job("migrate", "")
            + "{{ end }}";

    assertThat(Where.planned(install(Installer.FLUX, template, "a: b", "")))
        .containsOnlyKeys("Job/run-*", "Job/migrate");
    assertThat(Where.planned(install(Installer.ARGO_OBJECT, template, "a: b", "")))
        .containsOnlyKeys("Job/run-1");
  }

  @Test
  void aPostRendererHoldsInTheNamespaceThatTheSyncGives() {
    project
        .write("vendor/odd/templates/all.yaml", job("a\n  namespace: {{ .Release.Namespace }}", ""))
        .base("demo", Route.helmRelease("odd", "postRenderStrategy: combined"))
        .region("eu", "vendoredCharts: vendor\napps: {demo: {base: bases/demo}}\n" + SPOT)
        .compile()
        .succeeds();

    assertThat(deployed(Installer.FLUX).values())
        .singleElement()
        .satisfies(pod -> assertThat(pod.tolerated()).containsExactly("spot"));
  }

  @Test
  void anUpgradeMayDemandWhatOnlyAClusterHas() {
    project.write(
        "vendor/odd/templates/NOTES.txt",
        "{{ if .Release.IsUpgrade }}{{ fail \"Give the password\" }}{{ end }}");

    assertThat(Where.planned(install(Installer.FLUX, job("a", ""), "a: b", "")))
        .containsOnlyKeys("Job/a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{ randAlpha 8 | lower }}", "{{ $.Release.Revision }}"})
  void aPostRendererReachesAJobUnderItsNextName(String suffix) {
    String other = job("run-db-once", "");
    install(
            Installer.FLUX,
            job("run-" + suffix, "") + other,
            "a: b",
            SPOT + "exclude: {names: [run-db-once]}")
        .compile()
        .succeeds();
    project.run("check").succeeds();

    Map<String, Where> pods =
        Installer.pods(
            Installer.FLUX.deploy(
                project.write("vendor/odd/templates/all.yaml", job("run-12", "") + other), "odd"));
    assertThat(pods.get("Job/run-12").tolerated()).containsExactly("spot");
    assertThat(pods.get("Job/run-db-once").tolerated()).isEmpty();
  }

  @Test
  void refusesAPostRendererThatCannotTellTwoJobsApart() {
    install(
            Installer.FLUX,
            job("run-{{ randAlpha 8 | lower }}", "") + job("run-db", ""),
            "a: b",
            SPOT + "exclude: {names: [run-db]}")
        .compile()
        .isRefused("cannot-place")
        .says("Job/run-*", "would reach Job/run-db too");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "5", "yes"})
  void aValueThatLosesItsQuotesIsNotUsed(String label) {
    String template =
        job(
            "a",
            "nodeSelector:\n{{- range $k, $v := .Values.nodeSelector }}\n"
                + "  {{ $k }}: {{ $v }}\n{{- end }}");
    String region = "nodeSelector: {gpu: '" + label + "'}";
    install(Installer.HELM_UPGRADE, template, "nodeSelector: {a: b}", region)
        .compile()
        .isRefused("cannot-place")
        .says("drops the quotes");

    install(Installer.FLUX, template, "nodeSelector: {a: b}", region).compile().succeeds();
    assertThat(Installer.FLUX.deploy(project, "odd").get("Job/a").findValue("gpu").textValue())
        .isEqualTo(label);
  }

  @Test
  void objectsAndListsMayComeInAnyOrder() {
    String shuffled = "splitList \"\" (shuffle \"abcdef\")";
    String template =
        "{{ range $name := "
            + shuffled
            + " }}\n"
            + job(
                "{{ $name }}",
                "tolerations: {{ toJson (get $.Values $name).tolerations }}\n"
                    + "containers: [{name: c, args: {{ toJson ("
                    + shuffled
                    + ") }} }]")
            + "{{ end }}";
    String values = "{a: &x {tolerations: []}, b: *x, c: *x, d: *x, e: *x, f: *x}";
    install(Installer.HELM_UPGRADE, template, values, SPOT + "exclude: {names: [c]}")
        .compile()
        .succeeds();

    Map<String, Where> pods = deployed(Installer.HELM_UPGRADE);
    assertThat(pods).hasSize(6).isEqualTo(Where.planned(project));
    assertThat(pods.get("Job/c").tolerated()).isEmpty();
    project.run("check").succeeds();

    install(Installer.FLUX, template.replace("tolerations:", "# "), values, SPOT)
        .compile()
        .succeeds();
    project.run("check").succeeds();
  }

  @Test
  void seesTheItemsOfAListInAList() {
    String template =
        "apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: List, items: [{apiVersion:"
            + " batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {}}}}]}]";

    assertThat(Where.planned(install(Installer.HELM_UPGRADE, template, "a: b", "")))
        .containsOnlyKeys("Job/a");
  }

  @Test
  void answersAChartThatPutsAnApisNameTogether() {
    String template =
        "{{ if .Capabilities.APIVersions.Has (printf \"%s/Job\" \"batch/v1\") }}\n"
            + job("a", "")
            + "{{ end }}";

    assertThat(Where.planned(install(Installer.FLUX, template, "a: b", "")))
        .containsOnlyKeys("Job/a");
  }

  @Test
  void takesItsOwnAppsConfigMapWhereNoNamespaceIsKnown() {
    String values =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: 'job:"
            + " %s'}}";
    project
        .write("vendor/odd/templates/all.yaml", job("{{ .Values.job }}", ""))
        .base("another", values.formatted("foreign"))
        .base(
            "demo",
            Route.helmRelease("odd", "valuesFrom: [{kind: ConfigMap, name: values}]"),
            values.formatted("own"))
        .region(
            "eu",
            "vendoredCharts: vendor\n"
                + "apps: {another: {base: bases/another}, demo: {base: bases/demo}}");

    assertThat(Where.planned(project)).containsOnlyKeys("Job/own");
  }

  @Test
  void keepsTheTolerationsOfAValueFileAsHelmReadsThem() {
    String values =
        "tolerations: [{key: '${KEY}', operator: Exists, effect: NoExecute, tolerationSeconds:"
            + " 010}]";
    install(Installer.HELM_UPGRADE, job("a", TAKES_TOLERATIONS), values, SPOT).compile().succeeds();

    assertThat(deployed(Installer.HELM_UPGRADE).get("Job/a").tolerated())
        .containsExactlyInAnyOrder("${KEY}", "spot");
  }

  @Test
  void aPodThatAnUpgradePlacesOtherwiseIsUnproved() {
    String template =
        job("migrate", "{{ if .Release.IsUpgrade }}nodeSelector: {pool: absent}{{ end }}");

    Workspace.Run run =
        install(Installer.FLUX, template, "a: b", "pools: {a: {labels: {pool: a}}}").compile();

    assertThat(run.succeeds().says("an upgrade places").out()).contains("Unproved: 1;");
  }

  @Test
  void aValueThatOnlyAnInstallHeedsIsNotUsed() {
    String template =
        job(
            "migrate",
            "{{ if .Release.IsInstall }}tolerations: {{ toJson .Values.tolerations }}{{ end }}");

    install(Installer.HELM_UPGRADE, template, "tolerations: []", SPOT)
        .compile()
        .isRefused("cannot-place")
        .says("an upgrade would");
  }

  @Test
  void aPodAmongTheDefinitionsIsUnproved() {
    project.write("vendor/odd/crds/job.yaml", job("hidden", ""));

    Workspace.Run run =
        install(Installer.FLUX, job("seen", ""), "a: b", "pools: {a: {labels: {pool: a}}}")
            .compile();

    assertThat(run.succeeds().says("odd/crds/job.yaml").out()).contains("Unproved: 1;");
  }
}
