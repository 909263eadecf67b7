package berth.compile.platform;

import berth.model.policy.PodFields;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.List;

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

  /** Edits the base so that the workloads get their placement, or reports why it cannot. */
  void write(Delivery delivery);
}
