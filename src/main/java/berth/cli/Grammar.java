package berth.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The command line's syntax and help. */
final class Grammar {
  static final List<Command> COMMANDS =
      List.of(
          new CompileCommand(),
          new CheckCommand(),
          new DiffCommand(),
          new ExplainCommand(),
          new PublishCommand(),
          new InitCommand(),
          new SchemaCommand(),
          new CompletionCommand());

  private Grammar() {}

  /** For these commands. A run declares only those that it mentions, to start sooner. */
  static CommandLine of(List<Command> commands) {
    // picocli would load java.sql and java.time for converters that berth has no use for.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    CommandSpec root = CommandSpec.create().name("berth");
    root.usageMessage()
        .description("Compiles Kubernetes scheduling policies into Kustomize overlays.")
        .footer(
            "%nExit codes: 0 done; 1 a policy or base is wrong, or a check refused; 2 wrong usage;"
                + " 3 overlays out of date; 4 the environment failed; 5 a bug in berth.");
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    addCommonOptions(root, List.of(Format.TEXT, Format.JSON));
    for (Command command : commands) {
      CommandSpec spec = CommandSpec.create().name(command.name());
      spec.usageMessage()
          .description(command.summary())
          .sortOptions(false)
          .abbreviateSynopsis(true);
      command.declare(spec);
      addCommonOptions(spec, command.formats());
      root.addSubcommand(command.name(), spec);
    }
    return new CommandLine(root).setExpandAtFiles(false);
  }

  private static void addCommonOptions(CommandSpec spec, List<Format> formats) {
    List<String> names = new ArrayList<>();
    for (Format format : formats) {
      names.add(format.id());
    }
    spec.addOption(
        Options.value("-C", "DIR", "The project root (default: the current folder).").build());
    spec.addOption(
        Options.value("--policies", "DIR", "The policies, from the root (default: policies).")
            .build());
    spec.addOption(
        Options.value("--out", "DIR", "The overlays, from the root (default: overlays).").build());
    spec.addOption(
        Options.values("--region", "NAME", "Only this region; may be repeated.").build());
    spec.addOption(
        Options.value("--format", "FORMAT", "One of " + String.join(", ", names) + ".")
            .completionCandidates(names)
            .build());
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
  }
}
