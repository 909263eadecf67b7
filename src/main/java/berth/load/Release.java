package berth.load;

import berth.model.policy.ReleaseHints;
import berth.render.Manifest;
import berth.render.helm.Chart;
import berth.render.helm.ValueLayers;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A chart that a Flux HelmRelease, an Argo CD Application or a {@code chart} app installs.
 *
 * @param chart the chart's name; empty where the object does not show it
 * @param version the chart's version, or the range that is asked for; may be empty
 * @param name Helm's name for the release
 * @param namespace where it is installed; may be empty
 * @param part tells apart the sources of one Application; empty for the only one
 * @param layers the values that berth can read
 * @param valuesAt where in those the chart's values are, if another chart wraps it
 * @param sight what berth has seen of its pods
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
    Pointer valuesAt,
    List<UnreadValues> unread,
    ReleaseHints hints,
    Sight sight) {

  /** The kinds whose values berth patches. */
  public static final Set<String> KINDS = Set.of("HelmRelease", "Application");

  /** How berth knows a release's pods. */
  public sealed interface Sight {
    /** It is a chart that berth knows, and its pods follow from its values. */
    record Known() implements Sight {}

    record Rendered(Rendering rendering) implements Sight {}

    /** {@code reason} completes "berth cannot see its pods, because ...". */
    record Unseen(String reason, String remedy) implements Sight {}
  }

  public static boolean isInstalledBy(Manifest manifest) {
    // A hydrator renders from Git, so its Application has no values to patch.
    return isFlux(manifest)
        || (manifest.is("argoproj.io", "Application")
            && manifest.node().get("spec", "sourceHydrator").isNull());
  }

  public static boolean isFlux(Manifest manifest) {
    return manifest.is("helm.toolkit.fluxcd.io", "HelmRelease");
  }

  /** Its name under an app's {@code releases}. */
  public String key() {
    return key(manifest, part);
  }

  static String key(Manifest manifest, String part) {
    return manifest.name() + (part.isEmpty() ? "" : "." + part);
  }

  public Optional<Rendering> rendering() {
    return sight instanceof Sight.Rendered rendered
        ? Optional.of(rendered.rendering())
        : Optional.empty();
  }

  /** Empty where {@link #version} is that of a chart which wraps this one. */
  public String ownVersion() {
    return rendering().isPresent() || valuesAt.length() == 0 ? version : "";
  }

  /** Merged, and over the chart's defaults if it is rendered. These are the top chart's. */
  public Node allValues() {
    return overDefaults(layers);
  }

  public Node overDefaults(ValueLayers given) {
    return rendering()
        .map(one -> ValueLayers.merge(one.chart().defaults(), given.merged()))
        .orElseGet(given::merged);
  }

  /** The part of {@link #allValues} that this chart reads. */
  public Node values() {
    return allValues().at(valuesAt);
  }

  /** The path in {@link #allValues} to one of this chart's values. */
  public Pointer pathTo(Pointer value) {
    return valuesAt.then(value);
  }

  public Pointer pathTo(String dotted) {
    return pathTo(Pointer.parse(dotted));
  }

  /** This rendered release as seen by the chart or subchart that makes one of its objects. */
  public Release chartOf(Manifest object) {
    Chart owner = rendering().orElseThrow().chart();
    Pointer at = Pointer.ROOT;
    String[] folders = object.template().split("/", -1);
    for (int i = 1; i + 1 < folders.length && folders[i].equals("charts"); i += 2) {
      owner = owner.subcharts().getOrDefault(folders[i + 1], owner);
      at = at.then(folders[i + 1]);
    }
    return new Release(
        manifest,
        owner.name(),
        owner.version(),
        name,
        namespace,
        part,
        field,
        layers,
        at,
        unread,
        hints,
        sight);
  }

  /** The values from elsewhere that could set any of these values of the chart. */
  public List<UnreadValues> unreadValuesFor(List<Pointer> values) {
    return unread.stream()
        .filter(other -> other.sets().length() > 0 || !hints.onlyInlinePlacement())
        .filter(
            other ->
                values.stream()
                    .map(valuesAt::then)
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

  /** Whether it gets values or variables that berth cannot read. */
  boolean lacksValues() {
    return !unread.isEmpty() || StandIns.in(String.valueOf(layers.merged().value())).isPresent();
  }

  Release seenAs(Sight other) {
    return new Release(
        manifest, chart, version, name, namespace, part, field, layers, valuesAt, unread, hints,
        other);
  }
}
