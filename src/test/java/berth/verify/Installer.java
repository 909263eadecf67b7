package berth.verify;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testbed.Programs;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The ways to install the chart in {@code vendor/NAME} as app {@code demo} of region eu, and what
 * each then deploys, by the real Kustomize and Helm.
 */
enum Installer {
  FLUX,
  ARGO_OBJECT,
  ARGO_STRING,
  HELM_UPGRADE;

  static final Path CHARTS = Path.of("src/test/resources/berth/verify/charts");

  /** Writes the app, and returns the part of a region that names it. */
  String install(Workspace project, String chart, String values) {
    project.write("values.yaml", values);
    switch (this) {
      case FLUX ->
          project.base(
              "demo",
              Route.helmRelease(
                  chart, "postRenderStrategy: combined\nvalues:\n" + values.indent(2)));
      case ARGO_OBJECT ->
          project.base("demo", Route.application(chart, "valuesObject:\n" + values.indent(2)));
      case ARGO_STRING ->
          project.base("demo", Route.application(chart, "values: |\n" + values.indent(2)));
      case HELM_UPGRADE -> {
        return "apps: {demo: {chart: vendor/"
            + chart
            + ", values: [values.yaml], namespace: demo}}\n";
      }
    }
    return "vendoredCharts: vendor\n" + Route.APP;
  }

  static Workspace withHabits(Path root) {
    return new Workspace(root).copy(CHARTS.resolve("habits"), "vendor/habits");
  }

  /** Without the overlay. */
  static Map<String, JsonNode> plain(Workspace project, String chart) {
    return byName(template(project, chart, List.of("--values", "values.yaml")));
  }

  /** {@code lower} are options for the values that the object's own outrank. */
  Map<String, JsonNode> deploy(Workspace project, String chart, String... lower) {
    List<String> options = new ArrayList<>(List.of(lower));
    if (this == HELM_UPGRADE) {
      options.addAll(
          List.of("--values", "values.yaml", "--values", "overlays/eu/demo/values.yaml"));
      return byName(template(project, chart, options));
    }
    JsonNode spec =
        Kustomize.build(Route.overlay(project))
            .get((this == FLUX ? "HelmRelease" : "Application") + "/demo")
            .get("spec");
    JsonNode helm = spec.at("/source/helm");
    project.write(
        "built.yaml",
        this == ARGO_STRING
            ? helm.get("values").asText()
            : (this == FLUX ? spec.path("values") : helm.path("valuesObject")).toString());
    options.addAll(List.of("--values", "built.yaml"));
    options.addAll(Route.parameters(helm));
    String manifests = template(project, chart, options);
    for (JsonNode renderer : spec.path("postRenderers")) {
      ObjectNode kustomization = renderer.get("kustomize").deepCopy();
      kustomization.putArray("resources").add("all.yaml");
      project
          .write("post/all.yaml", manifests)
          .write("post/kustomization.yaml", kustomization.toString());
      manifests = Kustomize.command(project.root().resolve("post")).output();
    }
    return byName(manifests);
  }

  private static String template(Workspace project, String chart, List<String> options) {
    List<Object> command =
        new ArrayList<>(
            List.of(
                "helm", "template", "demo", "vendor/" + chart, "--namespace=demo", "--skip-tests"));
    command.addAll(options);
    return Programs.command(command).in(project.root()).output();
  }

  private static Map<String, JsonNode> byName(String manifests) {
    return Kustomize.byName(manifests.replaceAll("setup-[a-z0-9]{8}", "setup-*"));
  }

  /** Where each pod among the objects goes. */
  static Map<String, Where> pods(Map<String, JsonNode> objects) {
    Map<String, Where> pods = new TreeMap<>();
    objects.forEach(
        (name, object) -> {
          if (object.at("/spec/template").isObject()) {
            pods.put(name, Where.ofObject(object));
          }
        });
    return pods;
  }
}
