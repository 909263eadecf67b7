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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    Function<ValueLayers, RenderedChart> render =
        values -> helm.render(chart, installation, values, Helm.Mode.PLAIN, at);
    RenderedChart rendered = render.apply(layers);
    Node values = ValueLayers.merge(chart.defaults(), layers.merged());
    ValueProbe probe = new ValueProbe(values, layers, rendered, render);
    probe.run(CandidateValues.of(chart, values, rendered, described));
    Map<String, Manifest> manifests = new LinkedHashMap<>();
    rendered
        .objects()
        .forEach(
            (key, object) -> {
              String name = object.name();
              String stable =
                  stableName(
                      object, probe.probes().stream().findFirst().map(one -> one.node(key)), chart);
              Node node =
                  stable.equals(name)
                      ? object.node()
                      : Nodes.with(
                          object.node(), Pointer.of("metadata", "name"), Nodes.of(stable, at));
              manifests.put(key, Manifest.rendered(node, object.template()));
            });
    return new Rendering(chart, installation, rendered, manifests, probe.found(), probe.probes());
  }

  /** Overlays must not change from one compile to the next, and hooks often have random names. */
  private static String stableName(RenderedObject object, Optional<Node> again, Chart chart) {
    if (object.name().isEmpty()) {
      return object.node().get("metadata", "generateName").text() + "*";
    }
    boolean mayHoldTime =
        object.node().get("kind").text().matches("Job|Pod") && chart.mentions("now ");
    UnaryOperator<String> timeless =
        name -> mayHoldTime ? TIME.matcher(name).replaceAll("*") : name;
    String[] words = timeless.apply(object.name()).split("-", -1);
    List<String> others =
        List.of(
            timeless
                .apply(again.map(node -> node.get("metadata", "name").text()).orElse(object.name()))
                .split("-", -1));
    for (int i = 0; i < words.length; i++) {
      words[i] = i < others.size() && others.get(i).equals(words[i]) ? words[i] : "*";
    }
    return String.join("-", words);
  }

  public Manifests objects() {
    return new Manifests(List.copyOf(manifests.values()));
  }

  public String keyOf(Manifest manifest) {
    return manifests.entrySet().stream()
        .filter(entry -> entry.getValue().equals(manifest))
        .findFirst()
        .orElseThrow()
        .getKey();
  }
}
