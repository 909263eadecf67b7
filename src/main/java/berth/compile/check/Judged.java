package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.model.policy.Region;
import berth.model.scheduling.Scheduler;
import berth.model.scheduling.Verdict;
import java.util.ArrayList;
import java.util.List;

/**
 * A placed workload, and what each pool says to it once its nodes are open.
 *
 * @param verdicts in the order of the region's pools; empty for pods that berth cannot see
 */
public record Judged(Placed placed, List<Verdict> verdicts) {
  public static Judged of(
      Placed placed, List<RegionPool> pools, Region region, DeployedObjects objects) {
    if (pools.isEmpty() || placed.workload().pod().isEmpty()) {
      return new Judged(placed, List.of());
    }
    Scheduler scheduler = scheduler(placed, region.extendedResourceToleration());
    List<Verdict> verdicts = new ArrayList<>(pools.size());
    for (RegionPool pool : pools) {
      verdicts.add(scheduler.judge(pool.open()));
    }
    return new Judged(placed, verdicts);
  }

  static Scheduler scheduler(Placed placed, boolean extendedResources) {
    return new Scheduler(
        placed.workload().pod().orElseThrow(), placed.placement(), extendedResources);
  }

  /** Whether some pool takes it, on no assumption but that of Linux on amd64. */
  public boolean surelyHasPool() {
    for (Verdict verdict : verdicts) {
      if (verdict.mayRun() && !verdict.isDoubtful()) {
        return true;
      }
    }
    return false;
  }

  public boolean mayRunOn(int pool) {
    return !verdicts.isEmpty() && verdicts.get(pool).mayRun();
  }
}
