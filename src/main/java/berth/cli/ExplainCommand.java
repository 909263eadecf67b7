package berth.cli;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.diagnostic.Words;
import berth.model.workload.WorkloadId;
import berth.pipeline.Build;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.view.Explanation;
import berth.view.Matrix;
import berth.view.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

final class ExplainCommand implements Command {
  @Override
  public String name() {
    return "explain";
  }

  @Override
  public String summary() {
    return "Show which pools admit each workload; for one workload, where each value comes from.";
  }

  @Override
  public List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.MARKDOWN);
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(Options.optionalParameter(0, "REGION", "Only this region."));
    spec.addPositional(Options.optionalParameter(1, "APP", "Only this app."));
    spec.addPositional(
        Options.optionalParameter(
            2, "WORKLOAD", "A name, Kind/name as the matrix has it, or a profile."));
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    String region = arguments.matchedPositionalValue(0, "");
    String app = arguments.matchedPositionalValue(1, "");
    String workload = arguments.matchedPositionalValue(2, "");
    // Errors are what people most want explained, so they do not stop it.
    Build build =
        Pipeline.despiteErrors(region.isEmpty() ? project : project.withRegions(Set.of(region)));
    List<RegionPlan> regions = build.plan().regions();
    Report report;
    if (regions.isEmpty()) {
      report = Report.NONE;
    } else if (app.isEmpty()) {
      report = new Matrix(regions, all -> true);
    } else {
      AppPlan chosen = app(regions.get(0), app);
      report =
          workload.isEmpty()
              ? new Matrix(regions, one -> one.name().equals(app))
              : explanation(regions.get(0), chosen, workload);
    }
    return new Outcome(report, build.diagnostics());
  }

  private static AppPlan app(RegionPlan region, String name) {
    List<String> names = region.apps().stream().map(AppPlan::name).toList();
    if (!names.contains(name)) {
      throw new Failure(
          Code.USAGE,
          region.name() + " has no app `" + name + "`",
          Suggestions.didYouMean(name, names));
    }
    return region.apps().get(names.indexOf(name));
  }

  private static Report explanation(RegionPlan region, AppPlan app, String wanted) {
    List<String> labels = app.labels();
    List<String> exact = new ArrayList<>();
    List<String> loose = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      WorkloadId id = app.workloads().get(i).placed().workload().id();
      String withoutKind = id.names().get(id.names().size() - 1);
      if (labels.get(i).equalsIgnoreCase(wanted)
          || id.toString().equalsIgnoreCase(wanted)
          || withoutKind.equals(wanted)) {
        exact.add(labels.get(i));
      } else if (id.name().equals(wanted)
          || id.part().equals(wanted)
          || (id.kind() + "/" + id.name()).equalsIgnoreCase(wanted)) {
        loose.add(labels.get(i));
      }
    }
    List<String> found = exact.isEmpty() ? loose : exact;
    if (found.size() != 1) {
      throw new Failure(
          Code.USAGE,
          "app "
              + app.name()
              + " has "
              + (found.isEmpty() ? "no workload" : "several workloads")
              + " `"
              + wanted
              + "`",
          labels.isEmpty()
              ? "Its base has none."
              : "Name one of: "
                  + Words.some(found.isEmpty() ? Suggestions.nearest(wanted, labels) : found, 20)
                  + ".");
    }
    return new Explanation(region, found.get(0), app.workloads().get(labels.indexOf(found.get(0))));
  }
}
