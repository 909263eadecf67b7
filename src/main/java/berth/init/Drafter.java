package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.inventory.found.Conventions;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Names;
import berth.inventory.input.ClusterFiles;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.pipeline.Project;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;

/** Puts the bases, the nodes and the imported settings together as regions. */
final class Drafter {
  private final Project project;
  private final Request request;
  private final Diagnostics diagnostics;
  private final List<Toleration> exclusive = new ArrayList<>();
  private final Optional<EntryDraft> entry;
  private final List<AppDraft> apps;
  private final Inventory inventory;

  Drafter(Project project, Request request, RegionContents contents, Diagnostics diagnostics) {
    this.project = project;
    this.request = request;
    this.diagnostics = diagnostics;
    this.apps = new ArrayList<>(contents.apps());
    this.entry = contents.entry();
    this.inventory = Inventory.of(project, contents);
  }

  List<RegionDraft> draft(ClusterFiles given) {
    for (Workload workload : inventory.all()) {
      if (workload.platformRole().isPuller()) {
        workload.placement().tolerations().stream().filter(this::isHubsGate).forEach(this::reserve);
      }
    }
    List<RuleDraft> hubRules = hubRules();
    Map<String, Node> onyxia =
        request
            .onyxiaRegions()
            .map(file -> OnyxiaRegions.read(project.root(), file, project.regions()))
            .orElse(Map.of());
    Collection<String> names = names(onyxia.keySet(), given);
    PoolDrafts pools =
        PoolDrafts.of(
            given,
            project,
            request,
            names.iterator().next(),
            inventory.selectedLabels(),
            this::isGate,
            diagnostics);
    for (FoundPool pool : pools.all()) {
      pool.gates().stream()
          .filter(gate -> !isReserved(gate))
          .forEach(gate -> reserve(gate.toleration()));
    }
    Map<String, String> pullers = pullers();
    if (pullers.isEmpty() && !exclusive.isEmpty()) {
      notImported(
          "the gate is written as a comment, because no app has a continuous image puller",
          (entry.isPresent()
                  ? "Once the entry leads to the hub,"
                  : "Add the hub's base under `apps`, then")
              + " take the `#` off `prePuller` and `gated`.");
    }
    boolean deployed = !inventory.appsWith(PlatformRole.LAUNCHED).isEmpty();
    List<RegionDraft> regions = new ArrayList<>();
    for (String name : names) {
      Optional<RuleDraft> services =
          Optional.ofNullable(onyxia.get(name)).flatMap(one -> OnyxiaRegions.rule(one, deployed));
      List<RuleDraft> rules = new ArrayList<>(hubRules);
      services.ifPresent(rules::add);
      regions.add(
          new RegionDraft(
              name, entry, apps, pools, rules, exclusive, pullers, services.isPresent()));
    }
    if (!onyxia.isEmpty() && regions.stream().noneMatch(RegionDraft::onyxia)) {
      notImported(
          "no Onyxia region sets a `nodeSelector` or `tolerations`",
          "They would be under `services.defaultConfiguration`, which had them up to Onyxia 8.");
    } else if (!onyxia.isEmpty() && !deployed) {
      notDeployed("Onyxia");
    }
    return regions;
  }

  private List<RuleDraft> hubRules() {
    List<String> hubs = inventory.appsWith(PlatformRole.CORE);
    List<RuleDraft> rules = new ArrayList<>();
    Map<String, Node> files = HubFiles.read(project.root(), request.hubValues(), hubs);
    files.forEach(
        (app, values) -> {
          HubRules.gates(values).forEach(this::reserve);
          for (RuleDraft rule : new HubRules(values, app, inventory.workloadsOf(app)).rules()) {
            String name = hubs.size() > 1 ? app + "-" + rule.name() : rule.name();
            rules.add(new RuleDraft(name, rule.origin(), rule.scope(), rule.settings()));
          }
        });
    if (!request.hubValues().isEmpty() && rules.isEmpty() && exclusive.isEmpty()) {
      notImported(
          "the JupyterHub values set no selector, toleration or affinity that a rule could hold",
          "Profiles stay in the values: berth reads them from the hub's base.");
    } else if (!rules.isEmpty() && hubs.isEmpty()) {
      notDeployed("JupyterHub");
    }
    return rules;
  }

  /** Also gives a hub whose base does not show its namespace the one in its gate's key. */
  private Map<String, String> pullers() {
    Map<String, String> pullers = new TreeMap<>();
    List<String> hubs = inventory.appsWith(PlatformRole.CONTINUOUS_PULLER);
    List<String> inKeys =
        exclusive.stream()
            .map(gate -> Conventions.PULLER_GATE.matcher(gate.key()))
            .filter(Matcher::matches)
            .map(key -> key.group(1))
            .distinct()
            .toList();
    if (hubs.size() == 1 && inKeys.size() == 1) {
      apps.replaceAll(
          app ->
              hubs.contains(app.name()) && app.namespace().isEmpty()
                  ? app.inNamespace(inKeys.get(0))
                  : app);
    }
    for (String hub : hubs) {
      inventory.workloadsOf(hub).stream()
          .filter(workload -> workload.platformRole() == PlatformRole.CONTINUOUS_PULLER)
          .forEach(puller -> pullers.put(hub, puller.id().namespace() + "." + puller.id().name()));
    }
    return pullers;
  }

  private Collection<String> names(Collection<String> imported, ClusterFiles given) {
    Collection<String> names = imported.isEmpty() ? project.regions() : imported;
    if (names.size() > 1 && !given.names().isEmpty()) {
      throw new Failure(
          Code.USAGE,
          "pools are of one cluster, but the regions are " + String.join(", ", names),
          "Run `berth init --region NAME` once for each, with its own pools.");
    }
    List<String> located =
        given.nodes().stream()
            .map(node -> node.labels().getOrDefault(Conventions.REGION_LABEL, ""))
            .distinct()
            .toList();
    return names.isEmpty()
        ? List.of(
            entry
                .flatMap(one -> Layout.regionOf(one.path()))
                .orElse(Names.from(located.size() == 1 ? located.get(0) : "", "main")))
        : names;
  }

  /** A base does not say which of a puller's tolerations are its alone, so only this is certain. */
  private boolean isHubsGate(Toleration toleration) {
    return Conventions.PULLER_GATE.matcher(toleration.key()).matches();
  }

  private boolean isGate(Taint taint) {
    return isReserved(taint) || isHubsGate(taint.toleration());
  }

  private boolean isReserved(Taint taint) {
    return exclusive.stream().anyMatch(toleration -> toleration.tolerates(taint));
  }

  private void reserve(Toleration toleration) {
    if (!toleration.isAmong(exclusive)) {
      exclusive.add(toleration);
    }
  }

  private void notDeployed(String platform) {
    notImported(
        "no app holds " + platform + ", so its rules have nothing to act on yet",
        "Add its base under `apps`, then remove the rules' `optional: true`.");
  }

  private void notImported(String message, String remedy) {
    diagnostics.add(Diagnostic.of(Code.NOT_IMPORTED, message, remedy));
  }
}
