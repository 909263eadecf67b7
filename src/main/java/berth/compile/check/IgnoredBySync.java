package berth.compile.check;

import berth.diagnostic.Code;
import berth.model.policy.Sync;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.List;
import java.util.Optional;

/** Warns when a policy changes an object that Flux is told to leave alone. */
final class IgnoredBySync {
  private static final String SSA = "kustomize.toolkit.fluxcd.io/ssa";
  private static final String RECONCILE = "kustomize.toolkit.fluxcd.io/reconcile";

  private IgnoredBySync() {}

  static void check(Judged judged, JudgedRegion region, Findings findings) {
    Optional<Sync> sync = region.region().sync();
    if (judged.placed().changes().isEmpty()
        || (sync.isPresent() && sync.get().tool() instanceof Sync.ArgoCd)) {
      return;
    }
    Manifest object = synced(judged, region).orElse(null);
    if (object == null) {
      return;
    }
    for (String place : List.of("annotations", "labels")) {
      Node marks = object.node().get("metadata").get(place);
      String ssa = marks.get(SSA).text();
      // An existing Job or Pod could not take the change anyway.
      boolean onlyCreated =
          ssa.equalsIgnoreCase("IfNotPresent")
              && !object.is("batch", "Job")
              && !object.is("", "Pod");
      String key =
          marks.get(RECONCILE).text().equalsIgnoreCase("disabled")
              ? RECONCILE
              : onlyCreated || ssa.equalsIgnoreCase("Ignore") ? SSA : "";
      if (!key.isEmpty()) {
        findings.disprove(
            judged,
            judged.finding(
                Code.IGNORED_BY_SYNC,
                marks.positionOf(key),
                "Flux does not update a "
                    + object.kind()
                    + " that has `"
                    + key
                    + "="
                    + marks.get(key).text()
                    + "`, so the policy's change will not reach its pods",
                "Remove that from its " + place + ", or exclude the workload from the rules."));
        return;
      }
    }
  }

  /** Flux applies a chart's HelmRelease, and reads no such mark on what the chart renders. */
  private static Optional<Manifest> synced(Judged judged, JudgedRegion region) {
    Manifest source = region.sources().get(judged.placed().workload());
    if (source == null || source.template().isEmpty()) {
      return Optional.ofNullable(source);
    }
    for (DeployedObjects.Deployed release :
        region.objects().ofKind("helm.toolkit.fluxcd.io", "HelmRelease")) {
      for (WorkloadId alias : judged.placed().workload().aliases()) {
        if (release.app().equals(judged.placed().app())
            && release.manifest().name().equals(alias.name())
            && release.node().position().equals(judged.placed().workload().position())) {
          return Optional.of(release.manifest());
        }
      }
    }
    return Optional.empty();
  }
}
