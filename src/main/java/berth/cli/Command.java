package berth.cli;

import berth.compile.accept.AcceptedFinding;
import berth.diagnostic.Diagnostic;
import berth.pipeline.Project;
import berth.view.Report;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/**
 * One of berth's commands. Options are declared through picocli's model, because reading its
 * annotations takes longer than compiling a region.
 */
interface Command {
  /**
   * What a command has to say. The diagnostics decide the exit code.
   *
   * @param strict whether a warning fails the run too
   */
  record Outcome(
      Report report, List<Diagnostic> diagnostics, List<AcceptedFinding> accepted, boolean strict) {
    Outcome(Report report, List<Diagnostic> diagnostics) {
      this(report, diagnostics, List.of(), false);
    }

    boolean failsOnWarnings() {
      return strict && diagnostics.stream().anyMatch(one -> !one.isError());
    }
  }

  String name();

  String summary();

  default List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON);
  }

  /** Adds the options and parameters that only this command has. */
  default void declare(CommandSpec spec) {}

  /** May also end by throwing a {@link berth.diagnostic.Failure}. */
  Outcome run(Project project, ParseResult arguments);
}
