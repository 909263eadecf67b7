package berth.cli;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.pipeline.Project;
import java.io.File;
import java.util.List;
import java.util.Set;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

final class CompletionCommand implements Command {
  private static final List<String> SHELLS = List.of("bash", "zsh");
  private static final Set<String> PATHS = Set.of("DIR", "FILE", "[APP=]FILE");

  @Override
  public String name() {
    return "completion";
  }

  @Override
  public String summary() {
    return "Print a script that completes berth's commands and options in bash or zsh.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        PositionalParamSpec.builder(Options.optionalParameter(0, "SHELL", "bash or zsh."))
            .completionCandidates(SHELLS)
            .build());
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    if (!SHELLS.contains(arguments.matchedPositionalValue(0, ""))) {
      throw new Failure(
          Code.USAGE, "`berth completion` needs a shell that it knows", "Name `bash` or `zsh`.");
    }
    CommandLine grammar = Grammar.of(Grammar.COMMANDS);
    markPaths(grammar);
    // One script serves both: in zsh, it turns on that shell's support for bash's completion.
    String script = AutoComplete.bash("berth", grammar);
    return new Outcome(new Printout(script, "script", script), List.of());
  }

  /** picocli completes file names for the options whose type is a file. */
  private static void markPaths(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    for (OptionSpec option : List.copyOf(spec.options())) {
      if (PATHS.contains(option.paramLabel())) {
        spec.remove(option);
        spec.addOption(
            OptionSpec.builder(option.names()).type(File.class).paramLabel("PATH").build());
      }
    }
    command.getSubcommands().values().forEach(CompletionCommand::markPaths);
  }
}
