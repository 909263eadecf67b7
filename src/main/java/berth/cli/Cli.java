package berth.cli;

import berth.cli.Command.Outcome;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Exit;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.view.DiagnosticData;
import berth.view.DiagnosticText;
import berth.view.HtmlPage;
import berth.view.Report;
import berth.view.Style;
import berth.yaml.JsonWriter;
import berth.yaml.Nodes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line: arguments and streams go in, and an exit code comes out. */
public final class Cli {
  private final Path workingFolder;
  private final Console console;

  public Cli(Path workingFolder, Console console) {
    this.workingFolder = workingFolder;
    this.console = console;
  }

  public int run(String... arguments) {
    try {
      return dispatch(List.of(arguments)).status();
    } catch (Failure usage) {
      console.err().print(DiagnosticText.of(usage.diagnostics(), console.errStyle()));
      return exitFor(usage.diagnostics()).status();
    }
  }

  private Exit dispatch(List<String> arguments) {
    List<Command> mentioned = new ArrayList<>();
    for (Command command : Grammar.COMMANDS) {
      if (arguments.contains(command.name())) {
        mentioned.add(command);
      }
    }
    CommandLine grammar = Grammar.of(mentioned.isEmpty() ? Grammar.COMMANDS : mentioned);
    ParseResult parsed = parse(grammar, arguments);
    ParseResult inner = parsed.subcommand();
    if (parsed.isVersionHelpRequested()) {
      console.out().println("berth " + version());
      return Exit.DONE;
    }
    if (inner == null || parsed.isUsageHelpRequested() || inner.isUsageHelpRequested()) {
      boolean asked = inner != null || parsed.isUsageHelpRequested();
      CommandLine topic =
          inner == null ? Grammar.of(Grammar.COMMANDS) : inner.commandSpec().commandLine();
      topic.usage(
          asked ? console.out() : console.err(),
          asked && console.outStyle() == Style.COLOUR ? Ansi.ON : Ansi.OFF);
      return asked ? Exit.DONE : Exit.USAGE;
    }
    mentioned.removeIf(command -> !command.name().equals(inner.commandSpec().name()));
    return execute(new Invocation(mentioned.get(0), parsed, inner, workingFolder));
  }

  private static ParseResult parse(CommandLine grammar, List<String> arguments) {
    try {
      return grammar.parseArgs(arguments.toArray(new String[0]));
    } catch (ParameterException e) {
      CommandLine.Model.CommandSpec spec = e.getCommandLine().getCommandSpec();
      String remedy = "See `" + spec.qualifiedName() + " --help`.";
      if (e instanceof UnmatchedArgumentException unmatched
          && !unmatched.getUnmatched().isEmpty()) {
        List<String> known = new ArrayList<>(spec.optionsMap().keySet());
        known.addAll(spec.subcommands().keySet());
        String word = unmatched.getUnmatched().get(0);
        throw new Failure(
            Code.USAGE,
            "`"
                + spec.qualifiedName()
                + "` does not take `"
                + withoutCredentials(word).split("=", -1)[0]
                + "`",
            Suggestions.likely(word, known)
                .map(meant -> "Did you mean `" + meant + "`?")
                .orElse(remedy));
      }
      throw new Failure(Code.USAGE, withoutCredentials(String.valueOf(e.getMessage())), remedy);
    }
  }

  /** A misplaced argument may be a URL with a token in it. */
  private static String withoutCredentials(String text) {
    return text.replaceAll("://\\S*@", "://");
  }

  private Exit execute(Invocation invocation) {
    Format format = invocation.format();
    Outcome outcome;
    String result;
    try (Progress progress = new Progress(console)) {
      outcome =
          invocation
              .command()
              .run(invocation.project(console.environment(), progress), invocation.after());
      result = render(outcome, format, invocation);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      outcome = new Outcome(Report.NONE, Crashes.describe(e));
      result = render(outcome, format, invocation);
    }
    if (!outcome.diagnostics().isEmpty()) {
      console.err().print(DiagnosticText.of(outcome.diagnostics(), console.errStyle()));
    }
    if (outcome.failsOnWarnings()) {
      console
          .err()
          .println("`--strict` fails on warnings. Correct each, or list it under `spec.accept`.");
    }
    console.out().print(result);
    return console.out().checkError() ? Exit.ENVIRONMENT : exitFor(outcome);
  }

  private String render(Outcome outcome, Format format, Invocation invocation) {
    List<Diagnostic> diagnostics = outcome.diagnostics();
    return switch (format) {
      case TEXT -> outcome.report().text(console.outStyle());
      case MARKDOWN -> outcome.report().markdown();
      case HTML -> HtmlPage.of(invocation.command().name(), outcome.report(), diagnostics);
      case GITHUB ->
          DiagnosticData.github(diagnostics, invocation::inRepository)
              + outcome.report().text(Style.PLAIN);
      case SARIF ->
          JsonWriter.write(
              DiagnosticData.sarif(
                  diagnostics,
                  outcome.accepted(),
                  invocation::inRepository,
                  invocation.policies(),
                  version()));
      case JSON -> {
        Exit exit = exitFor(outcome);
        Map<String, Object> json = Nodes.map("ok", exit == Exit.DONE, "exitCode", exit.status());
        json.putAll(outcome.report().json());
        json.put("diagnostics", DiagnosticData.json(diagnostics));
        yield JsonWriter.write(json);
      }
    };
  }

  private static Exit exitFor(Outcome outcome) {
    Exit exit = exitFor(outcome.diagnostics());
    return exit == Exit.DONE && outcome.failsOnWarnings() ? Exit.REFUSED : exit;
  }

  /** A broken environment may be what made the rest go wrong, so the highest code stands. */
  private static Exit exitFor(List<Diagnostic> diagnostics) {
    Exit worst = Exit.DONE;
    for (Diagnostic diagnostic : diagnostics) {
      worst = diagnostic.exit().status() > worst.status() ? diagnostic.exit() : worst;
    }
    return worst;
  }

  private static String version() {
    return Objects.requireNonNullElse(
        Cli.class.getPackage().getImplementationVersion(), "development");
  }
}
