package berth.compile.platform.charts;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Release;
import berth.model.policy.ReleaseHints.ChartPod;
import berth.model.workload.Workload;
import java.util.List;

/**
 * Pods that a rendered chart starts later, as the app describes them.
 *
 * @param unused those whose values no rendered object holds
 */
record LaterPods(Release release, ChartPods pods, List<ChartPod> unused) implements Carrier {
  @Override
  public List<Workload> workloads() {
    return pods.workloads();
  }

  @Override
  public void write(Delivery delivery) {
    for (ChartPods.Slot slot : pods.slots()) {
      slot.fields().all().forEach(value -> delivery.edits().of(release).reserve(value));
      if (unused.stream().anyMatch(pod -> pod.name().equals(slot.workload().id().part()))) {
        Placed placed = delivery.placed(slot.workload());
        Diagnostic report =
            Diagnostic.of(
                placed.changes().isEmpty() ? Code.UNSEEN_PLACEMENT : Code.CANNOT_PLACE,
                release.hints().position(),
                "the chart "
                    + release.chart()
                    + " makes no use of the values that the app names for it",
                "Correct the paths, or remove the entry: the chart's own pods need none.");
        delivery.reportUnseen(placed, report);
      }
    }
    pods.write(delivery);
  }
}
