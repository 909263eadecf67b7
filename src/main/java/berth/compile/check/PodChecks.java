package berth.compile.check;

/** Checks what admission and other pods mean for each pod. */
public final class PodChecks {
  private PodChecks() {}

  public static void check(JudgedRegion region, Findings findings) {}
}
