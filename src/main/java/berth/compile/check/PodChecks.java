package berth.compile.check;

import berth.compile.check.capacity.Capacity;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Verdict;
import berth.yaml.Node;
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
    if (running.isEmpty()) {
      return;
    }
    Capacity capacity = new Capacity(region);
    running.replaceAll(
        judged ->
            needsCertainNodes(judged, region)
                ? RoomyPools.narrow(judged, region, capacity)
                : judged);
    for (Judged judged : running) {
      StrandedDaemonPods.check(judged, region, findings);
      TimedTolerations.check(judged, region, findings);
      WrongNodeKinds.check(judged, region, findings);
      new VolumeZones(judged, region).check(findings);
      noteUnjudged(judged, findings);
    }
    PortClashes.check(running, region, findings);
    new Crowding(running, region, findings).check();
  }

  /** Any other pod is content with whichever node has room. */
  private static boolean needsCertainNodes(Judged judged, JudgedRegion region) {
    return Crowding.mindsOtherPods(judged) || new VolumeZones(judged, region).confines();
  }

  /** Each of these can keep a pod Pending, for reasons that only the cluster shows. */
  private static void noteUnjudged(Judged judged, Findings findings) {
    Node spec = judged.spec();
    if (!spec.get("affinity", "podAffinity", RequiredAffinity.FIELD).items().isEmpty()) {
      findings.noData("workloads with required affinity to other pods", judged.placed().toString());
    }
    if (!spec.get("resourceClaims").items().isEmpty()) {
      findings.noData("workloads with resource claims", judged.placed().toString());
    }
    if (!spec.get("schedulingGates").items().isEmpty()) {
      findings.noData("workloads with scheduling gates", judged.placed().toString());
    }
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
