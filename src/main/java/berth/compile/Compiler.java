package berth.compile;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.DeployedObjects;
import berth.compile.check.Usage;
import berth.compile.platform.Platform;
import berth.compile.platform.RegionWorkloads.Member;
import berth.compile.platform.binder.BinderHub;
import berth.compile.platform.dask.DaskGateway;
import berth.compile.platform.jupyterhub.JupyterHub;
import berth.compile.platform.kinds.CustomKinds;
import berth.compile.platform.kinds.KindTable;
import berth.compile.platform.nidhogg.Nidhogg;
import berth.compile.platform.onyxia.Onyxia;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Scope;
import berth.inventory.PoolInventory;
import berth.load.LoadedApp;
import berth.load.LoadedRegion;
import berth.load.Release;
import berth.model.policy.Policies;
import berth.model.policy.PrePuller;
import berth.model.policy.Region;
import berth.model.policy.Rule;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns policies and bases into a plan and diagnostics. It touches no file, repository or clock,
 * and several threads may compile regions at once.
 */
public final class Compiler {
  private static final List<Platform> PLATFORMS =
      List.of(new JupyterHub(), new Onyxia(), new Nidhogg(), new DaskGateway(), new BinderHub());

  private final Policies policies;
  private final KindTable kinds;
  private final Surveyor surveyor;
  private final CustomKinds customKinds;

  public Compiler(Policies policies) {
    this.policies = policies;
    this.kinds = new KindTable(policies.kinds());
    this.surveyor = new Surveyor(kinds, PLATFORMS);
    this.customKinds = new CustomKinds(kinds);
  }

  /** Reads the table of built-in kinds, so that another thread can do that ahead of a compile. */
  public static void prepare() {
    new KindTable(List.of());
  }

  /** The kinds that some overlay may patch. */
  public Set<String> patchableKinds() {
    Set<String> all = new HashSet<>(kinds.kinds());
    all.addAll(Release.KINDS);
    all.add("ConfigMap");
    return all;
  }

  /** Whether a release of this chart, in this version, range or none, needs no render. */
  public static boolean knowsChart(String name, String version) {
    return PLATFORMS.stream().anyMatch(platform -> platform.knowsChart(name, version));
  }

  /**
   * Empty if an app is missing. Throws a {@link Failure} if a fault leaves nothing to plan with.
   */
  public Optional<RegionEdits> compile(LoadedRegion declared, Diagnostics diagnostics) {
    List<Member> members = survey(declared, diagnostics);
    DeployedObjects objects = new DeployedObjects(declared.apps());
    LoadedRegion loaded = withAllPools(declared, objects);
    RegionCompiler compiler = new RegionCompiler(loaded, members, diagnostics);
    if (!loaded.whole() || members.size() < loaded.apps().size()) {
      compiler.findConflicts();
      return Optional.empty();
    }
    RegionEdits edits = compiler.compile(PLATFORMS, objects);
    for (Member member : edits.gating().pools().isEmpty() ? List.<Member>of() : members) {
      for (String kind : customKinds.unknownIn(member, loaded.apps())) {
        edits.findings().noData("custom kinds that berth knows nothing about", kind);
      }
    }
    return Optional.of(edits);
  }

  private static LoadedRegion withAllPools(LoadedRegion loaded, DeployedObjects objects) {
    List<Node> deployed = new ArrayList<>();
    for (DeployedObjects.Deployed pool : objects.ofKind("karpenter.sh", "NodePool")) {
      deployed.add(pool.node());
    }
    for (DeployedObjects.Deployed nodeClass : objects.ofKind("karpenter.k8s.aws", "EC2NodeClass")) {
      deployed.add(nodeClass.node());
    }
    return new LoadedRegion(
        PoolInventory.settle(loaded.region(), deployed),
        loaded.apps(),
        loaded.whole(),
        loaded.lock(),
        loaded.chartFiles());
  }

  /** The apps with their workloads, before any rule. */
  public List<Member> survey(LoadedRegion loaded, Diagnostics diagnostics) {
    List<Member> members = new ArrayList<>();
    for (LoadedApp app : loaded.apps()) {
      diagnostics.within(
          () -> Scope.ofApp(app.app().name()),
          () ->
              members.add(
                  surveyor.survey(
                      loaded.region(), app, customKinds.around(app, loaded.apps()), diagnostics)));
    }
    return members;
  }

  /** Finds what has nothing to act on, among the things whose regions are all in the plan. */
  public void checkUsage(Plan plan, Diagnostics diagnostics) {
    Map<String, Usage> usages = new HashMap<>();
    for (RegionPlan region : plan.regions()) {
      usages.put(region.name(), new Usage(region.workloads(), region.gating()));
    }
    Map<Rule, List<String>> rules = new LinkedHashMap<>();
    IdentityHashMap<PrePuller, List<String>> blocks = new IdentityHashMap<>();
    List<PrePuller> blocksInOrder = new ArrayList<>(policies.sharedPrePullers());
    policies.sharedRules().forEach(rule -> rules.put(rule, new ArrayList<>()));
    for (Region region : policies.regions()) {
      for (Rule rule : region.rules()) {
        rules.computeIfAbsent(rule, k -> new ArrayList<>()).add(region.name());
      }
      for (PrePuller block : region.prePullers()) {
        blocks.computeIfAbsent(block, k -> new ArrayList<>()).add(region.name());
        if (!block.shared()) {
          blocksInOrder.add(block);
        }
      }
    }
    Set<Rule> shared = new HashSet<>(policies.sharedRules());
    rules.forEach(
        (rule, regions) ->
            judge(regions, shared.contains(rule), usages)
                .ifPresent(all -> Usage.check(rule, all, diagnostics)));
    Usage.checkRecreation(policies.regions(), usages, diagnostics);
    for (PrePuller block : blocksInOrder) {
      judge(blocks.getOrDefault(block, List.of()), block.shared(), usages)
          .ifPresent(all -> Usage.check(block, all, diagnostics));
    }
  }

  private Optional<List<Usage>> judge(
      List<String> regions, boolean shared, Map<String, Usage> usages) {
    List<Usage> all = new ArrayList<>();
    for (String region : regions) {
      Usage usage = usages.get(region);
      if (usage == null) {
        return Optional.empty();
      }
      all.add(usage);
    }
    return shared && policies.trust() != Policies.Trust.WHOLE ? Optional.empty() : Optional.of(all);
  }
}
