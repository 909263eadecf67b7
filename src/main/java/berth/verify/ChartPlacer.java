package berth.verify;

import berth.compile.PlacedRelease;
import berth.compile.patch.ReleaseEdits;
import berth.compile.patch.ValueWriter;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Words;
import berth.load.PlacementValue;
import berth.load.Release;
import berth.load.Rendering;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.render.helm.Helm;
import berth.render.helm.RenderedChart;
import berth.verify.Trials.Trial;
import berth.verify.ValueChoice.Use;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Brings the plan to the pods of a rendered release: writes the values that reach them, renders
 * again, and confirms that each pod has its placement and that nothing else has changed.
 */
public final class ChartPlacer {
  private final ReleaseEdits edits;
  private final Release release;
  private final List<PodTarget> pods;
  private final Trials trials;
  private final Diagnostics diagnostics = new Diagnostics();
  private final Map<Pointer, String> banned = new HashMap<>();

  private ChartPlacer(Helm helm, ReleaseEdits edits) {
    this.edits = edits;
    this.release = edits.release();
    this.pods = edits.sites().stream().map(site -> PodTarget.of(site, edits)).toList();
    this.trials = new Trials(helm, edits, pods);
  }

  /** Throws a {@link Failure} that names each pod which cannot be placed. */
  public static PlacedRelease place(Helm helm, ReleaseEdits edits) {
    return new ChartPlacer(helm, edits).place();
  }

  private PlacedRelease place() {
    Trial byValues = harmlessValues();
    List<PodTarget> unplaced = unplacedIn(byValues.render());
    Optional<Map<String, Object>> postRenderer =
        unplaced.isEmpty() || !Release.isFlux(release.manifest())
            ? Optional.empty()
            : Optional.of(PostRenderer.of(unplaced, byValues.render(), edits));
    Trial last = postRenderer.map(one -> trials.postRendered(byValues, one)).orElse(byValues);
    last.harm()
        .ifPresent(harm -> refuseRelease(harm, "Change the chart, or exclude its workloads."));
    unplacedIn(last.render()).forEach(pod -> refuse(pod, last.render()));
    Manifests objects =
        new Manifests(
            last.render().objects().values().stream()
                .map(one -> Manifest.rendered(one.node(), one.template()))
                .toList());
    edits
        .expectations()
        .forEach(
            (what, holds) -> {
              if (!holds.test(objects)) {
                refuseRelease(
                    "the chart does not pass " + what + " on",
                    "Remove the parameter, post-renderer or change to the chart that drops it.");
              }
            });
    diagnostics.failOnErrors();
    Map<Manifest, Node> placed = new HashMap<>();
    pods.forEach(
        pod ->
            placed.put(
                pod.site().manifest(),
                pod.changes().isEmpty() && !last.values().changesAnything()
                    ? pod.site().manifest().node()
                    : last.render().node(pod.key())));
    return new PlacedRelease(
        release, last.values(), postRenderer, placed, routes(byValues), doubtfulHooks(unplaced));
  }

  /** The probe set all values at once, so one alone may reach further than it showed. */
  private Trial harmlessValues() {
    ValueChoice choice = new ValueChoice(edits, pods);
    while (true) {
      List<Use> uses = choice.choose(banned.keySet());
      Trial all = trials.with(uses);
      if (all.harm().isPresent()) {
        banCulprit(uses, all);
      } else if (!choice.learnFrom(uses, all.render())) {
        return all;
      }
    }
  }

  private void banCulprit(List<Use> uses, Trial all) {
    for (int count = 0; count <= uses.size(); count++) {
      Optional<String> harm =
          (count == uses.size() ? all : trials.with(uses.subList(0, count))).harm();
      if (harm.isPresent() && count == 0) {
        refuseRelease(
            "it has to set values, but " + harm.get(),
            "Give the pods that share those values the same rules.");
        diagnostics.failOnErrors();
      } else if (harm.isPresent()) {
        banned.put(uses.get(count - 1).value().path(), harm.get());
        return;
      }
    }
  }

  private List<PodTarget> unplacedIn(RenderedChart render) {
    return pods.stream().filter(pod -> !pod.isAsPlanned(pod.in(render))).toList();
  }

