package berth.compile.platform.charts;

import berth.compile.helm.Release;
import berth.compile.helm.Releases;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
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
public record OpaqueRelease(Workload workload, Optional<Release> release) implements Carrier {
  static OpaqueRelease of(Release release) {
    Manifest manifest = release.manifest();
    WorkloadId id =
        new WorkloadId(manifest.kind(), release.namespace(), manifest.name(), release.part());
    return new OpaqueRelease(workload(manifest, id, release.values()), Optional.of(release));
  }

  /** For the other kinds that deploy from elsewhere, whose values berth does not patch. */
  public static Optional<Carrier> of(Manifest manifest, Survey survey) {
    if (!manifest.is("argoproj.io", "ApplicationSet")
        && !(manifest.is("argoproj.io", "Application") && !Releases.installs(manifest))
        && !manifest.is("kustomize.toolkit.fluxcd.io", "Kustomization")
        && !manifest.is("helm.cattle.io", "HelmChart")) {
      return Optional.empty();
    }
    WorkloadId id =
        new WorkloadId(manifest.kind(), survey.namespaceOf(manifest), manifest.name(), "");
    return Optional.of(
        new OpaqueRelease(workload(manifest, id, manifest.node()), Optional.empty()));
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
    String name = release.map(Release::key).orElse("");
    String describe =
        release.isEmpty()
            ? "Make what it deploys an app: manifests, an Application or a HelmRelease"
            : "Give the app `releases: {"
                + name
                + ": {pods: [{tolerations: tolerations, nodeSelector: nodeSelector}]}}`, with the"
                + " chart's own paths (or `chart: jupyterhub`, `onyxia` or `nidhogg`; or `pods: []`"
                + " if it runs none)";
    boolean reached = !placed.rules().isEmpty() || !placed.changes().isEmpty();
    if (!reached) {
      release.ifPresent(
          one -> HiddenValues.check(one, List.of(Pointer.ROOT), List.of(placed), delivery));
    }
    Diagnostic report =
        reached
            ? Diagnostic.of(
                Code.CANNOT_PLACE,
                delivery.app().position(),
                "a policy applies to it, but berth does not know which values place its pods",
                describe + ", or `exclude` it.")
            : Diagnostic.of(
                Code.UNSEEN_PLACEMENT,
                delivery.app().position(),
                "berth cannot see its pods, so they are neither placed nor checked",
                describe + ".");
    delivery.reportUnseen(placed, report);
  }
}
