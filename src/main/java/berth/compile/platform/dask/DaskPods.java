package berth.compile.platform.dask;

import berth.compile.patch.PlacementPatch;
import berth.compile.patch.ReleaseEdits;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Mounts;
import berth.compile.platform.StartedPod;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.scheduling.Placement;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.Workload;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The schedulers or the workers of one gateway, placed through their {@code extraPodConfig}.
 *
 * @param release as the gateway's chart sees it; empty for a base of manifests
 */
record DaskPods(Mounts gateway, ClusterPart part, StartedPod pod, Optional<Release> release)
    implements Carrier {

  @Override
  public List<Workload> workloads() {
    return List.of(pod.workload());
  }

  @Override
  public Map<Workload, List<Pointer>> placingValues() {
    return release.map(chart -> Map.of(pod.workload(), fieldsIn(chart).all())).orElse(Map.of());
  }

  private PodFields fieldsIn(Release chart) {
    return part.fields().under(chart.valuesAt());
  }

  @Override
  public void write(Delivery delivery) {
    if (release.isEmpty()) {
      pod.refuseInBase(delivery, field -> part.fields().holding(field).map(Pointer::dotted));
      return;
    }
    List<SourcedSetting> changes = pod.vet(delivery);
    ReleaseEdits edits = delivery.edits().of(release.get());
    PodFields fields = fieldsIn(release.get());
    fields.all().forEach(edits::reserve);
    PlacementPatch.write(edits.values(), fields, SourcedSetting.settings(changes));
    delivery.edits().restarts(release.get(), gateway.owner().name(), ClusterPart.BACKEND);
    if (changes.isEmpty()) {
      return;
    }
    delivery.explain(release.get().manifest(), changes);
    Placement planned = delivery.placed(pod.workload()).placement();
    edits.expect(
        "the placement of " + pod.workload().id(),
        objects ->
            SourcedSetting.placement(
                    part.fields().read(GatewayConfig.read(gateway, objects).values()))
                .equals(planned));
  }
}
