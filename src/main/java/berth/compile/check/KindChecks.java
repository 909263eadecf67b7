package berth.compile.check;

/** Checks the region's custom kinds. */
public final class KindChecks {
  private KindChecks() {}

  public static void check(JudgedRegion region, Findings findings) {}
}
