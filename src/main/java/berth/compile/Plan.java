package berth.compile;

import berth.compile.check.Judged;
import berth.compile.patch.Edits;
import berth.compile.patch.PatchSet;
import berth.compile.resolve.Gating;
import berth.model.policy.App;
import berth.model.policy.Region;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.kustomize.Base;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where every workload of every region runs, and how it gets there. All output renders this. */
public record Plan(List<RegionPlan> regions) {
  /**
   * One region.
   *
   * @param documents YAML values to write beside the overlays, by file name
   */
  public record RegionPlan(
      Region region, Gating gating, List<AppPlan> apps, Map<String, Object> documents) {
    public String name() {
      return region.name();
    }

    public List<Judged> workloads() {
      List<Judged> all = new ArrayList<>();
      for (AppPlan app : apps) {
        all.addAll(app.workloads());
      }
      return all;
    }
  }

  /**
   * One overlay.
   *
   * @param unproved what berth cannot show to have a pool; empty in a region without pools
   */
  public record AppPlan(
      App app,
      Base base,
      List<Judged> workloads,
      Set<Workload> unproved,
      PatchSet patches,
      List<Edits.ConfigMap> configMaps) {
    public String name() {
      return app.name();
    }

    /** The workloads' names, in their order, with the namespace where two would be alike. */
    public List<String> labels() {
      List<String> labels = new ArrayList<>();
      Set<String> seen = new HashSet<>();
      Set<String> repeated = new HashSet<>();
      for (Judged judged : workloads) {
        String label = judged.placed().workload().id().toString();
        labels.add(label);
        if (!seen.add(label)) {
          repeated.add(label);
        }
      }
      for (int i = 0; i < labels.size() && !repeated.isEmpty(); i++) {
        WorkloadId id = workloads.get(i).placed().workload().id();
        labels.set(
            i,
            repeated.contains(labels.get(i)) ? id + "@" + id.namespaceOrDefault() : labels.get(i));
      }
      return labels;
    }
  }
}
