package berth.pipeline;

import berth.compile.Compiler;
import berth.compile.PlacedRelease;
import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.compile.RegionEdits;
import berth.compile.accept.Acceptor;
import berth.compile.patch.ReleaseEdits;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.emit.OverlayFiles;
import berth.emit.Overlays;
import berth.emit.SyncFiles;
import berth.load.LoadedRegion;
import berth.load.RegionLoader;
import berth.load.charts.ChartLock;
import berth.load.charts.ChartTools;
import berth.load.charts.RegionCharts;
import berth.model.policy.Policies;
import berth.model.policy.Policies.Trust;
import berth.model.policy.Region;
import berth.model.workload.Workload;
import berth.render.RepositoryPaths;
import berth.render.kustomize.Base;
import berth.render.kustomize.SharedBases;
import berth.verify.ChartPlacer;
import berth.work.Attempt;
import berth.work.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** One pass from a project's files to its plan, which writes nothing. Every command starts here. */
public final class Pipeline {
  /** A region's result at some stage. */
  private record Step<T>(String region, T value) {}

  private final Project project;
  private final ChartTools charts;
  private final Optional<SharedBases> comparison;
  private final Diagnostics diagnostics = new Diagnostics();

  private Pipeline(Project project, ChartTools charts, Optional<SharedBases> comparison) {
    this.project = project;
    this.charts = charts;
    this.comparison = comparison;
  }

  /** Throws a {@link Failure} with all diagnostics if any is an error. */
  public static Build build(Project project) {
    Build build = despiteErrors(project);
    if (build.diagnostics().stream().anyMatch(Diagnostic::isError)) {
      throw new Failure(build.diagnostics());
    }
    return build;
  }

  /** As far as it gets: after errors, the plan may lack regions and must not be written. */
  public static Build despiteErrors(Project project) {
    try (ChartTools charts = project.chartTools()) {
      return new Pipeline(project, charts, Optional.empty()).run();
    }
  }

  /**
   * One side of a comparison, as far as it gets. It may lack a region that was asked for, and its
   * patches are not tried on Kustomize, so it must not be written.
   */
  public static Build toCompare(Project project, SharedRenders shared) {
    return new Pipeline(project, shared.charts(), Optional.of(shared.bases())).run();
  }

  /** The workloads of a region's only app before any rule, with no chart fetched. */
  public static List<Workload> workloads(Project project, Policies policies, Optional<Base> base) {
    Diagnostics ignored = new Diagnostics();
    List<Workload> workloads = new ArrayList<>();
    try (ChartTools tools = project.chartTools()) {
      for (Region region : policies.regions()) {
        RegionCharts none =
            new RegionCharts(tools, project.files(), region.charts(), () -> ChartLock.EMPTY);
        Function<Diagnostics, RegionLoader> releases =
            found ->
                new RegionLoader(region, tools.helm(), none, Compiler::knowsChart, found)
                    .withoutRendering();
        Compiler compiler = new Compiler(policies);
        LoadedRegion loaded;
        try (Trees trees = new Trees(project, compiler.patchableKinds())) {
          loaded = trees.load(region, none, tools.helm(), any -> base, releases, ignored);
        } catch (Failure reportedByTheCheck) {
          continue;
        }
        compiler
            .survey(loaded, ignored)
            .forEach(
                app -> app.carriers().forEach(carrier -> workloads.addAll(carrier.workloads())));
      }
    }
    return workloads;
  }

  /** The policies alone, with no base read. */
  public static Policies policies(Project project, Diagnostics diagnostics) {
    return new PolicyFiles(project, diagnostics).read();
  }

  private Build run() {
    PolicyFiles files = new PolicyFiles(project, diagnostics);
    Policies policies = files.read();
    if (comparison.isEmpty() && !diagnostics.hasErrors()) {
      project.requireRegionsAmong(policies.regions());
    }
    List<Region> regions =
        policies.regions().stream().filter(one -> project.covers(one.name())).toList();
    Compiler compiler = new Compiler(policies);

    Bases bases = new Bases(project, regions, compiler.patchableKinds(), comparison, diagnostics);
    try (Trees trees = new Trees(project, compiler.patchableKinds())) {
      return run(files, policies, regions, compiler, bases, trees);
    }
  }

