package berth.compile.platform;

import berth.model.policy.PodFields;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;

/**
 * One way for placement to reach pods: a field of a manifest, Helm values, a hook in the hub. It
 * keeps no state, because every region with its base shares it.
 */
public interface Carrier {
  /** Where an object keeps the placement of a workload. */
  record Site(Workload workload, Manifest manifest, PodFields fields) {}

  List<Workload> workloads();

  /** For those of its workloads that are pod templates of a known layout. */
  default List<Site> sites() {
    return List.of();
  }

  /** The values of its release's top chart through which it places each workload. */
  default Map<Workload, List<Pointer>> placingValues() {
    return Map.of();
  }

  /** Edits the base so that the workloads get their placement, or reports why it cannot. */
  void write(Delivery delivery);
}
