package berth.verify;

import berth.compile.patch.Patch;
import berth.compile.patch.ReleaseEdits;
import berth.compile.patch.ValueWriter;
import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.load.Release;
import berth.load.Rendering;
import berth.render.helm.Helm;
import berth.render.helm.Installation;
import berth.render.helm.RenderedChart;
import berth.render.helm.ValueLayers;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Renders a release with edited values, and tells what harm the edits do. */
final class Trials {
  /**
   * One render.
   *
   * @param layers the values as Helm gets them, once the edits are in the release's object
   * @param harm why the edits must not be made
   */
  record Trial(Patch values, ValueLayers layers, RenderedChart render, Optional<String> harm) {}

  private final Helm helm;
  private final ReleaseEdits edits;
  private final Release release;
  private final Rendering rendering;
  private final List<PodTarget> pods;
  private final SideEffects sideEffects;
  private Helm.Mode mode;

  Trials(Helm helm, ReleaseEdits edits, List<PodTarget> pods) {
    this.helm = helm;
    this.edits = edits;
    this.release = edits.release();
    this.rendering = release.rendering().orElseThrow();
    this.pods = pods;
    this.sideEffects = new SideEffects(rendering, pods);
    this.mode = rendering.chart().hasOnlyLocalSchemas() ? Helm.Mode.VALIDATING : Helm.Mode.PLAIN;
  }

  /** With the platforms' edits, and then these. */
  Trial with(List<ValueChoice.Use> uses) {
    Patch values = edits.values().copy();
    ValueLayers layers = release.layers();
    try {
      for (ValueChoice.Use use : uses) {
        ValueChoice.write(use, values);
      }
      if (!values.changesAnything()) {
        return new Trial(values, layers, rendering.rendered(), Optional.empty());
      }
      layers = layersOf(values);
      RenderedChart render = validated(layers);
      return new Trial(values, layers, render, harmOf(render, !uses.isEmpty()));
    } catch (Failure failure) {
      if (uses.isEmpty() || !failure.isRefusal()) {
        throw failure;
      }
      return new Trial(
          values,
          layers,
          rendering.rendered(),
          Optional.of(failure.diagnostics().get(0).message()));
    }
  }

  private ValueLayers layersOf(Patch values) {
    return values.changesAnything()
        ? ValueWriter.write(release, values, new Patch(release.manifest().node()))
        : release.layers();
  }

  /** A schema that the release's own values fail, as they do without a Secret's, says nothing. */
  private RenderedChart validated(ValueLayers layers) {
    try {
      return render(rendering.installation(), layers, mode);
    } catch (Failure failure) {
      if (mode == Helm.Mode.PLAIN
          || !failure.is(Code.HELM_FAILED)
          || passesSchema(release.layers())) {
        throw failure;
      }
      mode = Helm.Mode.PLAIN;
      return render(rendering.installation(), layers, mode);
    }
  }

  private boolean passesSchema(ValueLayers layers) {
    try {
      render(rendering.installation(), layers, Helm.Mode.VALIDATING);
      return true;
    } catch (Failure failure) {
      return false;
    }
  }

  private RenderedChart render(Installation installation, ValueLayers layers, Helm.Mode how) {
    return helm.render(
            rendering.chart(), installation, layers, how, release.manifest().node().position())
        .keyedLike(rendering.rendered());
  }

  private Optional<String> harmOf(RenderedChart render, boolean placesPods) {
    for (PodTarget pod : pods) {
      if (!render.objects().containsKey(pod.key()) || !pod.isOnTheWay(pod.in(render))) {
        return Optional.of(
            "they would give "
                + pod.site().placed().workload().id()
                + " a placement that is not the plan's");
      }
      if (pod.losesQuotesIn(render)) {
        return Optional.of(
            "the chart drops the quotes of a text that then is a number or a boolean");
      }
    }
    if (!rendering.rendered().placedOtherwise().containsAll(render.placedOtherwise())) {
      return Optional.of("an upgrade would place a pod otherwise than an install");
    }
    List<String> changes =
        placesPods ? sideEffects.between(rendering.rendered(), render) : List.of();
    if (!changes.isEmpty()) {
      // A platform's own values change other things on purpose, and the time moves on.
      changes =
          sideEffects.between(
              render(rendering.installation(), layersOf(edits.values()), Helm.Mode.REPEATED),
              render);
    }
    return changes.stream().findFirst().map(change -> "they would change " + change);
  }

  /** The same output of Helm, through one more post-renderer. */
  Trial postRendered(Trial trial, Map<String, Object> kustomization) {
    Helm.Mode same = trial.values().changesAnything() ? mode : Helm.Mode.PLAIN;
    RenderedChart render =
        render(rendering.installation().withPostRenderer(kustomization), trial.layers(), same);
    // Flux passes every release through Kustomize, which has a few habits of its own.
    RenderedChart unpatched =
        render(rendering.installation().withPostRenderer(Map.of()), trial.layers(), same);
    Optional<String> harm =
        sideEffects.between(unpatched, render).stream()
            .findFirst()
            .map(change -> "a post-renderer would change " + change);
    return new Trial(trial.values(), trial.layers(), render, harm);
  }
}
