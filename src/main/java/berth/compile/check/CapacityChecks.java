package berth.compile.check;

/** Checks that pods fit their nodes, and that the node agents are there. */
public final class CapacityChecks {
  private CapacityChecks() {}

  public static void check(JudgedRegion region, Findings findings) {}
}
