package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A base, or a chart, that a region deploys.
 *
 * @param base a path from the project root, as written; empty for a chart
 * @param namespace where objects without one are deployed; may be empty
 * @param releases what the app says of its Helm releases, by object name
 */
public record App(
    String name,
    String base,
    Optional<HelmInstall> install,
    String namespace,
    Map<String, ReleaseHints> releases,
    Position position) {
  private static final Shape CHART =
      new Shape.ScalarOr(
          CommonShapes.LINE,
          new Fields()
              .required(
                  "repo",
                  CommonShapes.LINE,
                  "The `https://` or `oci://` address, without the chart's name.")
              .required("name", CommonShapes.LINE, "The chart's name.")
              .optional(
                  "version",
                  CommonShapes.LINE,
                  "A version or a range. The default is the newest."));

  static final Shape SHAPE =
      new Fields()
          .optional(
              "base", CommonShapes.LINE, "A folder with a kustomization, from the project root.")
          .optional(
              "chart",
              CHART,
              "In place of `base`: a chart's folder or .tgz, or `{repo, name, version}`.")
          .optional(
              "values",
              new Shape.ListOf(CommonShapes.LINE, true),
              "The chart's value files, from the project root, in Helm's order.")
          .optional(
              "releaseName",
              KubernetesShapes.DNS_NAME,
              "The chart's release. The default is the app's name.")
          .optional(
              "namespace", KubernetesShapes.DNS_LABEL, "Where objects without one are deployed.")
          .optional(
              "releases",
              new Shape.MapOf(KubernetesShapes.DNS_NAME, ReleaseHints.SHAPE, false),
              "What berth cannot see of Helm releases, by the name of the HelmRelease, Application"
                  + " or app.")
          .agreeing(App::check);

  /**
   * A chart that is deployed with {@code helm upgrade}.
   *
   * @param chart a path, or a map with {@code repo}, {@code name} and {@code version}
   * @param releaseName may be empty
   */
  public record HelmInstall(Node chart, List<Node> values, String releaseName) {}

  static App read(String name, Node node) {
    Map<String, ReleaseHints> releases = readReleases(node.get("releases"));
    Node base = node.get("base");
    Node chart = node.get("chart");
    return new App(
        name,
        base.text(),
        chart.isNull()
            ? Optional.empty()
            : Optional.of(
                new HelmInstall(chart, node.get("values").items(), node.get("releaseName").text())),
        node.get("namespace").text(),
        releases,
        (chart.isNull() ? base : chart).position());
  }

  private static void check(Node app, Place place) {
    if (app.get("chart").isPresent()) {
      if (app.get("base").isPresent()) {
        place.invalid(
            app.get("chart"), "an app has `base` or `chart`, not both", "Make two apps of it.");
      }
      return;
    }
    if (app.get("base").isNull()) {
      place.report(
          Code.MISSING_FIELD,
          app,
          "an app needs `base` or `chart`",
          "Name a folder with a kustomization, or a chart.");
    }
    for (String field : List.of("values", "releaseName")) {
      if (app.get(field).isPresent()) {
        place.invalid(
            app.get(field),
            "`" + field + "` is for an app with `chart`",
            "A base's releases have their own. Remove it.");
      }
    }
  }

  static Map<String, ReleaseHints> readReleases(Node hints) {
    Map<String, ReleaseHints> releases = new LinkedHashMap<>();
    for (Node.Scalar key : hints.keys()) {
      releases.put(key.written(), ReleaseHints.read(hints.get(key.written()), key.position()));
    }
    return releases;
  }
}
