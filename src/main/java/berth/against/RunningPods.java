package berth.against;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.resolve.Gating;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.inventory.cluster.ClusterPod;
import berth.inventory.cluster.ClusterPod.Template;
import berth.model.scheduling.Placement;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A cluster's pods, sorted into those of the region's workloads and the strays. */
final class RunningPods {
  /** Pods of one template, and the workloads that they may be of. */
  private record Group(Template template, List<Judged> workloads, List<ClusterPod> pods) {}

  private final RegionPlan plan;
  private final List<Group> groups = new ArrayList<>();
  private final List<ClusterPod> strays = new ArrayList<>();

  RunningPods(RegionPlan plan, List<ClusterPod> pods) {
    this.plan = plan;
    PodOwners owners = new PodOwners(plan.workloads());
    IdentityHashMap<Template, Map<List<String>, Group>> known = new IdentityHashMap<>();
    for (ClusterPod pod : pods) {
      List<Judged> workloads = owners.of(pod);
      known
          .computeIfAbsent(pod.template(), any -> new HashMap<>(2))
          .computeIfAbsent(
              workloads.stream().limit(1).map(one -> one.placed().subject().key()).toList(),
              key -> {
                Group group = new Group(pod.template(), workloads, new ArrayList<>());
                groups.add(group);
                return group;
              })
          .pods()
          .add(pod);
      if (workloads.isEmpty()) {
        strays.add(pod);
      }
    }
  }

  List<ClusterPod> strays() {
    return strays;
  }

  /** The pods that a gate waits for. */
  List<ClusterPod> pullers() {
    return groups.stream()
        .filter(
            group ->
                group.workloads().stream()
                    .anyMatch(one -> Gating.canHoldGate(one.placed().subject())))
        .flatMap(group -> group.pods().stream())
        .toList();
  }

  /** Reports the pods that hold a gate's toleration, and those that are not placed as planned. */
  void check(Diagnostics diagnostics) {
    for (Group group : groups) {
      Placement actual = SourcedSetting.placement(group.template().settings());
      List<Diagnostic> findings = new ArrayList<>(pastTheGate(group, actual));
      if (!group.workloads().isEmpty()) {
        PlannedPods.compare(actual, group.workloads()).ifPresent(findings::add);
      }
      for (Diagnostic finding : findings) {
        group.pods().forEach(pod -> diagnostics.add(finding.concerning("pod " + pod)));
      }
    }
  }

  private List<Diagnostic> pastTheGate(Group group, Placement actual) {
    List<Diagnostic> findings = new ArrayList<>();
    for (SourcedSetting exclusive : plan.gating().exclusive()) {
      Toleration gate = (Toleration) exclusive.setting();
      if (group.workloads().stream()
          .anyMatch(
              one -> !plan.gating().forbiddenTo(one.placed().subject()).contains(exclusive))) {
        continue;
      }
      // A cloud's own node agents tolerate every taint, and must.
      boolean agent = group.workloads().isEmpty() && group.template().isPerNode();
      actual.tolerations().stream()
          .filter(one -> one.overlaps(gate) && !(agent && one.key().isEmpty()))
          .findFirst()
          .ifPresent(
              held ->
                  findings.add(
                      Diagnostic.of(
                          Code.POD_PASSES_GATE,
                          exclusive.position(),
                          "it tolerates `"
                              + gate.key()
                              + "`, which only image pullers may, through "
                              + held.describe(),
                          "Remove that toleration from whatever makes the pod.")));
    }
    return findings;
  }
}
