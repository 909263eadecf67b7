package berth.load;

import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.CandidateValues.Candidate;
import berth.load.PlacementValue.Landing;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Term;
import berth.model.scheduling.Toleration;
import berth.render.ObjectData;
import berth.render.helm.RenderedChart;
import berth.render.helm.ValueLayers;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds which value places which pod, by rendering with a marker in each candidate.
 *
 * <p>Beside each candidate stands a decoy, which no template knows by name. Text that holds a decoy
 * is a copy of that whole section of the values, and no use of the candidate.
 */
public final class ValueProbe {
  private static final String DECOY = "berth-decoy-";
  private static final Pattern MARK = Pattern.compile("berth-(marker|decoy)-(\\d+)-x");
  private static final int MOST_RENDERS = 24;

  private final Node values;
  private final ValueLayers layers;
  private final RenderedChart plain;
  private final Function<ValueLayers, RenderedChart> render;
  private final List<PlacementValue> found = new ArrayList<>();
  private final List<RenderedChart> probes = new ArrayList<>();
  private int renders;

  ValueProbe(
      Node values,
      ValueLayers layers,
      RenderedChart plain,
      Function<ValueLayers, RenderedChart> render) {
    this.values = values;
    this.layers = layers;
    this.plain = plain;
    this.render = render;
  }

  /** Whether a text of a probe is a copy of some section of the values. */
  public static boolean copiesValues(String text) {
    return text.contains(DECOY);
  }

  public static boolean holdsMarker(String text) {
    return MARK.matcher(text).find();
  }

  /** Global values are tried apart: charts merge them with a pod's own, or fall back on them. */
  void run(List<Candidate> candidates) {
    Map<Boolean, List<Candidate>> byScope =
        candidates.stream()
            .collect(Collectors.partitioningBy(one -> one.path().startsWith(Pointer.of("global"))));
    tryInParts(byScope.getOrDefault(false, List.of()));
    List<Candidate> global = byScope.getOrDefault(true, List.of());
    if (!global.isEmpty()) {
      tryInParts(global);
    }
  }

  /** Nearly always one render. Where that fails, the candidates are halved. */
  private void tryInParts(List<Candidate> candidates) {
    if (tryAll(candidates, true)) {
      return;
    }
    List<Candidate> named = candidates.stream().filter(one -> !one.guessed()).toList();
    if (named.size() < candidates.size()) {
      tryInParts(named);
      tryAll(candidates.stream().filter(Candidate::guessed).toList(), false);
    } else if (!tryAll(candidates, false) && candidates.size() > 1) {
      tryInParts(candidates.subList(0, candidates.size() / 2));
      tryInParts(candidates.subList(candidates.size() / 2, candidates.size()));
    }
  }

  List<PlacementValue> found() {
    return found;
  }

  List<RenderedChart> probes() {
    return probes;
  }

  private boolean tryAll(List<Candidate> candidates, boolean decoys) {
    if (++renders > MOST_RENDERS) {
      return true;
    }
    RenderedChart probe;
    try {
      probe = render.apply(marked(candidates, decoys));
    } catch (Failure failure) {
      if (!failure.isRefusal()) {
        throw failure;
      }
      return false;
    }
    if (!probe.objects().keySet().equals(plain.objects().keySet())) {
      return false;
    }
    probes.add(probe);
    collect(candidates, probe);
    return true;
  }

  private ValueLayers marked(List<Candidate> candidates, boolean decoys) {
    Node marked = values;
    List<Pointer> changed = new ArrayList<>();
    for (int i = 0; i < candidates.size(); i++) {
      Candidate candidate = candidates.get(i);
      Pointer path = candidate.path();
      marked =
          Nodes.with(
              marked,
              path,
              withMarker(marked.at(path), candidate.role(), "berth-marker-" + i + "-x"));
      changed.add(path);
      if (decoys) {
        Pointer beside = path.first(path.length() - 1).then("berthDecoy" + i);
        marked = Nodes.with(marked, beside, Nodes.of(DECOY + i + "-x", values.position()));
        changed.add(beside);
      }
    }
    Node inline = layers.inline();
    for (Pointer path : changed) {
      Pointer whole = ValueLayers.outermostList(marked, path).orElse(path);
      inline = Nodes.with(inline, whole, marked.at(whole));
    }
    return layers.withInline(inline);
  }

  private static Node withMarker(Node value, ValueRole role, String marker) {
    Position at = value.position();
    Node own = role.fits(value) ? value : Nodes.of(role.empty(), at);
    if (role == ValueRole.TOLERATIONS) {
      return Nodes.with(
          own, Pointer.of("-"), Nodes.of(Toleration.exists(marker, "").toValue(), at));
    }
    if (role == ValueRole.NODE_SELECTOR) {
      return Nodes.with(own, Pointer.of(marker), Nodes.of(marker, at));
    }
    Pointer terms =
        role.fieldsAt(Pointer.ROOT)
            .nodeAffinity()
            .orElseThrow()
            .then(RequiredAffinity.FIELD, RequiredAffinity.TERMS);
    List<Node> all = new ArrayList<>(own.at(terms).items());
    all.add(Nodes.of(Term.of(Map.of("berth", marker)).toValue(), at));
    return own.get("nodeAffinity") instanceof Node.Sequence
        ? own
        : Nodes.with(own, terms, new Node.Sequence(all, at));
  }

  private void collect(List<Candidate> candidates, RenderedChart probe) {
    Map<String, List<Landing>> landings = new HashMap<>();
    Set<String> copied = new HashSet<>();
    probe
        .objects()
        .forEach(
            (key, object) ->
                Nodes.walk(
                    object.node(),
                    (path, node) -> {
                      String text = ObjectData.textAt(object.node(), path, node);
                      if (!text.contains("berth-")) {
                        return;
                      }
                      Set<String> decoys = new HashSet<>();
                      MARK.matcher(text)
                          .results()
                          .filter(mark -> mark.group(1).equals("decoy"))
                          .forEach(mark -> decoys.add(mark.group(2)));
                      for (Matcher mark = MARK.matcher(text); mark.find(); ) {
                        String number = mark.group(2);
                        if (decoys.contains(number)) {
                          copied.add(number);
                        } else {
                          landings
                              .computeIfAbsent(number, k -> new ArrayList<>())
                              .add(new Landing(key, new Pointer(List.copyOf(path))));
                        }
                      }
                    }));
    for (int i = 0; i < candidates.size(); i++) {
      String number = Integer.toString(i);
      Candidate candidate = candidates.get(i);
      found.add(
          new PlacementValue(
              candidate.path(),
              candidate.role(),
              landings.getOrDefault(number, List.of()),
              copied.contains(number),
              probe));
    }
  }
}
