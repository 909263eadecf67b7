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
import berth.render.kustomize.Base;
import berth.yaml.YamlReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The apps' workloads before any rule, as the compiler finds them. */
record Inventory(Map<String, List<Workload>> byApp) {
  /** Stands for all the apps that an entry leads to. */
  static final String ENTRY = "";

  /** Faults are left to the check of the finished policy, which has lines to point at. */
  static Inventory of(Project project, RegionContents contents) {
    Map<String, List<Workload>> byApp = new TreeMap<>();
    for (AppDraft app : contents.apps()) {
      byApp.put(
          app.name(),
          survey(project, RegionDraft.survey(Optional.empty(), List.of(app)), app.base()));
    }
    if (contents.entry().isPresent()) {
      byApp.put(
          ENTRY,
          survey(project, RegionDraft.survey(contents.entry(), List.of()), Optional.empty()));
    }
    return new Inventory(byApp);
  }

  private static List<Workload> survey(Project project, RegionDraft region, Optional<Base> base) {
    Source text = Source.derivedFrom(region.name(), PolicyText.of(region));
    Policies policies = PolicyReader.read(YamlReader.documents(text), new Diagnostics());
    return Pipeline.workloads(project, policies, base);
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
