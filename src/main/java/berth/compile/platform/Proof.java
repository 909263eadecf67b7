package berth.compile.platform;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Match;
import berth.model.workload.Workload;
import java.util.HashSet;
import java.util.Set;

/** Collects the workloads of one app that berth cannot vouch for, and says why. */
public final class Proof {
  private final boolean hasPools;
  private final Diagnostics diagnostics;
  private final Set<Workload> unproved = new HashSet<>();

  public Proof(boolean hasPools, Diagnostics diagnostics) {
    this.hasPools = hasPools;
    this.diagnostics = diagnostics;
  }

  /** For a workload whose diagnostic stands whether or not the region has pools. */
  public void leaveOut(Workload workload) {
    unproved.add(workload);
  }

  /** Without pools there is no proof to fall short of, so the warning is not given. */
  public void leaveOut(Match.Subject subject, Diagnostic why) {
    if (unproved.add(subject.workload()) && hasPools) {
      diagnostics.add(why.concerning(subject.toString()));
    }
  }

  public Set<Workload> unproved() {
    return hasPools ? Set.copyOf(unproved) : Set.of();
  }
}
