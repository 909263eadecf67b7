package berth.compile.check;

import berth.compile.check.agents.AgentChecks;
import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.FitCheck;

/** Checks that pods fit their nodes, that the node agents are there, and that empty pools grow. */
public final class CapacityChecks {
  private CapacityChecks() {}

  public static void check(JudgedRegion region, Findings findings) {
    if (region.pools().isEmpty()) {
      return;
    }
    Capacity capacity = new Capacity(region);
    FitCheck.check(region, capacity, findings);
    AgentChecks.check(region, capacity, findings);
    ScaleFromZero.check(region, capacity, findings);
    ImportedPools.check(region, findings);
  }
}
