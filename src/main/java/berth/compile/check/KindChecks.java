package berth.compile.check;

/** Checks the pods that controllers make. */
public final class KindChecks {
  private KindChecks() {}

  public static void check(JudgedRegion region, Findings findings) {
    BuildEngines.check(region, findings);
  }
}
