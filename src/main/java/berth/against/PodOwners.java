package berth.against;

import berth.compile.check.Judged;
import berth.inventory.cluster.ClusterPod;
import berth.inventory.cluster.ClusterPod.Owner;
import berth.inventory.cluster.ClusterPod.Template;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which of a region's workloads a running pod is of. */
final class PodOwners {
  private final Map<Owner, List<Judged>> byOwner = new HashMap<>();
  private final Map<String, List<Judged>> byComponent = new HashMap<>();

  PodOwners(List<Judged> workloads) {
    for (Judged judged : workloads) {
      Workload workload = judged.placed().workload();
      byOwner
          .computeIfAbsent(
              new Owner(workload.id().kind(), workload.id().name()), key -> new ArrayList<>())
          .add(judged);
      String component =
          workload
              .labels()
              .getOrDefault(
                  "component", workload.labels().getOrDefault("app.kubernetes.io/component", ""));
      // A platform starts these itself, so they have no controller.
      if (workload.platformRole().isOnDemand() && !component.isEmpty()) {
        byComponent.computeIfAbsent(component, key -> new ArrayList<>()).add(judged);
      }
    }
  }

  /** Several where an object has several sorts of pod, or a hub several profiles. */
  List<Judged> of(ClusterPod pod) {
    Template template = pod.template();
    List<Judged> candidates =
        new ArrayList<>(byOwner.getOrDefault(new Owner("Pod", pod.name()), List.of()));
    template.owners().forEach(owner -> candidates.addAll(byOwner.getOrDefault(owner, List.of())));
    candidates.addAll(byComponent.getOrDefault(template.component(), List.of()));
    List<Judged> own = in(template.namespace(), candidates);
    // A workload that names no namespace may be deployed to any.
    return own.isEmpty() ? in("", candidates) : own;
  }

  private static List<Judged> in(String namespace, List<Judged> workloads) {
    return workloads.stream()
        .filter(one -> one.placed().workload().id().namespace().equals(namespace))
        .toList();
  }
}
