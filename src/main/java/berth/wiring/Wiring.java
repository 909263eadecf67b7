package berth.wiring;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.patch.Edits;
import berth.compile.patch.Operation;
import berth.compile.patch.Patch;
import berth.compile.patch.PatchSet;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.emit.OverlayFiles;
import berth.emit.Overlays;
import berth.load.ArgoSource;
import berth.load.StandIns;
import berth.load.tree.SyncNode;
import berth.load.tree.SyncTree;
import berth.load.tree.SyncedFolder;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import berth.work.Attempt;
import berth.work.Parallel;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Carries a region's placement up its tree. A folder's patches go into the sync object that deploys
 * it, which is an edit of the folder above, and so on up to the entry's Component. Where no patch
 * reaches a sync object, the folder gets a Component of its own, and a chart a value file.
 */
public final class Wiring {
  /** The edits of one object, and their reasons. */
  private record Change(Patch patch, SortedSet<String> reasons) {}

  /** An app whose placement passes through a folder; not {@code open} if it is stopped below. */
  private record Flow(AppPlan app, boolean open) {}

  private record Step(SyncNode node, SyncedFolder folder, Optional<String> component) {}

  private final RegionPlan plan;
  private final SyncTree tree;
  private final String out;
  private final OverlayFiles renderer = new OverlayFiles(path -> path);
  private final Diagnostics diagnostics;
  private final WiringEdits edits;
  private final Map<String, AppPlan> apps = new HashMap<>();
  private final Map<Manifest, Change> changes = new HashMap<>();
  private final Map<SyncedFolder, List<Flow>> flows = new HashMap<>();
  private final Map<SyncedFolder, FolderPlan> folders = new HashMap<>();
  private final Map<String, String> files = new HashMap<>();
  private final Set<String> undeployed = new HashSet<>();

  private Wiring(RegionPlan plan, SyncTree tree, String out, Diagnostics diagnostics) {
    this.plan = plan;
    this.tree = tree;
    this.out = out;
    this.diagnostics = diagnostics;
    this.edits = new WiringEdits(tree);
    plan.apps().forEach(app -> apps.put(app.name(), app));
  }

  /** {@code out} is the output folder, from the project root. */
  public static Wired of(RegionPlan plan, SyncTree tree, String out, Diagnostics diagnostics) {
    return new Wiring(plan, tree, out, diagnostics).wire();
  }

  private Wired wire() {
    String entry = plan.name() + "/" + Overlays.ENTRY_FOLDER;
    files.putAll(
        renderer.component(entry, List.of(), PatchSet.of(Optional.empty(), List.of()), List.of()));
    List<List<SyncNode>> levels = tree.levels();
    for (int depth = levels.size() - 1; depth >= 0; depth--) {
      List<Step> steps = new ArrayList<>();
      for (SyncNode node : levels.get(depth)) {
        appOf(node).ifPresent(app -> takeEdits(node, app));
        node.folders()
            .forEach(folder -> steps.add(new Step(node, folder, componentOf(node, folder))));
      }
      List<Attempt<PatchSet>> patches =
          Parallel.map(steps, step -> Attempt.of(() -> patchesOf(step)));
      for (int i = 0; i < steps.size(); i++) {
        Step step = steps.get(i);
        patches.get(i).then(set -> carry(step, set)).report(diagnostics);
      }
    }
    tree.nodes().forEach(node -> node.folders().forEach(folder -> requireWritten(node, folder)));
    tree.passedOver()
        .forEach(
            other ->
                plan.unjudged()
                    .computeIfAbsent("Applications for other clusters", sort -> new TreeSet<>())
                    .add(other.name()));
    return new Wired(tree, folders, plan.leavingOut(this::undeployedIn), files);
  }

  private Optional<AppPlan> appOf(SyncNode node) {
    return Optional.ofNullable(apps.get(node.app().name()));
  }

  private Change changeOf(Manifest object) {
    return changes.computeIfAbsent(
        object, key -> new Change(new Patch(object.node()), new TreeSet<>()));
  }

  /** {@code written} is the object as a patch finds it. */
  private boolean take(AppPlan app, Manifest object, Node written) {
    Optional<PatchSet.ObjectPatch> patch = app.patches().patchOf(object);
    patch.ifPresent(
        found -> {
          // Flux substitutes after it patches, so a test cannot see a variable's value.
          List<Operation> operations =
              found.operations().stream()
                  .filter(
                      one ->
                          one.changes()
                              || Differences.between(
                                      written.at(one.path()), object.node().at(one.path()))
                                  .isEmpty())
                  .toList();
          requireNoStandIn(object, operations.stream().map(Operation::value).toList());
          changeOf(object).patch().addAll(operations);
          changeOf(object).reasons().addAll(found.reasons());
        });
    return patch.isPresent();
  }

