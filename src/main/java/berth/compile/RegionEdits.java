package berth.compile;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Findings;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.patch.Edits;
import berth.compile.patch.Patch;
import berth.compile.patch.PatchSet;
import berth.compile.patch.ReleaseEdits;
import berth.compile.patch.ValueWriter;
import berth.compile.platform.RegionWorkloads.Member;
import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Scope;
import berth.load.LoadedRegion;
import berth.load.Release;
import berth.model.policy.Match;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A compiled region whose rendered releases have yet to get their values. {@link #finish} makes the
 * plan of it.
 */
public record RegionEdits(
    LoadedRegion loaded,
    Gating gating,
    JudgedRegion judged,
    Findings findings,
    List<AppEdits> apps,
    Map<String, Object> documents) {

  /** {@code refused}: some placement has no way to its pods, and has been reported. */
  record AppEdits(
      Member member,
      List<Judged> workloads,
      Set<Workload> unproved,
      Edits edits,
      boolean refused) {}

  public List<ReleaseEdits> renderedReleases() {
    List<ReleaseEdits> all = new ArrayList<>();
    for (AppEdits app : apps) {
      for (Release release : app.member().releases()) {
        if (release.rendering().isPresent() && !app.refused()) {
          all.add(app.edits().of(release));
        }
      }
    }
    return all;
  }

  /** The workloads that come from a release's object, or from what its chart renders. */
  public Scope scopeOf(Release release) {
    Member member =
        apps.stream()
            .map(AppEdits::member)
            .filter(one -> one.releases().contains(release))
            .findFirst()
            .orElseThrow();
    Set<Manifest> objects = new HashSet<>(List.of(release.manifest()));
    release.rendering().ifPresent(rendering -> objects.addAll(rendering.objects().all()));
    return Match.Subject.scopeOf(
        member.app().name(),
        member.objectOf().keySet().stream()
            .filter(one -> objects.contains(member.objectOf().get(one)))
            .toList());
  }

  /** Throws a {@link Failure} if some edit cannot be written. */
  public RegionPlan finish(Map<ReleaseEdits, PlacedRelease> placed, Diagnostics diagnostics) {
    List<AppPlan> plans = new ArrayList<>();
    for (AppEdits app : apps) {
      plans.add(finish(app, placed, diagnostics));
    }
    return new RegionPlan(
        loaded.region(), gating, judged, findings.unjudged(), plans, documents, loaded.lock());
  }

  private AppPlan finish(
      AppEdits app, Map<ReleaseEdits, PlacedRelease> placed, Diagnostics diagnostics) {
    Member member = app.member();
    List<PlacedRelease> rendered = new ArrayList<>();
    Set<Workload> unproved = new HashSet<>(app.unproved());
    for (Judged one : app.workloads()) {
      if (findings.unproved().contains(one.placed().workload())
          || one.placed().withheld().isPresent()) {
        unproved.add(one.placed().workload());
      }
    }
    for (Release release : member.releases()) {
      ReleaseEdits edits = app.edits().of(release);
      PlacedRelease found = placed.get(edits);
      Patch object = app.edits().of(release.manifest()).patch();
      Patch values = found == null ? edits.values() : found.values();
      if (values.changesAnything() && !app.refused()) {
        diagnostics.within(
            () -> scopeOf(release), () -> ValueWriter.write(release, values, object));
      }
      if (found != null) {
        rendered.add(found);
        found
            .postRenderer()
            .ifPresent(
                one ->
                    object.append(
                        Pointer.of("spec", "postRenderers"), List.of(Map.of("kustomize", one))));
        for (Placed hook : found.doubtfulHooks()) {
          diagnostics.add(doubtfulHook(release).concerning(hook.toString()));
          unproved.add(hook.workload());
        }
      }
    }
    return new AppPlan(
        member.loaded(),
        app.workloads(),
        gating.pools().isEmpty() ? Set.of() : unproved,
        member.objectOf(),
        PatchSet.of(member.loaded().base(), app.edits().finish()),
        app.edits().configMaps(),
        rendered);
  }

  private static Diagnostic doubtfulHook(Release release) {
    return Diagnostic.of(
        Code.NEEDS_FEATURE,
        release.manifest().node().position(),
        "only a post-renderer can place this hook, and helm-controller may skip hooks before 1.6",
        "With helm-controller 1.6 or later, add `postRenderStrategy: combined` to the HelmRelease's"
            + " spec.");
  }
}
