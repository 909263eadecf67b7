package berth.pipeline;

import berth.compile.Compiler;
import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.emit.OverlayFiles;
import berth.emit.Overlays;
import berth.emit.SyncFiles;
import berth.model.policy.Policies;
import berth.model.policy.Policies.Trust;
import berth.model.policy.Region;
import berth.render.kustomize.Base;
import berth.render.kustomize.SharedBases;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One pass of the pipeline, which writes nothing: read the policies, read each base once, compile
 * each region to a plan, and render that as overlays. Every command starts from here.
 */
public final class Build {
  private final Project project;
  private final Diagnostics diagnostics = new Diagnostics();
  private final List<String> policyFiles;
  private final List<Region> declared;
  private final Bases bases;
  private final Plan plan;
  private final Map<String, String> syncFiles;

  private Build(Project project, @Nullable SharedBases shared) {
    this.project = project;
    PolicyFiles files = new PolicyFiles(project, diagnostics);
    Policies policies = files.read();
    policyFiles = files.names();
    declared = policies.regions();
    if (shared == null && !diagnostics.hasErrors()) {
      project.requireRegionsAmong(declared);
    }
    List<Region> regions = declared.stream().filter(one -> project.covers(one.name())).toList();
    Compiler compiler = new Compiler(policies);
    bases = new Bases(project, regions, compiler.patchableKinds(), shared, diagnostics);
    plan = new Plan(policies.trust() == Trust.NONE ? List.of() : compile(regions, compiler));
    if (policies.trust() != Trust.NONE && !regions.isEmpty()) {
      compiler.checkUsage(plan, diagnostics);
    }
    if (shared == null) {
      bases.checkRewrites(plan, diagnostics);
    }
    // A comparison may read a copy, whose place in the repository is not the project's.
    String inRepository = shared == null ? RepositoryPaths.of(project.root(), "") : "";
    syncFiles =
        SyncFiles.of(
            plan, inRepository, project.root().relativize(project.out()).toString(), diagnostics);
  }

  /** Throws a {@link Failure} with all diagnostics if any is an error. */
  public static Build of(Project project) {
    Build build = new Build(project, null);
    build.diagnostics.failOnErrors();
    return build;
  }

  /** As far as it gets: after errors, the plan may lack regions and must not be written. */
  public static Build despiteErrors(Project project) {
    return new Build(project, null);
  }

  /**
   * One side of a comparison, as far as it gets. It may lack a region that was asked for, and its
   * patches are not tried on Kustomize, so it must not be written.
   */
  public static Build toCompare(Project project, SharedBases shared) {
    return new Build(project, shared);
  }

  private List<RegionPlan> compile(List<Region> regions, Compiler compiler) {
    List<Attempt<RegionPlan>> attempts =
        Parallel.map(
            regions,
            region -> {
              project.progress().accept("compiling " + region.name());
              Diagnostics found = new Diagnostics();
              Optional<RegionPlan> compiled = compiler.compile(region, bases::of, found);
              return new Attempt<>(compiled, found.list());
            });
    List<RegionPlan> plans = new ArrayList<>();
    for (int i = 0; i < regions.size(); i++) {
      diagnostics.addAll(attempts.get(i).diagnostics(), regions.get(i).name());
      attempts.get(i).result().ifPresent(plans::add);
    }
    return plans;
  }

  /** Every region that could be read, whether or not it was asked for or has a plan. */
  public List<Region> declared() {
    return declared;
  }

  /** The policies alone, with no base read. */
  public static Policies policies(Project project, Diagnostics diagnostics) {
    return new PolicyFiles(project, diagnostics).read();
  }

  public Plan plan() {
    return plan;
  }

  /** Renders the plan. */
  public Overlays overlays() {
    SortedMap<String, String> files = new TreeMap<>(syncFiles);
    for (Map<String, String> ofRegion :
        Parallel.map(plan.regions(), new OverlayFiles(bases::pathFromOverlay)::of)) {
      files.putAll(ofRegion);
    }
    return new Overlays(files, project.regions());
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics.list();
  }

  /** From the project root. */
  public List<String> policyFiles() {
    return policyFiles;
  }

  /** Each has its source files in {@code tree()}. */
  public List<Base> bases() {
    return bases.all();
  }
}