  private void requireNoStandIn(Manifest object, @Nullable Object value) {
    StandIns.in(String.valueOf(value))
        .ifPresent(
            variable ->
                diagnostics.add(
                    Diagnostic.of(
                        Code.HIDDEN_VALUES,
                        object.node().position(),
                        "berth would have to copy a value of "
                            + object
                            + " that depends on the variable "
                            + variable
                            + ", which it cannot read",
                        "Give that variable under the region's `variables`.")));
  }

  /** Whether patches in its sync object reach the folder. */
  private static boolean isReached(SyncNode node, SyncedFolder folder) {
    return node.isPatchable() && folder.heedsSyncObject();
  }

  private List<Flow> flowsOf(SyncedFolder folder) {
    return flows.computeIfAbsent(folder, key -> new ArrayList<>());
  }

  private void takeEdits(SyncNode node, AppPlan app) {
    for (SyncedFolder folder : node.folders()) {
      if (folder.objects().stream()
          .map(object -> take(app, object, folder.beforeSubstitution(object)))
          .toList()
          .contains(true)) {
        flowsOf(folder).add(new Flow(app, true));
      }
    }
    if (node.isPatchable() && node.values().application().equals(node.object())) {
      if (take(app, node.object(), home(node).beforeSubstitution(node.object()))) {
        flowsOf(home(node)).add(new Flow(app, true));
      }
      return;
    }
    for (Pointer source : node.charts()) {
      Attempt.of(() -> writeValues(node, source, app)).report(diagnostics);
    }
  }

  private static SyncedFolder home(SyncNode node) {
    return node.descent().flatMap(SyncNode.Descent::folder).orElseThrow();
  }

  private boolean writeValues(SyncNode node, Pointer source, AppPlan app) {
    Manifest application = node.values().application();
    Node values = AddedValues.of(application, app.patches().built(application), source);
    requireNoStandIn(application, values.value());
    String folder = folderOf(node, source);
    String file = out + "/" + folder + "/" + Overlays.VALUES;
    boolean listed = file.equals(node.values().listed().get(source));
    if (listed || values.isPresent()) {
      files.put(folder + "/" + Overlays.VALUES, renderer.values(folder, app, values));
    }
    if (!listed && values.isPresent()) {
      notDeployed(List.of(new Flow(app, true)), node, edits.listValues(node, source, file));
    }
    return listed;
  }

  /** Of berth's files for one source, from the output folder. */
  private String folderOf(SyncNode node, Pointer source) {
    int inlets = node.folders().size() + node.charts().size();
    return plan.name()
        + "/"
        + node.app().name()
        + (inlets > 1 ? "." + ArgoSource.partOf(source) : "");
  }

  private boolean isEntry(SyncedFolder folder) {
    return tree.entry().equals(Optional.of(folder));
  }

  /**
   * From the project root. A sync object's patches can add no object, so a ConfigMap needs one too.
   */
  private Optional<String> componentOf(SyncNode node, SyncedFolder folder) {
    String own =
        out
            + "/"
            + (isEntry(folder)
                ? plan.name() + "/" + Overlays.ENTRY_FOLDER
                : folderOf(node, folder.source()));
    boolean needed =
        !isReached(node, folder)
            || folder.generated().contains(own)
            || (folder.takesPatches() && !configMapsOf(node, folder).isEmpty());
    return Optional.of(own).filter(any -> needed);
  }

  private List<Edits.ConfigMap> configMapsOf(SyncNode node, SyncedFolder folder) {
    List<Edits.ConfigMap> all = appOf(node).map(AppPlan::configMaps).orElse(List.of());
    return all.stream()
        .filter(one -> operationsIn(folder).values().toString().contains(one.name()))
        .toList();
  }

  private Map<ObjectKey, List<Operation>> operationsIn(SyncedFolder folder) {
    Map<ObjectKey, List<Operation>> operations = new LinkedHashMap<>();
    for (Manifest object : folder.objects()) {
      Change change = changes.get(object);
      if (change != null) {
        operations.put(ObjectKey.of(object.node()), change.patch().operations());
      }
    }
    return operations;
  }

  /** Changes nothing of this wiring, so that folders can be built side by side. */
  private PatchSet patchesOf(Step step) {
    SyncedFolder folder = step.folder();
    Map<ObjectKey, Change> wanted = new HashMap<>();
    folder.objects().stream()
        .filter(changes::containsKey)
        .forEach(object -> wanted.put(ObjectKey.of(object.node()), changes.get(object)));
    if (!flows.getOrDefault(folder, List.of()).isEmpty()) {
      new EditGuards(tree).requireWayIn(step.node(), folder, step.component());
    }
    if (wanted.isEmpty()) {
      return PatchSet.of(Optional.empty(), List.of());
    }
    Base base =
        folder.addressed(
            wanted.keySet().stream().map(ObjectKey::kind).collect(Collectors.toSet()),
            step.component());
    Edits all = new Edits();
    for (Manifest object : base.manifests()) {
      Change change = wanted.get(ObjectKey.of(object.node()));
      if (change != null) {
        all.of(object).patch().addAll(change.patch().operations());
        all.of(object).reasons().addAll(change.reasons());
      }
    }
    return PatchSet.of(Optional.of(base), all.finish());
  }

