package berth.compile.platform;

import berth.testbed.Programs;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ways in which a chart gets to a cluster. Each installs app {@code demo} of region eu. */
public enum Route {
  RENDERED,
  HELM_CHARTS,
  FLUX,
  ARGO_STRING,
  ARGO_OBJECT,
  ARGO_SOURCES;

  public static final String APP = "apps: {demo: {base: bases/demo, namespace: demo}}\n";
  private static final Path CHARTS = Path.of("src/test/resources/berth/compile/platform/charts");

  /** Writes the base. Only {@link #RENDERED} runs a program for that. */
  public Workspace install(Workspace project, String chart, String values) {
    return switch (this) {
      case RENDERED -> project.base("demo", template(chart, values));
      case HELM_CHARTS ->
          project
              .copy(CHARTS.resolve(chart), "bases/demo/charts/" + chart)
              .write("bases/demo/values.yaml", values)
              .write(
                  "bases/demo/kustomization.yaml",
                  "helmCharts: [{name: "
                      + chart
                      + ", releaseName: demo, valuesFile: values.yaml}]");
      case FLUX -> project.base("demo", helmRelease(chart, "values:\n" + values.indent(2)));
      case ARGO_STRING ->
          project.base("demo", application(chart, "values: |\n" + values.indent(2)));
      case ARGO_OBJECT ->
          project.base("demo", application(chart, "valuesObject:\n" + values.indent(2)));
      case ARGO_SOURCES ->
          project.base(
              "demo",
              application(chart, "valuesObject:\n" + values.indent(2))
                  .replace(
                      "  source:\n",
                      "  sources:\n  - {repoURL: https://127.0.0.1:1/git, ref: git}\n  -\n"));
    };
  }

  public static String helmRelease(String chart, String moreSpec) {
    return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: demo}
    spec:
      chart: {spec: {chart: %s, sourceRef: {kind: HelmRepository, name: charts}}}
    """
            .formatted(chart)
        + moreSpec.indent(2);
  }

  public static String application(String chart, String helm) {
    return """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: demo}
    spec:
      destination: {namespace: demo}
      source:
        repoURL: https://127.0.0.1:1/charts
        chart: %s
        helm:
    """
            .formatted(chart)
        + helm.indent(6);
  }

  /** What reaches the cluster, through the real Kustomize and Helm. */
  public Map<String, JsonNode> deploy(Workspace project, String chart) {
    Map<String, JsonNode> built = Kustomize.build(overlay(project));
    if (this == RENDERED || this == HELM_CHARTS) {
      return built;
    }
    JsonNode spec = built.values().iterator().next().get("spec");
    String values =
        switch (this) {
          case FLUX -> spec.get("values").toString();
          case ARGO_STRING -> spec.at("/source/helm/values").asText();
          case ARGO_OBJECT -> spec.at("/source/helm/valuesObject").toString();
          default -> spec.at("/sources/1/helm/valuesObject").toString();
        };
    return Kustomize.byName(template(chart, values, parameters(spec.at("/source/helm"))));
  }

  /** The options that Argo CD makes of an Application's parameters. */
  public static List<String> parameters(JsonNode helm) {
    List<String> options = new ArrayList<>();
    for (JsonNode parameter : helm.path("parameters")) {
      String value =
          parameter.get("value").asText().replaceAll("\\$(\\$)|\\$\\w+|\\$\\{\\w+}", "$1");
      options.add(parameter.path("forceString").asBoolean() ? "--set-string" : "--set");
      options.add(parameter.get("name").asText() + "=" + value.replaceAll("(?<!\\\\),", "\\\\,"));
    }
    return options;
  }

  public static Path overlay(Workspace project) {
    return project.root().resolve("overlays/eu/demo");
  }

  public static String template(String chart, String values) {
    return template(chart, values, List.of());
  }

  private static String template(String chart, String values, List<String> options) {
    List<Object> command =
        new ArrayList<>(
            List.of("helm", "template", "demo", CHARTS.resolve(chart), "--values", "-"));
    command.addAll(options);
    return Programs.command(command).stdin(values).output();
  }
}
