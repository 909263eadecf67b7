package berth.compile.platform.binder;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.patch.ReleaseEdits;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Mounts;
import berth.compile.platform.Resources;
import berth.compile.platform.StartedPod;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Release;
import berth.load.ValueRole;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Preference;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.Workload;
import berth.yaml.JsonWriter;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The build pods of one BinderHub. A selector goes into its settings. It has none for tolerations
 * or affinity, so those go into a hook.
 *
 * @param agents the DaemonSets that have {@link BinderConfig#SHARED_SELECTOR} as their selector
 * @param release as BinderHub's chart sees it; empty for a base of manifests
 */
record BuildPods(
    Mounts binder,
    BinderConfig config,
    StartedPod pod,
    List<Workload> agents,
    Optional<Release> release)
    implements Carrier {
  private static final Pointer HOOK = Pointer.of("extraConfig", "berth-placement");

  @Override
  public List<Workload> workloads() {
    return List.of(pod.workload());
  }

  @Override
  public Map<Workload, List<Pointer>> placingValues() {
    return release.map(chart -> Map.of(pod.workload(), selectors(chart))).orElse(Map.of());
  }

  private static List<Pointer> selectors(Release chart) {
    return List.of(chart.pathTo(BinderConfig.SELECTOR), chart.pathTo(BinderConfig.SHARED_SELECTOR));
  }

  @Override
  public void write(Delivery delivery) {
    if (release.isEmpty()) {
      pod.refuseInBase(
          delivery,
          field ->
              Optional.of(config.selector().dotted()).filter(any -> field == Field.NODE_SELECTOR));
      return;
    }
    Release chart = release.get();
    ReleaseEdits edits = delivery.edits().of(chart);
    Placed placed = delivery.placed(pod.workload());
    List<SourcedSetting> changes = pod.vet(delivery);
    placeAgents(chart, edits.values(), delivery);
    if (pod.doubt().isPresent()) {
      return;
    }
    Map<String, String> selector = placed.placement().nodeSelector();
    boolean selected = selectorIn(edits.values().result().at(chart.valuesAt())).equals(selector);
    List<Setting> hooked = SourcedSetting.settings(changes);
    hooked.removeIf(Selection.class::isInstance);
    if (!config.hasExecutors() && !(selected && hooked.isEmpty())) {
      delivery.reportUnseen(
          placed,
          Diagnostic.of(
              Code.CANNOT_PLACE,
              delivery.app().position(),
              "a chart of BinderHub from before 2023 gives builds only the selector of its"
                  + " DaemonSets",
              "Upgrade the chart, or " + pod.exclusion() + "."));
      return;
    }
    if (!selected) {
      select(chart, edits.values(), placed);
    }
    String hook = hooked.isEmpty() ? "" : hook(Placement.NONE.with(hooked));
    if (!hook.isEmpty()) {
      edits.values().put(chart.pathTo(HOOK), hook);
    }
    delivery.edits().restarts(chart, binder.owner().name(), Pointer.ROOT);
    delivery.explain(chart.manifest(), changes);
    edits.expect(
        "the placement of " + pod.workload().id(),
        objects -> {
          Node values = BinderConfig.read(binder, objects).values();
          return selectorIn(values).equals(selector)
              && values.at(HOOK).text().strip().equals(hook.strip());
        });
  }

  private Map<String, String> selectorIn(Node values) {
    Pointer path = new BinderConfig(values, config.isService(), config.holder()).selector();
    return SourcedSetting.placement(ValueRole.NODE_SELECTOR.fieldsAt(path).read(values))
        .nodeSelector();
  }

  /** They have no selector of their own among the values, so they must all want the same. */
  private void placeAgents(Release chart, Patch values, Delivery delivery) {
    List<List<Setting>> wanted =
        delivery.placed(agents).stream().map(BuildPods::selections).distinct().toList();
    if (wanted.size() == 1) {
      PlacementPatch.write(
          values,
          ValueRole.NODE_SELECTOR.fieldsAt(chart.pathTo(BinderConfig.SHARED_SELECTOR)),
          wanted.get(0));
    }
  }

  private static List<Setting> selections(Placed placed) {
    return SourcedSetting.settings(placed.changes()).stream()
        .filter(Selection.class::isInstance)
        .toList();
  }

  private void select(Release chart, Patch values, Placed placed) {
    Pointer own = chart.pathTo(BinderConfig.SELECTOR);
    if (values.result().at(own).isPresent()) {
      PlacementPatch.write(values, ValueRole.NODE_SELECTOR.fieldsAt(own), selections(placed));
    } else {
      // It replaces the selector of a lower rank, so it holds a copy of that.
      values.put(own, placed.placement().nodeSelector());
    }
  }

  private static String hook(Placement added) {
    Object placement =
        Nodes.map(
            "tolerations",
            added.tolerations().stream().map(Toleration::toValue).toList(),
            "required",
            added.required().toValue(),
            "preferred",
            added.preferred().stream().map(Preference::toValue).toList());
    return Resources.text(BuildPods.class, "hook.py")
        + "\n\n_berth_place_builds("
        + JsonWriter.writeForCluster(placement).strip()
        + ")\n";
  }
}
