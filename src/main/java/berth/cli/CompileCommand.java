package berth.cli;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.emit.Drift;
import berth.pipeline.Build;
import berth.pipeline.OutputFolder;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.view.Summary;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

final class CompileCommand implements Command {
  @Override
  public String name() {
    return "compile";
  }

  @Override
  public String summary() {
    return "Write the overlays, and remove those that no policy asks for.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(Options.updateCharts());
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    Build build =
        Pipeline.build(
            project.updatingCharts(arguments.matchedOptionValue(Options.UPDATE_CHARTS, false)));
    Drift drift = new OutputFolder(project).write(build.overlays());
    List<Diagnostic> diagnostics = new ArrayList<>(build.diagnostics());
    for (String overlay : drift.removedOverlays()) {
      diagnostics.add(
          Diagnostic.of(
              Code.OVERLAY_REMOVED,
              "removed "
                  + project.outName()
                  + "/"
                  + overlay
                  + ", which no policy asks for; once that is committed, a sync may delete its app",
              "If the app should keep running, put it back in its Region and compile again."));
    }
    return new Outcome(
        new Summary(build, drift, project.outName(), true, diagnostics), diagnostics);
  }
}