  private List<PlacementValue> valuesFor(PodTarget pod, Setting.Field field) {
    return release.rendering().orElseThrow().values().stream()
        .filter(value -> value.role().holds(field) && pod.isReachedBy(value))
        .toList();
  }

  private void refuse(PodTarget pod, RenderedChart render) {
    if (pod.changes().isEmpty()) {
      refuseRelease(
          "a post-renderer would reach " + pod.site().placed().workload().id() + " too",
          "Exclude the workload that has the same name.");
      return;
    }
    SourcedSetting change =
        pod.lacking(render).stream().findFirst().orElseGet(() -> pod.changes().get(0));
    boolean flux = Release.isFlux(release.manifest());
    Diagnostic error =
        Diagnostic.of(
            Code.CANNOT_PLACE,
            change.position(),
            "%s, from %s, cannot be applied: no value of the chart %s gives it to this pod alone%s"
                .formatted(
                    change.setting().describe(),
                    change.origin(),
                    release.chart(),
                    flux ? ", nor does a post-renderer" : ""),
            flux
                ? "If it is a hook, set `postRenderStrategy: combined` in the HelmRelease. Or"
                    + " exclude the workload."
                : "Exclude the workload, give the same to the pods that share its value, or render"
                    + " the chart with Kustomize's `helmCharts`.");
    for (PlacementValue value : valuesFor(pod, change.setting().field())) {
      error = error.note("`" + value.path().dotted() + "` " + obstacle(value, change.setting()));
    }
    diagnostics.add(error.concerning(pod.site().placed().toString()));
  }

  private String obstacle(PlacementValue value, Setting setting) {
    List<String> others =
        pods.stream()
            .filter(other -> other.isReachedBy(value) && !other.accepts(setting))
            .map(other -> other.site().placed().workload().id().toString())
            .toList();
    if (!others.isEmpty()) {
      return "would give it to " + Words.some(others, 3) + " too";
    } else if (banned.containsKey(value.path())) {
      return "was tried with the others, but " + banned.get(value.path());
    }
    return ValueWriter.canWrite(release, value.path())
        ? "also sets something that is no pod of the chart, or has no such effect"
        : "is in a list that berth would have to copy, as it is not among inline values";
  }

  private void refuseRelease(String reason, String remedy) {
    diagnostics.add(
        Diagnostic.of(
            Code.CANNOT_PLACE,
            release.manifest().node().position(),
            "berth cannot place the pods of " + release.manifest() + ": " + reason,
            remedy));
  }

  private Map<Workload, Map<Setting, String>> routes(Trial byValues) {
    Node before = release.allValues();
    Node after = byValues.values().result();
    Map<Workload, Map<Setting, String>> routes = new HashMap<>();
    for (PodTarget pod : pods) {
      Map<Setting, String> own = new HashMap<>();
      List<SourcedSetting> postRendered = pod.lacking(byValues.render());
      for (SourcedSetting change : pod.changes()) {
        valuesFor(pod, change.setting().field()).stream()
            .filter(
                value ->
                    !Differences.between(before.at(value.path()), after.at(value.path())).isEmpty())
            .filter(
                value -> SourcedSetting.placement(value.fields().read(after)).has(change.setting()))
            .findFirst()
            .ifPresent(
                value -> own.put(change.setting(), "the value `" + value.path().dotted() + "`"));
        if (postRendered.contains(change)) {
          own.put(change.setting(), "a post-renderer");
        }
      }
      routes.put(pod.site().placed().workload(), own);
    }
    return routes;
  }

  /** Whether a post-renderer sees hooks depends on Flux's version, unless the release says. */
  private List<Placed> doubtfulHooks(List<PodTarget> postRendered) {
    Rendering rendering = release.rendering().orElseThrow();
    return postRendered.stream()
        .filter(pod -> rendering.installation().postRenderers().strategy().isEmpty())
        .filter(
            pod -> Objects.requireNonNull(rendering.rendered().objects().get(pod.key())).isHook())
        .map(pod -> pod.site().placed())
        .toList();
  }
}
