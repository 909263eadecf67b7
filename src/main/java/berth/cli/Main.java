package berth.cli;

import berth.pipeline.HeadStart;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * berth decides where Kubernetes workloads run. Data flows one way, through packages named for the
 * stages:
 *
 * <ol>
 *   <li>Read: {@code policy} checks the policies, and {@code base} reads what Kustomize would
 *       build.
 *   <li>Resolve: {@code platform} finds the workloads, and {@code resolve} applies the rules.
 *   <li>Check: {@code check} proves that each has a pool and that the gate holds.
 *   <li>Emit: {@code patch} and {@code emit} turn the plan into overlays, {@code report} into
 *       words.
 *   <li>Deliver: {@code project} writes them to disk, {@code publish} commits and pushes them.
 * </ol>
 *
 * {@code project.Build} runs the stages; this package is the command line around it.
 */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    HeadStart.begin();
    System.exit(run(Path.of("").toAbsolutePath(), arguments));
  }

  static int run(Path workingFolder, String[] arguments) {
    // The launcher knows which streams are terminals. Java can tell only for input and output.
    String terminals = System.getProperty("berth.terminals");
    terminals = terminals == null ? guessTerminals() : terminals;
    Console console =
        new Console(
            stream(FileDescriptor.out),
            stream(FileDescriptor.err),
            terminals.contains("1"),
            terminals.contains("2"),
            System.getenv());
    return new Cli(workingFolder, console).run(arguments);
  }

  @SuppressWarnings("SystemConsoleNull") // Java 22 to 24 have a console even in a pipe.
  private static String guessTerminals() {
    int java = Runtime.version().feature();
    return (java < 22 || java > 24) && System.console() != null ? "12" : "";
  }

  private static PrintStream stream(FileDescriptor descriptor) {
    return new PrintStream(new FileOutputStream(descriptor), false, StandardCharsets.UTF_8);
  }
}
