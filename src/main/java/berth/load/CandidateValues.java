package berth.load;

import berth.model.policy.PodFields;
import berth.render.helm.Chart;
import berth.render.helm.RenderedChart;
import berth.render.helm.RenderedChart.RenderedObject;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Finds the values that may place a chart's pods. Only a render tells which of them do. */
final class CandidateValues {
  private static final int DEEPEST_GUESS = 4;

  /**
   * A value to try.
   *
   * @param guessed whether neither the chart nor the release names it
   */
  record Candidate(Pointer path, ValueRole role, boolean guessed) {}

  private final Node values;
  private final Map<Pointer, Candidate> found = new LinkedHashMap<>();

  private CandidateValues(Node values) {
    this.values = values;
  }

  /** {@code values} are the release's, over the chart's defaults. */
  static List<Candidate> of(
      Chart chart, Node values, RenderedChart rendered, List<PodFields> described) {
    CandidateValues search = new CandidateValues(values);
    for (PodFields fields : described) {
      for (ValueRole role :
          List.of(ValueRole.TOLERATIONS, ValueRole.NODE_SELECTOR, ValueRole.NODE_AFFINITY)) {
        role.in(fields).ifPresent(path -> search.addDescribed(path, role));
      }
    }
    search.addKeys(values, Pointer.ROOT);
    search.addReferences(chart, Pointer.ROOT, Pointer.ROOT);
    search.addGuesses(rendered);
    return List.copyOf(search.found.values());
  }

  private void addDescribed(Pointer path, ValueRole role) {
    if (role == ValueRole.NODE_AFFINITY) {
      add(path.first(path.length() - 1), ValueRole.AFFINITY, false);
    } else {
      add(path, role, false);
    }
  }

  private void addKeys(Node tree, Pointer at) {
    Nodes.walk(tree, (path, node) -> addNamed(at.then(new Pointer(path))));
  }

  /** A library's templates and defaults are used with the values of the chart that includes it. */
  private void addReferences(Chart chart, Pointer own, Pointer parent) {
    Pointer at = chart.isLibrary() ? parent : own;
    if (chart.isLibrary()) {
      addKeys(chart.defaults(), at);
    }
    for (String reference : chart.valueReferences()) {
      Pointer path = Pointer.parse(reference);
      boolean global = path.segments().get(0).equals("global");
      for (int length = 1; length <= path.length(); length++) {
        Pointer whole = (global ? Pointer.ROOT : at).then(path.first(length));
        if (global || values.at(whole.first(whole.length() - 1)) instanceof Node.Mapping) {
          addNamed(whole);
        }
      }
    }
    chart.subcharts().forEach((key, subchart) -> addReferences(subchart, own.then(key), at));
  }

  /** A map that is named for a pod often takes its placement, though no text has the whole path. */
  private void addGuesses(RenderedChart rendered) {
    Set<String> names = new HashSet<>();
    for (RenderedObject object : rendered.objects().values()) {
      Node spec = object.node().get("spec");
      if (spec.get("template").isPresent() || spec.get("jobTemplate").isPresent()) {
        object
            .node()
            .get("metadata", "labels")
            .textsByKey()
            .values()
            .forEach(label -> names.add(plain(label)));
        for (String rest = object.name();
            !rest.isEmpty();
            rest = StringUtils.substringAfter(rest, '-')) {
          names.add(plain(rest));
        }
      }
    }
    List<Pointer> maps = new ArrayList<>();
    Nodes.walk(
        values,
        (path, node) -> {
          if (node instanceof Node.Mapping
              && !path.isEmpty()
              && path.size() <= DEEPEST_GUESS
              && names.contains(plain(path.get(path.size() - 1)))) {
            maps.add(new Pointer(List.copyOf(path)));
          }
        });
    for (Pointer map : maps) {
      for (ValueRole role :
          List.of(ValueRole.TOLERATIONS, ValueRole.NODE_SELECTOR, ValueRole.AFFINITY)) {
        if (!found.containsKey(map.then(role.key()))) {
          add(map.then(role.key()), role, true);
          add(map.then("pod", role.key()), role, true);
        }
      }
    }
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }

  private void addNamed(Pointer path) {
    // Helm gives every subchart the top chart's `global`.
    if (path.length() > 0 && path.segments().lastIndexOf("global") <= 0) {
      ValueRole.of(path.segments().get(path.length() - 1))
          .ifPresent(role -> add(path, role, false));
    }
  }

  private void add(Pointer path, ValueRole role, boolean guessed) {
    for (int length = 0; length < path.length(); length++) {
      Node above = values.at(path.first(length));
      boolean isItem =
          above instanceof Node.Sequence && above.get(path.segments().get(length)).isPresent();
      if (found.containsKey(path.first(length))
          || !(above.isNull() || above instanceof Node.Mapping || isItem)) {
        return;
      }
    }
    Node value = values.at(path);
    if (role.fits(value) || Nodes.isEmpty(value)) {
      found.putIfAbsent(path, new Candidate(path, role, guessed));
    }
  }
}
