package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import java.util.Optional;

/**
 * Where Flux or Argo CD starts to sync a region.
 *
 * @param path a folder, from the project root, as written
 * @param cluster what Argo CD knows of the region's cluster, if the region says
 */
public record Entry(String path, Optional<Cluster> cluster, Position position) {
  static Fields addTo(Fields spec) {
    return spec.optional(
            "entry",
            CommonShapes.LINE,
            "The folder that Flux or Argo CD syncs first, from the project root.")
        .optional(
            "cluster", Cluster.SHAPE, "With `entry`: the region's cluster, as Argo CD knows it.");
  }

  static Optional<Entry> read(Node spec) {
    Node entry = spec.get("entry");
    return entry.isNull()
        ? Optional.empty()
        : Optional.of(new Entry(entry.text(), Cluster.read(spec.get("cluster")), entry.position()));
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
    if (spec.get("cluster").isPresent()) {
      place.invalid(spec.get("cluster"), "`cluster` is for a region with `entry`", "Remove it.");
    }
  }
}
