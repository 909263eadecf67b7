package berth.cli;

import berth.diagnostic.Diagnostics;
import berth.pipeline.Build;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.pipeline.SharedRenders;
import berth.view.FleetPage;
import berth.view.RegionResult;
import berth.view.Report;
import berth.work.Parallel;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

final class DiffCommand implements Command {
  private static final String FROM = "--from";

  @Override
  public String name() {
    return "diff";
  }

  @Override
  public String summary() {
    return "Show what the change since a Git revision does to placement.";
  }

  @Override
  public List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.MARKDOWN, Format.HTML);
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(
        Options.value(FROM, "REF", "The branch, tag or commit to compare the work tree with.")
            .required(true)
            .build());
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    String ref = arguments.matchedOptionValue(FROM, "");
    Parallel.Both<Build, Baseline> sides;
    try (SharedRenders shared = SharedRenders.of(project)) {
      sides =
          Parallel.both(
              () -> Pipeline.toCompare(project, shared), () -> Baseline.at(project, ref, shared));
    }
    Build now = sides.first();
    Baseline before = sides.second();
    Diagnostics diagnostics = new Diagnostics();
    diagnostics.addAll(now.diagnostics());
    Supplier<List<RegionResult>> results =
        () -> now.plan().regions().stream().map(RegionResult::of).toList();
    if (diagnostics.hasErrors()) {
      return new Outcome(new FleetPage(Report.NONE, project, now, results), diagnostics.list());
    }
    before.requireRegions(project, now);
    return new Outcome(
        new FleetPage(before.diffTo(now.plan()), project, now, results), now.diagnostics());
  }
}
