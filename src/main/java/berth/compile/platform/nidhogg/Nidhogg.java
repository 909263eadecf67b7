package berth.compile.platform.nidhogg;

import berth.compile.platform.Carrier;
import berth.compile.platform.Gatekeeper;
import berth.compile.platform.Mounts;
import berth.compile.platform.Platform;
import berth.compile.platform.RegionWorkloads;
import berth.compile.platform.Survey;
import berth.compile.platform.VersionCeiling;
import berth.compile.platform.charts.ChartPods;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.scheduling.Pod;
import berth.model.workload.PlatformRole;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import java.util.List;
import java.util.Optional;

/** nidhogg, which taints a node for as long as a DaemonSet has no ready pod there. */
public final class Nidhogg implements Platform {
  static final String NAME = "nidhogg";

  @Override
  public PlatformRole platformRoleOf(Manifest manifest) {
    return container(manifest).isPresent() ? PlatformRole.GATEKEEPER : PlatformRole.NONE;
  }

  static Optional<Mounts> container(Manifest manifest) {
    return manifest.group().equals("apps") ? Mounts.ofImage(manifest, NAME) : Optional.empty();
  }

  @Override
  public boolean knowsChart(String name, String version) {
    return name.equals(NAME) && VersionCeiling.startsBelow(version, NidhoggVersion.FIRST_UNKNOWN);
  }

  @Override
  public List<Carrier> chartPods(Release release, Survey survey) {
    if (!release.chart().equals(NAME)) {
      return List.of();
    }
    WorkloadId id = new WorkloadId("StatefulSet", release.namespace(), release.fullName(), "");
    ChartPods.Slot pod =
        ChartPods.slot(release, id, PlatformRole.GATEKEEPER, Pod.plain(false), PodFields.STANDARD);
    return List.of(new ChartPods(release, List.of(pod), true));
  }

  /** Warns unless some app of the region starts a pod of nidhogg. */
  static void checkRuns(RegionWorkloads regionWorkloads, Position position, String remedy) {
    if (regionWorkloads.subjects().stream()
        .noneMatch(
            one -> one.platformRole() == PlatformRole.GATEKEEPER && !one.workload().isDormant())) {
      regionWorkloads
          .diagnostics()
          .add(
              Diagnostic.of(
                  Code.GATE_NOT_RUN,
                  position,
                  "berth sees no app of the region that runs nidhogg; without it, a node that joins"
                      + " with the gate's taint never opens",
                  remedy));
    }
  }

  @Override
  public Optional<Gatekeeper> gatekeeper(RegionWorkloads regionWorkloads) {
    GateKeys.checkWrittenKeys(regionWorkloads);
    if (regionWorkloads.region().gate().isEmpty()) {
      UnmanagedGate.check(regionWorkloads);
    }
    return regionWorkloads
        .region()
        .gate()
        .flatMap(request -> NidhoggGate.of(request, regionWorkloads));
  }
}
