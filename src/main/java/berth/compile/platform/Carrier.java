package berth.compile.platform;

import berth.model.workload.Workload;
import java.util.List;

/**
 * One way for placement to reach pods: a field of a manifest, Helm values, a hook in the hub. It
 * keeps no state, because every region with its base shares it.
 */
public interface Carrier {
  List<Workload> workloads();

  /** Edits the base so that the workloads get their placement, or reports why it cannot. */
  void write(Delivery delivery);
}
