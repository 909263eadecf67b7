package berth.verify;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.patch.ReleaseEdits;
import berth.compile.patch.ValueWriter;
import berth.load.PlacementValue;
import berth.load.ValueRole;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Setting;
import berth.render.helm.RenderedChart;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Picks the values that carry each change to the pods that it is for, and to no other. */
final class ValueChoice {
  /** Settings to add to one value, which reaches these pods. */
  record Use(PlacementValue value, List<PodTarget> pods, List<Setting> settings) {}

  private final IdentityHashMap<PlacementValue, List<PodTarget>> usable = new IdentityHashMap<>();
  private final List<PlacementValue> inOrder = new ArrayList<>();
  private final List<PodTarget> pods = new ArrayList<>();

  /** A value's path and a pod's index, where the pod took another value in its place. */
  private final Set<List<Object>> missed = new HashSet<>();

  ValueChoice(ReleaseEdits edits, List<PodTarget> all) {
    List<PlacementValue> values = edits.release().rendering().orElseThrow().values();
    List<PlacementValue> reserved =
        values.stream().filter(value -> edits.isReserved(value.path())).toList();
    all.stream().filter(pod -> reserved.stream().noneMatch(pod::isReachedBy)).forEach(pods::add);
    for (PlacementValue value : values) {
      List<PodTarget> reached = pods.stream().filter(pod -> pod.isReachedBy(value)).toList();
      // Anywhere else, it could place pods that a controller starts later.
      boolean onlyPods =
          value.landings().stream()
              .allMatch(
                  landing ->
                      reached.stream()
                          .anyMatch(pod -> value.isIn(landing, pod.key(), pod.site().fields())));
      if (onlyPods
          && !reached.isEmpty()
          && !edits.isReserved(value.path())
          && ValueWriter.canWrite(edits.release(), value.path())) {
        usable.put(value, reached);
        inOrder.add(value);
      }
    }
    // The narrowest value is the least likely to reach a pod that a later chart adds.
    inOrder.sort(
        Comparator.<PlacementValue>comparingInt(value -> reach(value).size())
            .thenComparing(value -> value.path().segments().contains("global"))
            .thenComparing(value -> value.path().toString()));
  }

  private List<PodTarget> reach(PlacementValue value) {
    return Objects.requireNonNull(usable.get(value));
  }

  private boolean serves(PlacementValue value, PodTarget pod) {
    return pod.isReachedBy(value) && !missed.contains(List.of(value.path(), pods.indexOf(pod)));
  }

  /** Notes the pods that a render shows these values not to serve. Returns whether any is news. */
  boolean learnFrom(List<Use> uses, RenderedChart render) {
    boolean news = false;
    for (Use use : uses) {
      for (PodTarget pod : use.pods()) {
        if (pod.lacking(render).stream()
            .anyMatch(change -> use.settings().contains(change.setting()))) {
          news |= missed.add(List.of(use.value().path(), pods.indexOf(pod)));
        }
      }
    }
    return news;
  }

  List<Use> choose(Set<Pointer> banned) {
    Map<Setting, List<PodTarget>> wanting = new LinkedHashMap<>();
    for (PodTarget pod : pods) {
      pod.changes()
          .forEach(
              change -> wanting.computeIfAbsent(change.setting(), k -> new ArrayList<>()).add(pod));
    }
    Map<String, Use> uses = new TreeMap<>();
    wanting.forEach(
        (setting, those) -> {
          for (PlacementValue value : cover(setting, those, banned)) {
            uses.computeIfAbsent(
                    value.path().toString(), k -> new Use(value, reach(value), new ArrayList<>()))
                .settings()
                .add(setting);
          }
        });
    return List.copyOf(uses.values());
  }

  /** Pods with the fewest options go first, so that none gets a setting twice without need. */
  private List<PlacementValue> cover(
      Setting setting, List<PodTarget> wanting, Set<Pointer> banned) {
    List<PlacementValue> fitting =
        inOrder.stream()
            .filter(value -> value.role().holds(setting.field()) && !banned.contains(value.path()))
            .filter(value -> reach(value).stream().allMatch(pod -> pod.accepts(setting)))
            .toList();
    List<PodTarget> ordered = new ArrayList<>(wanting);
    ordered.sort(
        Comparator.comparingLong(
            pod -> fitting.stream().filter(value -> serves(value, pod)).count()));
    List<PlacementValue> chosen = new ArrayList<>();
    for (PodTarget pod : ordered) {
      if (chosen.stream().noneMatch(value -> serves(value, pod))) {
        fitting.stream()
            .filter(value -> serves(value, pod))
            .min(
                Comparator.comparing(
                    value ->
                        reach(value).stream()
                            .anyMatch(other -> chosen.stream().anyMatch(other::isReachedBy))))
            .ifPresent(chosen::add);
      }
    }
    return chosen;
  }

  static void write(Use use, Patch values) {
    PlacementValue value = use.value();
    Node own = values.result().at(value.path());
    if (own.isPresent() && !value.role().fits(own)) {
      values.put(value.path(), value.role().empty());
    }
    keepDisplaced(use, values);
    PlacementPatch.write(values, value.fields(), use.settings());
  }

  /** Many charts use a value in place of a global one or a preset, and not beside it. */
  private static void keepDisplaced(Use use, Patch values) {
    PlacementValue value = use.value();
    PodTarget pod = use.pods().get(0);
    Placement probed = pod.in(value.probe());
    if (value.role() == ValueRole.TOLERATIONS || value.role() == ValueRole.NODE_SELECTOR) {
      List<Setting> displaced = new ArrayList<>(pod.before().settings());
      displaced.removeIf(
          setting -> !value.role().holds(setting.field()) || probed.settings().contains(setting));
      PlacementPatch.write(values, value.fields(), displaced);
      return;
    }
    Pointer nodeAffinity = pod.site().fields().nodeAffinity().orElseThrow();
    Pointer field =
        value.role() == ValueRole.AFFINITY
            ? nodeAffinity.first(nodeAffinity.length() - 1)
            : nodeAffinity;
    Node had = pod.site().manifest().node().at(field);
    Node kept = value.probe().node(pod.key()).at(field);
    had.fields()
        .forEach(
            (key, part) -> {
              boolean displaced =
                  Differences.between(part, kept.get(key)).stream()
                      .anyMatch(at -> part.at(at).isPresent());
              if (displaced
                  && Nodes.isEmpty(values.result().at(value.path().then(key)))
                  && !Nodes.isEmpty(part)) {
                values.put(value.path().then(key), Objects.requireNonNull(part.value()));
              }
            });
  }
}
