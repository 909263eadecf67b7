package berth.compile;

import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.patch.Edits;
import berth.compile.patch.PatchSet;
import berth.compile.resolve.Gating;
import berth.load.LoadedApp;
import berth.load.charts.ChartLock;
import berth.model.policy.App;
import berth.model.policy.Region;
import berth.model.scheduling.Setting;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Function;

/** Where every workload of every region runs, and how it gets there. All output renders this. */
public record Plan(List<RegionPlan> regions) {

  /**
   * One region.
   *
   * @param unjudged the names of what there was no data to judge, by sort
   * @param documents YAML values to write beside the overlays, by file name
   */
  public record RegionPlan(
      Region region,
      Gating gating,
      JudgedRegion judged,
      SortedMap<String, SortedSet<String>> unjudged,
      List<AppPlan> apps,
      Map<String, Object> documents,
      ChartLock lock) {
    public String name() {
      return region.name();
    }

    /** The same, with more workloads unproved. */
    public RegionPlan leavingOut(Function<AppPlan, List<Workload>> more) {
      List<AppPlan> changed = new ArrayList<>();
      for (AppPlan app : apps) {
        Set<Workload> unproved = new HashSet<>(app.unproved());
        unproved.addAll(gating.pools().isEmpty() ? List.of() : more.apply(app));
        changed.add(
            new AppPlan(
                app.loaded(),
                app.workloads(),
                unproved,
                app.objects(),
                app.patches(),
                app.configMaps(),
                app.rendered()));
      }
      return new RegionPlan(region, gating, judged, unjudged, changed, documents, lock);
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
   * @param objects the object that each workload comes from: its own, or else its release's
   * @param rendered how each rendered release gets its placement
   */
  public record AppPlan(
      LoadedApp loaded,
      List<Judged> workloads,
      Set<Workload> unproved,
      Map<Workload, Manifest> objects,
      PatchSet patches,
      List<Edits.ConfigMap> configMaps,
      List<PlacedRelease> rendered) {
    public App app() {
      return loaded.app();
    }

    public String name() {
      return app().name();
    }

    /** Empty for a {@code chart} app, and for one that was reached from the entry. */
    public Optional<Base> base() {
      return loaded.base();
    }

    /** What carries a change to a rendered chart's pod, such as "the value `web.tolerations`". */
    public Optional<String> routeOf(Workload workload, Setting change) {
      return rendered.stream()
          .map(release -> release.routes().getOrDefault(workload, Map.of()).get(change))
          .filter(Objects::nonNull)
          .findFirst();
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
