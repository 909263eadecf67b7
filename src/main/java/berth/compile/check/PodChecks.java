package berth.compile.check;

import berth.model.scheduling.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Checks what admission and other pods mean for each pod. */
public final class PodChecks {
  private PodChecks() {}

  public static void check(JudgedRegion region, Findings findings) {
    List<Judged> running = new ArrayList<>();
    for (Judged judged : region.workloads()) {
      IgnoredBySync.check(judged, region, findings);
      if (judged.placed().workload().pod().isPresent()) {
        InvalidPlacement.check(judged, findings);
        MisplacedFields.check(judged, region, findings);
        if (hasKnownPools(judged)) {
          running.add(judged);
        }
      }
    }
    for (Judged judged : running) {
      StrandedDaemonPods.check(judged, region, findings);
      TimedTolerations.check(judged, region, findings);
      WrongNodeKinds.check(judged, region, findings);
      VolumeZones.check(judged, region, findings);
    }
    PortClashes.check(running, region, findings);
    new Crowding(running, region, findings).check();
  }

  /** The others start no pod, or have a finding of {@link PoolChecks}. */
  private static boolean hasKnownPools(Judged judged) {
    boolean somewhere = false;
    for (Verdict verdict : judged.verdicts()) {
      somewhere |= verdict.mayRun();
    }
    return somewhere
        && !judged.placed().workload().isDormant()
        && judged.admission().unseen().isEmpty();
  }
}
