package berth.cli;

import berth.against.Comparison;
import berth.compile.Plan;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.diagnostic.Words;
import berth.emit.Drift;
import berth.emit.Overlays;
import berth.inventory.input.ClusterFiles;
import berth.pipeline.Build;
import berth.pipeline.OutputFolder;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.view.Summary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

final class CheckCommand implements Command {
  private static final String IGNORE_STALE = "--ignore-stale";
  private static final String STRICT = "--strict";
  private static final String AGAINST = "--against";
  private static final int MOST_LISTED = 20;

  @Override
  public String name() {
    return "check";
  }

  @Override
  public String summary() {
    return "Write nothing. Fail on errors, or on overlays that are out of date.";
  }

  @Override
  public List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.GITHUB, Format.SARIF);
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(
        Options.flag(
            IGNORE_STALE, "Pass with outdated overlays, for a job to publish after the merge."));
    spec.addOption(Options.flag(STRICT, "Fail on any warning that is not accepted."));
    spec.addOption(
        Options.values(
                AGAINST,
                "FILE",
                "Judge on the pools of a node list, `terraform show -json`, eksctl or Karpenter; -"
                    + " for stdin.")
            .build());
    spec.addOption(Options.cluster());
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    List<String> against = arguments.matchedOptionValue(AGAINST, List.<String>of());
    Optional<String> cluster =
        Optional.ofNullable(arguments.matchedOptionValue(Options.CLUSTER, (String) null));
    if (against.isEmpty()) {
      if (cluster.isPresent()) {
        throw new Failure(
            Code.USAGE,
            "`--cluster` chooses among the clusters of a file",
            "Add `--against FILE`.");
      }
      return check(project, Pipeline.build(project), arguments);
    }
    project.progress().accept("reading the pools");
    ClusterFiles files = ClusterFiles.read(project.root(), against, System.in);
    Build declared = Pipeline.despiteErrors(project);
    boolean failed = declared.diagnostics().stream().anyMatch(Diagnostic::isError);
    if (failed
        && declared.declared().stream().filter(one -> project.covers(one.name())).count() != 1) {
      // With a region missing from the plan, the files could be taken for another's.
      throw new Failure(declared.diagnostics());
    }
    Comparison comparison = new Comparison(declared, files, cluster, Instant.now());
    if (failed) {
      // A difference may be the cause of the errors, and its YAML their cure.
      throw new Failure(comparison.build().diagnostics());
    }
    Outcome outcome = check(project, comparison.build(), arguments);
    return new Outcome(
        comparison.before(outcome.report()),
        outcome.diagnostics(),
        outcome.accepted(),
        outcome.strict());
  }

  private static Outcome check(Project project, Build build, ParseResult arguments) {
    Overlays overlays = build.overlays();
    Drift drift =
        new OutputFolder(project).compare(overlays).forgiving(build.onlyChecked(), overlays);
    List<Diagnostic> diagnostics = new ArrayList<>();
    if (!drift.isEmpty() && !arguments.matchedOptionValue(IGNORE_STALE, false)) {
      diagnostics.addAll(stale(drift, build.plan(), project.outName()));
    }
    for (Diagnostic found : build.diagnostics()) {
      diagnostics.add(
          found.code() == Code.NOT_DEPLOYED && hasEntry(build, found) ? found.raised() : found);
    }
    return new Outcome(
        new Summary(build, drift, project.outName(), false, diagnostics),
        diagnostics,
        build.accepted(),
        arguments.matchedOptionValue(STRICT, false));
  }

  /** There berth has seen all that is synced. Elsewhere the sync may be in another repository. */
  private static boolean hasEntry(Build build, Diagnostic found) {
    return build.declared().stream()
        .anyMatch(region -> region.entry().isPresent() && found.regions().contains(region.name()));
  }

  /** One error for each overlay, at the line of the policy that asks for it. */
  private static List<Diagnostic> stale(Drift drift, Plan plan, String out) {
    Map<String, Position> askedAt = new HashMap<>();
    for (Plan.RegionPlan region : plan.regions()) {
      askedAt.put(region.name(), region.region().position());
      askedAt.put(region.name() + "/" + Overlays.SYNC_FOLDER, region.region().position());
      region
          .region()
          .entry()
          .ifPresent(
              entry -> askedAt.put(region.name() + "/" + Overlays.ENTRY_FOLDER, entry.position()));
      region
          .apps()
          .forEach(app -> askedAt.put(region.name() + "/" + app.name(), app.app().position()));
    }
    Map<String, List<String>> faults = new TreeMap<>();
    note(drift.missing(), "is missing", faults);
    note(drift.changed(), "is stale or edited", faults);
    note(drift.leftOver(), "is left over", faults);
    Set<String> removed = drift.removedOverlays();
    List<Diagnostic> errors = new ArrayList<>();
    List<String> unlisted = new ArrayList<>();
    faults.forEach(
        (folder, files) -> {
          if (errors.size() >= MOST_LISTED) {
            unlisted.add(out + "/" + folder);
            return;
          }
          Position leftOver =
              Source.derivedFrom(out + "/" + folder + "/" + Overlays.KUSTOMIZATION, "").start();
          errors.add(
              Diagnostic.of(
                  Code.STALE_OVERLAY,
                  askedAt.getOrDefault(folder, leftOver),
                  out + "/" + folder + " is out of date: " + Words.some(files, 4),
                  removed.contains(folder)
                      ? "No policy asks for it. `berth compile` removes it, and a sync may then"
                          + " delete its app."
                      : "Run `berth compile` and commit the result."));
        });
    if (!unlisted.isEmpty()) {
      errors.add(
          Diagnostic.of(
              Code.STALE_OVERLAY,
              "also out of date: " + Words.some(unlisted, 3),
              "`--format json` lists every file."));
    }
    return errors;
  }

  private static void note(List<String> paths, String fault, Map<String, List<String>> faults) {
    for (String path : paths) {
      String folder = Overlays.folderOf(path);
      faults
          .computeIfAbsent(folder, k -> new ArrayList<>())
          .add(path.substring(folder.length() + 1) + " " + fault);
    }
  }
}
