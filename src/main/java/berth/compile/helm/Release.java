package berth.compile.helm;

import berth.compile.patch.Edits;
import berth.compile.patch.Patch;
import berth.diagnostic.Position;
import berth.model.policy.ReleaseHints;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;

/**
 * A chart that a Flux HelmRelease or an Argo CD Application installs.
 *
 * @param chart the chart's name; empty where the object does not show it
 * @param version the chart's version or range; may be empty
 * @param name Helm's name for the release
 * @param namespace where it is installed; may be empty
 * @param part tells apart the sources of one Application; empty for the only one
 * @param layers the values that berth can read
 */
public record Release(
    Manifest manifest,
    String chart,
    String version,
    String name,
    String namespace,
    String part,
    ValuesField field,
    ValueLayers layers,
    List<OtherValues> otherValues,
    ReleaseHints hints) {

  /**
   * Values that come from elsewhere.
   *
   * @param sets the one value that they set, or the root if they may set any
   */
  public record OtherValues(String what, Pointer sets, Position position) {}

  /** Its name under an app's {@code releases}. */
  public String key() {
    return key(manifest, part);
  }

  static String key(Manifest manifest, String part) {
    return manifest.name() + (part.isEmpty() ? "" : "." + part);
  }

  /** Merged. Under {@code valuesAt}, these are the wrapping chart's. */
  public Node allValues() {
    return overDefaults(layers);
  }

  Node overDefaults(ValueLayers given) {
    return given.merged();
  }

  /** The chart's values, merged. */
  public Node values() {
    return allValues().at(hints.valuesAt());
  }

  /** The path for {@link #patch} to one of the chart's values. */
  public Pointer pathTo(Pointer value) {
    return hints.valuesAt().then(value);
  }

  public Pointer pathTo(String dotted) {
    return pathTo(Pointer.parse(dotted));
  }

  /** The patch that edits the values. */
  public Patch patch(Edits edits) {
    return edits.of(manifest).values(part, allValues());
  }

  /** Carries the edits of the values over to the object. Call it once, when all are made. */
  public void write(Edits edits) {
    if (patch(edits).changesAnything()) {
      ValueWriter.write(this, patch(edits), edits.of(manifest).patch());
    }
  }

  /** Notes that the chart restarts a workload when this value, as edited so far, changes. */
  public void restarts(String workload, Pointer value, Edits edits) {
    edits.of(manifest).readAtStart().put(workload, patch(edits).result().at(pathTo(value)));
  }

  /** The values from elsewhere that could set any of these values of the chart. */
  public List<OtherValues> otherValuesFor(List<Pointer> values) {
    List<OtherValues> all = new ArrayList<>(otherValues);
    if (hints.valuesAt().length() > 0) {
      all.add(new OtherValues("the wrapping chart's values.yaml", Pointer.ROOT, hints.position()));
    }
    return all.stream()
        .filter(other -> other.sets().length() > 0 || !hints.onlyInlinePlacement())
        .filter(
            other ->
                values.stream()
                    .map(hints.valuesAt()::then)
                    .anyMatch(
                        value -> value.startsWith(other.sets()) || other.sets().startsWith(value)))
        .toList();
  }

  /** The name that {@code helm create}'s templates, and so most charts, give their objects. */
  public String fullName() {
    String shortName = values().get("nameOverride").textOr(chart);
    return values()
        .get("fullnameOverride")
        .textOr(name.contains(shortName) ? name : name + "-" + shortName);
  }
}
