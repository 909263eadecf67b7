package berth.against;

import berth.compile.check.Judged;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Placement;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Toleration;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds the running pods of a region's workloads against the plan. */
final class PlannedPods {
  /** Other controllers add selectors of their own to the pods that they make. */
  private static final Set<String> COPIED_AS_WRITTEN =
      Set.of("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Pod");

  private PlannedPods() {}

  /** A finding, unless the placement is that of one of the workloads that the pod may be of. */
  static Optional<Diagnostic> compare(Placement actual, List<Judged> workloads) {
    Judged nearest =
        Collections.min(workloads, Comparator.comparing(one -> differences(actual, one).size()));
    List<String> differences = differences(actual, nearest);
    if (differences.isEmpty()) {
      return Optional.empty();
    }
    Diagnostic warning =
        Diagnostic.of(
            Code.POD_DIFFERS,
            nearest.placed().workload().position(),
            "its placement is not what the plan gives " + nearest.placed(),
            "See that the overlay is synced. A pod keeps the placement that it started with, so"
                + " replace an older one.");
    for (String difference : differences) {
      warning = warning.note(difference);
    }
    return Optional.of(warning);
  }

  /** Further tolerations are passed over, as Kubernetes and the clouds add their own. */
  private static List<String> differences(Placement actual, Judged judged) {
    Workload workload = judged.placed().workload();
    List<String> differences = new ArrayList<>();
    if (workload.pod().isEmpty()) {
      return differences;
    }
    for (Setting wanted : judged.placed().placement().settings()) {
      // Admission drops a toleration that another includes, and a DaemonSet's pod has its node for
      // its affinity.
      boolean met =
          wanted instanceof Toleration toleration
              ? actual.tolerations().stream()
                  .anyMatch(one -> one.sameAs(toleration) || one.tolerates(toleration.taint()))
              : actual.has(wanted) || (wanted instanceof RequiredAffinity && workload.isDaemon());
      if (!met) {
        differences.add("it lacks " + wanted.describe());
      }
    }
    if (COPIED_AS_WRITTEN.contains(workload.id().kind()) && judged.admission().unseen().isEmpty()) {
      Placement planned = RegionKeys.placementOf(judged);
      actual
          .nodeSelector()
          .forEach(
              (key, value) -> {
                if (!value.equals(planned.nodeSelector().get(key))) {
                  differences.add("it has " + new Selection(key, value).describe());
                }
              });
      if (!actual.required().isEmpty() && !planned.has(actual.required())) {
        differences.add("it has " + actual.required().describe());
      }
    }
    return differences;
  }
}
