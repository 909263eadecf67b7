package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where Flux or Argo CD starts to sync a region.
 *
 * @param path a folder, from the project root, as written
 * @param cluster what Argo CD knows of the region's cluster, if the region says
 * @param variables values for the Flux variables that berth cannot read
 * @param releases what the region says of the Helm releases that are reached, by object name
 */
public record Entry(
    String path,
    Optional<Cluster> cluster,
    Map<String, String> variables,
    Map<String, ReleaseHints> releases,
    Position position) {
  static Fields addTo(Fields spec) {
    return spec.optional(
            "entry",
            CommonShapes.LINE,
            "The folder that Flux or Argo CD syncs first, from the project root.")
        .optional(
            "cluster", Cluster.SHAPE, "With `entry`: the region's cluster, as Argo CD knows it.")
        .optional(
            "variables",
            new Shape.MapOf(
                Shape.Text.of(
                    "a variable's name",
                    "[_A-Za-z][_A-Za-z0-9]*",
                    300,
                    "Use letters, digits and `_`."),
                Shape.Text.of("text", ".*", 100_000, "Keep it on one line."),
                false),
            "With `entry`: the values of Flux variables that berth cannot read.")
        .optional(
            "releases",
            new Shape.MapOf(KubernetesShapes.DNS_NAME, ReleaseHints.SHAPE, false),
            "With `entry`: what berth cannot see of Helm releases, by the name of the HelmRelease"
                + " or Application.");
  }

  static Optional<Entry> read(Node spec) {
    Node entry = spec.get("entry");
    return entry.isNull()
        ? Optional.empty()
        : Optional.of(
            new Entry(
                entry.text(),
                Cluster.read(spec.get("cluster")),
                spec.get("variables").textsByKey(),
                App.readReleases(spec.get("releases")),
                entry.position()));
  }

  static void check(Node spec, Place place) {
    if (spec.get("entry").isPresent()) {
      return;
    }
    if (spec.get("apps").isNull()) {
      place.report(
          Code.MISSING_FIELD,
          spec,
          "a region needs `apps` or `entry`",
          "List its apps, or name the folder that Flux or Argo CD syncs first.");
    }
    for (String field : List.of("cluster", "variables", "releases")) {
      if (spec.get(field).isPresent()) {
        place.invalid(
            spec.get(field), "`" + field + "` is for a region with `entry`", "Remove it.");
      }
    }
  }
}
