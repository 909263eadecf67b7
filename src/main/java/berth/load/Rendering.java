package berth.load;

import berth.diagnostic.Position;
import berth.model.policy.PodFields;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.render.helm.Chart;
import berth.render.helm.Helm;
import berth.render.helm.Installation;
import berth.render.helm.RenderedChart;
import berth.render.helm.RenderedChart.RenderedObject;
import berth.render.helm.ValueLayers;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * What a release's chart makes of the release's values.
 *
 * @param manifests the objects by their keys in {@code rendered}, with {@code *} for what is random
 *     in a name
 * @param values those that may place its pods
 * @param probes the renders with markers
 */
public record Rendering(
    Chart chart,
    Installation installation,
    RenderedChart rendered,
    Map<String, Manifest> manifests,
    List<PlacementValue> values,
    List<RenderedChart> probes) {
  private static final Pattern TIME =
      Pattern.compile("(?<=-)\\d{4}-?\\d\\d-?\\d\\d[-\\dtz]*$|(?<=-)\\d{10,}");

  static Rendering of(
      Helm helm,
      Chart chart,
      Installation installation,
      ValueLayers layers,
      List<PodFields> described,
      Position at) {
    RenderedChart rendered = helm.render(chart, installation, layers, Helm.Mode.PLAIN, at);
    Function<ValueLayers, RenderedChart> render =
        values -> helm.render(chart, installation, values, Helm.Mode.PLAIN, at).keyedLike(rendered);
    Node values = ValueLayers.merge(chart.defaults(), layers.merged());
    ValueProbe probe = new ValueProbe(values, layers, rendered, render);
    probe.run(CandidateValues.of(chart, values, rendered, described));
    List<RenderedChart> others = new ArrayList<>(probe.probes());
    boolean numbered = installation.upgrades() && chart.mentions("Release.Revision");
    // A probe without a marker is the plain render itself.
    if (numbered || probe.found().isEmpty()) {
      Chart later = numbered ? chart.atNextRevision() : chart;
      others.add(
          helm.render(later, installation, layers, Helm.Mode.REPEATED, at).keyedLike(rendered));
    }
    others.removeIf(other -> !other.objects().keySet().equals(rendered.objects().keySet()));
    Map<String, Manifest> manifests = new LinkedHashMap<>();
    rendered
        .objects()
        .forEach(
            (key, object) -> {
              String name = object.name();
              String stable =
                  stableName(object, others.stream().map(one -> one.node(key)).toList(), chart);
              Node node =
                  stable.equals(name)
                      ? object.node()
                      : Nodes.with(
                          object.node(), Pointer.of("metadata", "name"), Nodes.of(stable, at));
              manifests.put(key, Manifest.rendered(node, object.template()));
            });
    return new Rendering(chart, installation, rendered, manifests, probe.found(), probe.probes());
  }

  /** Overlays must not change from one compile to the next, and hooks often have changing names. */
  private static String stableName(RenderedObject object, List<Node> again, Chart chart) {
    if (object.name().isEmpty()) {
      return object.node().get("metadata", "generateName").text() + "*";
    }
    boolean mayHoldTime =
        object.node().get("kind").text().matches("Job|Pod") && chart.mentions("now");
    UnaryOperator<String> timeless =
        name -> mayHoldTime ? TIME.matcher(name).replaceAll("*") : name;
    return again.stream()
        .map(node -> timeless.apply(node.get("metadata", "name").text()))
        .reduce(timeless.apply(object.name()), RenderedChart::sharedName);
  }

  /** In a fixed order, which Helm's is not. */
  public Manifests objects() {
    return new Manifests(
        manifests.values().stream()
            .sorted(
                Comparator.comparing(Manifest::template)
                    .thenComparing(Manifest::name)
                    .thenComparing(Manifest::namespace))
            .toList());
  }

  public String keyOf(Manifest manifest) {
    return manifests.entrySet().stream()
        .filter(entry -> entry.getValue().equals(manifest))
        .findFirst()
        .orElseThrow()
        .getKey();
  }
}
