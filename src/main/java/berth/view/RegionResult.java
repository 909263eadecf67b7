package berth.view;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.capacity.Capacity;
import berth.compile.resolve.RegionPool;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What berth found in one region. Every format of {@code explain} renders this. */
public record RegionResult(RegionPlan plan, List<WorkloadResult> workloads) {
  public static RegionResult of(RegionPlan plan) {
    return of(plan, plan.apps());
  }

  /** With the workloads of these apps alone. */
  public static RegionResult of(RegionPlan plan, List<AppPlan> apps) {
    Capacity capacity = new Capacity(plan.judged());
    List<WorkloadResult> workloads = new ArrayList<>();
    for (AppPlan app : apps) {
      List<String> labels = app.labels();
      for (int i = 0; i < labels.size(); i++) {
        workloads.add(
            new WorkloadResult(plan, app, labels.get(i), app.workloads().get(i), capacity));
      }
    }
    return new RegionResult(plan, workloads);
  }

  String name() {
    return plan.name();
  }

  List<RegionPool> pools() {
    return plan.gating().pools();
  }

  /** An app without workloads is not among them. */
  Map<String, List<WorkloadResult>> byApp() {
    Map<String, List<WorkloadResult>> apps = new LinkedHashMap<>();
    workloads.forEach(one -> apps.computeIfAbsent(one.app(), k -> new ArrayList<>()).add(one));
    return apps;
  }
}