  private Build run(
      PolicyFiles files,
      Policies policies,
      List<Region> regions,
      Compiler compiler,
      Bases bases,
      Trees trees) {
    List<Step<LoadedRegion>> loaded =
        each(
            "loading",
            trusted(regions, policies),
            (region, found) -> load(region, bases, trees, found));
    Acceptor acceptor = new Acceptor(policies);
    BiFunction<LoadedRegion, Diagnostics, Optional<RegionPlan>> planner =
        (region, found) -> compiler.compile(region, found).flatMap(edits -> place(edits, found));
    List<Step<RegionPlan>> placed =
        each("compiling", loaded, (region, found) -> acceptor.plan(region, planner, found));

    if (comparison.isEmpty() && regions.stream().anyMatch(region -> region.entry().isPresent())) {
      placed = each("wiring", placed, (region, found) -> Optional.of(trees.wire(region, found)));
    }
    Plan plan = new Plan(placed.stream().map(Step::value).toList());
    if (policies.trust() != Trust.NONE && !regions.isEmpty()) {
      compiler.checkUsage(plan, diagnostics);
    }
    if (comparison.isEmpty()) {
      bases.checkRewrites(plan, diagnostics);
      trees.checkBases(plan, bases.all(), files.names(), diagnostics);
      if (!diagnostics.hasErrors()) {
        trees.prove(diagnostics);
      }
    }
    // A comparison may read a copy, whose place in the repository is not the project's.
    String inRepository = comparison.isEmpty() ? RepositoryPaths.of(project.root(), "") : "";
    Map<String, String> syncFiles = trees.files();
    syncFiles.putAll(
        SyncFiles.of(
            plan, inRepository, project.root().relativize(project.out()).toString(), diagnostics));
    SortedSet<String> chartFiles = new TreeSet<>();
    loaded.forEach(region -> chartFiles.addAll(region.value().chartFiles()));
    return new Build(
        policies.regions(),
        files.names(),
        chartFiles,
        Stream.concat(bases.all().stream(), trees.asBases().stream()).toList(),
        trees.onlyChecked(),
        trees.partlySeen(),
        plan,
        () -> emit(plan, bases, syncFiles),
        acceptor.shown(diagnostics, plan),
        acceptor.accepted());
  }

  private static List<Step<Region>> trusted(List<Region> regions, Policies policies) {
    return policies.trust() == Trust.NONE
        ? List.of()
        : regions.stream().map(region -> new Step<>(region.name(), region)).toList();
  }

  private Optional<LoadedRegion> load(Region region, Bases bases, Trees trees, Diagnostics found) {
    RegionCharts own =
        new RegionCharts(
            charts,
            project.files(),
            region.charts(),
            () -> project.charts().lockOf(region.name(), project));
    Function<Diagnostics, RegionLoader> releases =
        report -> new RegionLoader(region, charts.helm(), own, Compiler::knowsChart, report);
    return Optional.of(trees.load(region, own, charts.helm(), bases::of, releases, found));
  }

  private Optional<RegionPlan> place(RegionEdits region, Diagnostics found) {
    List<ReleaseEdits> releases = region.renderedReleases();
    List<Attempt<PlacedRelease>> attempts =
        Parallel.map(
            releases, release -> Attempt.of(() -> ChartPlacer.place(charts.helm(), release)));
    Map<ReleaseEdits, PlacedRelease> placed = new HashMap<>();
    for (int i = 0; i < releases.size(); i++) {
      ReleaseEdits release = releases.get(i);
      Attempt<PlacedRelease> attempt = attempts.get(i);
      found.within(
          () -> region.scopeOf(release.release()),
          () -> attempt.report(found).ifPresent(result -> placed.put(release, result)));
    }
    return Optional.of(region.finish(placed, found));
  }

  private Overlays emit(Plan plan, Bases bases, Map<String, String> syncFiles) {
    SortedMap<String, String> files = new TreeMap<>(syncFiles);
    for (Map<String, String> ofRegion :
        Parallel.map(plan.regions(), new OverlayFiles(bases::pathFromOverlay)::of)) {
      files.putAll(ofRegion);
    }
    return new Overlays(files, project.regions());
  }

  /** Runs a stage on all regions at once. One that it fails on goes no further. */
  private <A, B> List<Step<B>> each(
      String doing, List<Step<A>> regions, BiFunction<A, Diagnostics, Optional<B>> stage) {
    List<Attempt<B>> attempts =
        Parallel.map(
            regions,
            step -> {
              project.progress().accept(doing + " " + step.region());
              Diagnostics found = new Diagnostics();
              Optional<B> result =
                  Attempt.of(() -> stage.apply(step.value(), found))
                      .report(found)
                      .flatMap(one -> one);
              return new Attempt<>(result, found.list());
            });
    List<Step<B>> next = new ArrayList<>();
    for (int i = 0; i < regions.size(); i++) {
      String region = regions.get(i).region();
      diagnostics.addAll(attempts.get(i).diagnostics(), region);
      attempts.get(i).result().ifPresent(result -> next.add(new Step<>(region, result)));
    }
    return next;
  }
}
