package berth.compile.platform.charts;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Release;
import berth.load.Release.Sight;
import berth.model.policy.Match;
import berth.model.workload.Workload;
import java.util.List;

/**
 * A release that berth has not rendered. What the app says of it is written, and proves nothing.
 */
public record UnseenRelease(Release release, Sight.Unseen why, List<Carrier> described)
    implements Carrier {
  @Override
  public List<Workload> workloads() {
    return described.stream().flatMap(carrier -> carrier.workloads().stream()).toList();
  }

  @Override
  public void write(Delivery delivery) {
    Diagnostic unproved =
        Diagnostic.of(
            Code.UNSEEN_PLACEMENT,
            delivery.app().position(),
            "berth knows the pods of "
                + release.manifest()
                + " only as they are described, because "
                + why.reason(),
            why.remedy());
    List<Workload> workloads =
        workloads().isEmpty() ? OpaqueRelease.of(release, why).workloads() : workloads();
    for (Workload workload : workloads) {
      delivery
          .proof()
          .leaveOut(
              new Match.Subject(delivery.app().name(), workload, workload.platformRole()),
              unproved);
    }
    described.forEach(carrier -> carrier.write(delivery));
  }
}