  private boolean carry(Step step, PatchSet patches) {
    SyncNode node = step.node();
    SyncedFolder folder = step.folder();
    List<Flow> passing = flowsOf(folder);
    if (step.component().isEmpty() && !folder.takesPatches()) {
      notDeployed(passing, node, edits.addKustomization(node, folder));
      passing.forEach(flow -> flowsOf(home(node)).add(new Flow(flow.app(), false)));
      return false;
    }
    List<Edits.ConfigMap> configMaps = configMapsOf(node, folder);
    boolean listed = step.component().filter(folder.generated()::contains).isPresent();
    folders.put(
        folder,
        new FolderPlan(
            operationsIn(folder),
            step.component().filter(any -> !isReached(node, folder) && !passing.isEmpty()),
            configMaps));
    if (step.component().isPresent() && (listed || !passing.isEmpty())) {
      String name = step.component().get().substring(out.length() + 1);
      files.putAll(renderer.component(name, appsOf(passing, true), patches, configMaps));
    }
    if (listed) {
      edits.requireInSource(node, folder, step.component().get());
    } else if (isReached(node, folder)) {
      handUp(step, patches, passing);
    } else if (!passing.isEmpty()) {
      notDeployed(passing, node, edits.listComponent(node, folder, step.component().orElseThrow()));
    }
    return true;
  }

  /** Has the folder's sync object apply the patches, after its own. */
  private void handUp(Step step, PatchSet patches, List<Flow> passing) {
    SyncedFolder folder = step.folder();
    flowsOf(home(step.node())).addAll(passing);
    if (patches.steps().isEmpty()) {
      return;
    }
    Change change = changeOf(step.node().object());
    if (folder.source().length() > 2) {
      // An index names another source once the list changes.
      change.patch().expect(folder.source().then("path"));
    }
    if (step.component().isPresent()) {
      edits.requireInSource(step.node(), folder, step.component().get());
      change
          .patch()
          .append(
              folder.options().then("components"),
              List.of(folder.pathTo(step.component().get()).orElseThrow()));
    } else {
      change.patch().append(folder.options().then("patches"), renderer.inline(patches));
    }
    change
        .reasons()
        .add(
            "passes placement on to "
                + Words.some(appsOf(passing, true).stream().map(AppPlan::name).toList(), 10));
  }

  private static List<AppPlan> appsOf(List<Flow> flows, boolean onlyOpen) {
    Map<String, AppPlan> byName = new TreeMap<>();
    flows.stream()
        .filter(flow -> flow.open() || !onlyOpen)
        .forEach(flow -> byName.put(flow.app().name(), flow.app()));
    return List.copyOf(byName.values());
  }

  private void notDeployed(List<Flow> passing, SyncNode node, WiringEdits.Edit edit) {
    Position at =
        node.descent().isEmpty()
            ? plan.region().entry().orElseThrow().position()
            : node.object().node().position();
    for (AppPlan app : appsOf(passing, false)) {
      undeployed.add(app.name());
      diagnostics.add(
          Diagnostic.of(
                  Code.NOT_DEPLOYED,
                  at,
                  "their placement is not deployed, because " + edit.cause(),
                  edit.text())
              .concerning(app.name()));
    }
  }

  private List<Workload> undeployedIn(AppPlan app) {
    return app.workloads().stream()
        .map(Judged::placed)
        .filter(placed -> undeployed.contains(app.name()) && !placed.changes().isEmpty())
        .map(Placed::workload)
        .toList();
  }

  /**
   * A compile removes what no policy asks for, and a folder that lists it would no longer build.
   */
  private void requireWritten(SyncNode node, SyncedFolder folder) {
    String region = out + "/" + plan.name() + "/";
    boolean mayLack =
        node.object().node().at(folder.options()).get("ignoreMissingComponents").isTrue();
    for (String listed : folder.generated()) {
      String name = StringUtils.substringAfter(listed, region);
      boolean written =
          name.equals(Overlays.SYNC_FOLDER)
              || plan.region().apps().stream().anyMatch(app -> app.name().equals(name))
              || componentOf(node, folder).equals(Optional.of(listed));
      if (listed.startsWith(region) && !written && !mayLack) {
        diagnostics.add(
            Diagnostic.of(
                Code.INVALID_BASE,
                node.object().node().position(),
                "`" + folder.name() + "` lists " + listed + ", which berth does not write for it",
                "Remove that line, and compile again."));
      }
    }
  }
}
