package berth.project;

import berth.base.Base;
import berth.compile.Compiler;
import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.emit.OverlayFiles;
import berth.emit.SyncFiles;
import berth.overlay.Overlays;
import berth.policy.Policies;
import berth.policy.Policies.Trust;
import berth.policy.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One pass of the pipeline, which writes nothing: read the policies, read each base once, compile
 * each region to a plan, and render that as overlays. Every command starts from here.
 */
public final class Build {
  private final Project project;
  private final Diagnostics diagnostics = new Diagnostics();
  private final List<String> policyFiles;
  private final Bases bases;
  private final Plan plan;
  private final Map<String, String> syncFiles;

  private Build(Project project) {
    this.project = project;
    PolicyFiles files = new PolicyFiles(project, diagnostics);
    Policies policies = files.read();
    policyFiles = files.names();
    List<Region> regions = selected(policies);
    Compiler compiler = new Compiler(policies);
    bases = new Bases(project, regions, compiler.patchableKinds(), diagnostics);
    plan = new Plan(policies.trust() == Trust.NONE ? List.of() : compile(regions, compiler));
    if (policies.trust() != Trust.NONE && !regions.isEmpty()) {
      compiler.checkUsage(plan, diagnostics);
    }
    bases.checkRewrites(plan, diagnostics);
    boolean inside = project.out().startsWith(project.root());
    syncFiles =
        SyncFiles.of(
            plan,
            inside ? project.outName() : String.valueOf(project.out().getFileName()),
            diagnostics);
  }

  /** Throws a {@link Failure} with all diagnostics if any is an error. */
  public static Build of(Project project) {
    Build build = new Build(project);
    build.diagnostics.failOnErrors();
    return build;
  }

  /** As far as it gets: after errors, the plan may lack regions and must not be written. */
  public static Build despiteErrors(Project project) {
    return new Build(project);
  }

  private List<Region> selected(Policies policies) {
    if (project.regions().isEmpty()) {
      return policies.regions();
    }
    List<String> names = policies.regions().stream().map(Region::name).toList();
    for (String name : project.regions()) {
      if (!names.contains(name) && !diagnostics.hasErrors()) {
        throw new Failure(
            Code.USAGE, "there is no region `" + name + "`", Suggestions.didYouMean(name, names));
      }
    }
    return policies.regions().stream()
        .filter(region -> project.regions().contains(region.name()))
        .toList();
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

  public Plan plan() {
    return plan;
  }

  /** Renders the plan. */
  public Overlays overlays() {
    SortedMap<String, String> files = new TreeMap<>(syncFiles);
    for (Map<String, String> ofRegion :
        Parallel.map(plan.regions(), region -> OverlayFiles.of(region, bases::pathFromOverlay))) {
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
