package berth.against;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.resolve.RegionPool;
import berth.inventory.found.Conventions;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Placement;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What one region makes of labels and taints.
 *
 * @param askedLabels the keys by which its workloads tell nodes apart
 * @param gates the tolerations that only its pullers may hold
 * @param startupKeys the keys of the startup taints that its pools declare
 */
record RegionKeys(Set<String> askedLabels, List<Toleration> gates, Set<String> startupKeys) {
  static RegionKeys of(RegionPlan plan) {
    Set<String> asked = new TreeSet<>();
    for (Judged judged : plan.workloads()) {
      asked.addAll(labelsAskedBy(judged));
    }
    asked.remove(Nodeset.HOSTNAME);
    Set<String> startup = new TreeSet<>();
    for (RegionPool pool : plan.gating().pools()) {
      pool.declared().startupTaints().forEach(taint -> startup.add(taint.key()));
    }
    return new RegionKeys(
        asked, SourcedSetting.placement(plan.gating().exclusive()).tolerations(), startup);
  }

  /** With what admission adds. */
  static Placement placementOf(Judged judged) {
    return judged.placed().placement().with(SourcedSetting.settings(judged.admission().added()));
  }

  static Set<String> labelsAskedBy(Judged judged) {
    return placementOf(judged).labelKeys();
  }

  boolean isGate(Taint taint) {
    return gates.stream().anyMatch(gate -> gate.tolerates(taint));
  }

  boolean isPassing(Taint taint) {
    return Conventions.isPassing(taint)
        || Taint.isKnownGate(taint.key())
        || startupKeys.contains(taint.key());
  }

  List<Taint> lasting(List<Taint> taints) {
    return taints.stream().filter(taint -> !isGate(taint) && !isPassing(taint)).toList();
  }

  /** Whether declaring the label changes some verdict. Kubernetes' own are assumed anyway. */
  boolean needsDeclaring(String key) {
    return askedLabels.contains(key)
        && !new Nodeset(new TreeMap<>(), List.of()).mayHaveUndeclared(key);
  }
}
