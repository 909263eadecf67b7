package berth.init;

import berth.diagnostic.Diagnostics;
import berth.diagnostic.Source;
import berth.model.policy.Policies;
import berth.model.policy.PolicyReader;
import berth.model.scheduling.Placement;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.yaml.YamlReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The apps' workloads before any rule, as the compiler finds them. */
record Inventory(Map<String, List<Workload>> byApp) {
  /** Faults are left to the check of the finished policy, which has lines to point at. */
  static Inventory of(Project project, List<AppDraft> apps) {
    Map<String, List<Workload>> byApp = new TreeMap<>();
    for (AppDraft app : apps) {
      Diagnostics ignored = new Diagnostics();
      String text = PolicyText.of(RegionDraft.ofApps("survey", List.of(app)));
      Policies policies =
          PolicyReader.read(YamlReader.documents(Source.derivedFrom(app.path(), text)), ignored);
      byApp.put(app.name(), Pipeline.workloads(project, policies, app.base()));
    }
    return new Inventory(byApp);
  }

  List<Workload> workloadsOf(String app) {
    return byApp.getOrDefault(app, List.of());
  }

  List<Workload> all() {
    return byApp.values().stream().flatMap(List::stream).toList();
  }

  List<String> appsWith(Predicate<Workload> test) {
    return byApp.keySet().stream().filter(app -> workloadsOf(app).stream().anyMatch(test)).toList();
  }

  List<String> appsWith(PlatformRole platformRole) {
    return appsWith(workload -> workload.platformRole() == platformRole);
  }

  /** The node labels that decide where some workload may run. */
  Set<String> selectedLabels() {
    Set<String> keys = new TreeSet<>();
    for (Workload workload : all()) {
      Placement placement = workload.placement();
      keys.addAll(placement.nodeSelector().keySet());
      placement
          .required()
          .terms()
          .forEach(term -> term.labels().forEach(one -> keys.add(one.key())));
    }
    return keys;
  }
}
