package berth.compile.platform.charts;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Followed;
import berth.load.Release;
import berth.load.Release.Sight;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An object that deploys pods which berth can neither see nor place. It is never passed over. */
public record OpaqueRelease(Workload workload, Optional<Release> release, Sight.Unseen why)
    implements Carrier {
  private static final Sight.Unseen ELSEWHERE =
      new Sight.Unseen(
          "it deploys what is not in its base",
          "Name the folder that is synced first as the region's `entry`, and berth follows Flux and"
              + " Argo CD from there. Or make what it deploys an app.");

  public static OpaqueRelease of(Release release, Sight.Unseen why) {
    Manifest manifest = release.manifest();
    WorkloadId id =
        new WorkloadId(manifest.kind(), release.namespace(), manifest.name(), release.part());
    return new OpaqueRelease(workload(manifest, id, release.values()), Optional.of(release), why);
  }

  /** For an object that deploys from elsewhere, and that was not loaded as a release. */
  public static Optional<Carrier> of(Manifest manifest, Survey survey) {
    if (!Followed.isSyncObject(manifest)
        && !Release.isFlux(manifest)
        && !manifest.is("helm.cattle.io", "HelmChart")) {
      return Optional.empty();
    }
    WorkloadId id =
        new WorkloadId(manifest.kind(), survey.namespaceOf(manifest), manifest.name(), "");
    return Optional.of(
        new OpaqueRelease(workload(manifest, id, manifest.node()), Optional.empty(), ELSEWHERE));
  }

  public static OpaqueRelease of(Followed.Gap gap, Survey survey) {
    Manifest object = gap.object();
    WorkloadId id =
        new WorkloadId(object.kind(), survey.namespaceOf(object), object.name(), gap.part());
    return new OpaqueRelease(workload(object, id, object.node()), Optional.empty(), gap.why());
  }

  private static Workload workload(Manifest manifest, WorkloadId id, Node values) {
    // Whichever pod they are for, tolerations in plain sight can break the gate.
    List<SourcedSetting> visible = new ArrayList<>();
    Nodes.walk(
        values,
        (path, node) -> {
          if (!path.isEmpty()
              && path.get(path.size() - 1).toLowerCase(Locale.ROOT).endsWith("tolerations")) {
            visible.addAll(SourcedSetting.tolerations(node, SourcedSetting.BASE));
          }
        });
    Node object = manifest.node();
    return new Workload(
        id,
        manifest.labelsWith(new Node.Missing(object.position())),
        PlatformRole.NONE,
        Profile.NONE,
        Optional.empty(),
        visible,
        object.position());
  }

  @Override
  public List<Workload> workloads() {
    return List.of(workload);
  }

  @Override
  public void write(Delivery delivery) {
    Placed placed = delivery.placed(workload);
    boolean reached = !placed.rules().isEmpty() || !placed.changes().isEmpty();
    if (!reached) {
      release.ifPresent(
          one -> HiddenValues.check(one, List.of(Pointer.ROOT), List.of(placed), delivery));
    }
    Diagnostic report =
        Diagnostic.of(
            reached ? Code.CANNOT_PLACE : Code.UNSEEN_PLACEMENT,
            delivery.app().position(),
            (reached
                    ? "a policy applies to it, but berth cannot see its pods"
                    : "berth cannot see its pods, so they are neither placed nor checked")
                + ": "
                + why.reason(),
            why.remedy() + (reached ? " Or `exclude` it." : ""));
    delivery.reportUnseen(placed, report);
  }
}
