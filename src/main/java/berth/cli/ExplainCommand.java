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
import berth.view.FleetPage;
import berth.view.Matrix;
import berth.view.RegionResult;
import berth.view.Report;
import berth.view.WorkloadResult;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

final class ExplainCommand implements Command {
  private static final int USUAL_WIDTH = 120;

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
    return List.of(Format.TEXT, Format.JSON, Format.MARKDOWN, Format.HTML);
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
    Project asked = region.isEmpty() ? project : project.withRegions(Set.of(region));
    // Errors are what people most want explained, so they do not stop it.
    Build build = Pipeline.despiteErrors(asked);
    List<RegionResult> results =
        build.plan().regions().stream()
            .map(
                plan ->
                    RegionResult.of(plan, app.isEmpty() ? plan.apps() : List.of(app(plan, app))))
            .toList();
    OptionalInt columns = Console.columns(project.environment());
    Report report;
    if (results.isEmpty()) {
      report = Report.NONE;
    } else if (workload.isEmpty()) {
      report = new Matrix(results, columns.orElse(USUAL_WIDTH));
    } else {
      // In a pipe, whole lines serve grep better.
      report =
          new Explanation(
              workload(results.get(0), app, workload), columns.orElse(Integer.MAX_VALUE));
    }
    return new Outcome(new FleetPage(report, asked, build, () -> results), build.diagnostics());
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

  private static WorkloadResult workload(RegionResult region, String app, String wanted) {
    List<String> labels = region.workloads().stream().map(WorkloadResult::label).toList();
    List<String> exact = new ArrayList<>();
    List<String> loose = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      WorkloadId id = region.workloads().get(i).placed().workload().id();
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
              + app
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
    return region.workloads().get(labels.indexOf(found.get(0)));
  }
}
