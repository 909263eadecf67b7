package berth.compile.check.capacity;

import berth.compile.resolve.RegionPool;
import berth.model.scheduling.Verdict;

/** One sort of node that a workload may run on, and what such nodes say to it. */
record NodeOption(RegionPool pool, Verdict verdict, NodeRoom room) {
  boolean isMeasured(String resource) {
    return pool.declared().size().allocatable().containsKey(resource);
  }

  /** Karpenter builds no node that is too small for the pod and the DaemonSets. */
  boolean isBuiltToFit() {
    return pool.open().provisioning().toOrder();
  }
}
