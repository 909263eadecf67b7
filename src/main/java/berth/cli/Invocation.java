package berth.cli;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.pipeline.ChartOptions;
import berth.pipeline.Project;
import berth.render.ProjectFiles;
import berth.render.RepositoryPaths;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import picocli.CommandLine.ParseResult;

/** A parsed command line. The common options may stand before the command or after it. */
record Invocation(Command command, ParseResult before, ParseResult after, Path workingFolder) {
  private String option(String name, String byDefault) {
    return after.matchedOptionValue(name, before.matchedOptionValue(name, byDefault));
  }

  Format format() {
    String wanted = option("--format", Format.TEXT.id());
    List<String> names = new ArrayList<>();
    for (Format format : command.formats()) {
      if (format.id().equals(wanted)) {
        return format;
      }
      names.add(format.id());
    }
    throw new Failure(
        Code.USAGE,
        "`" + command.name() + "` has no format `" + wanted + "`",
        Suggestions.didYouMean(wanted, names));
  }

  Path root() {
    return path(workingFolder, "-C", "");
  }

  String policies() {
    return option("--policies", "policies");
  }

  Project project(Map<String, String> environment, Consumer<String> progress) {
    if (!Files.isDirectory(root())) {
      throw new Failure(
          Code.USAGE, "the project root " + root() + " is no folder", "Correct `-C`.");
    }
    ProjectFiles files = new ProjectFiles(root(), path -> {});
    Set<String> regions = new TreeSet<>(before.matchedOptionValue("--region", List.<String>of()));
    regions.addAll(after.matchedOptionValue("--region", List.<String>of()));
    return new Project(
        files,
        inProject(files, "--policies", "policies"),
        inProject(files, "--out", "overlays"),
        regions,
        environment,
        progress,
        new ChartOptions(files.root(), false, Map.of()));
  }

  /** Under the root's real path, even if the option reaches it through a link. */
  private Path inProject(ProjectFiles files, String name, String byDefault) {
    Path given = path(files.root(), name, byDefault);
    return given.startsWith(root()) && !given.startsWith(files.root())
        ? files.root().resolve(root().relativize(given))
        : given;
  }

  private Path path(Path from, String name, String byDefault) {
    try {
      return from.resolve(option(name, byDefault)).normalize();
    } catch (InvalidPathException e) {
      throw new Failure(
          Code.USAGE,
          "`" + name + "` is no path on this system",
          "For letters outside ASCII, use a UTF-8 locale.");
    }
  }

  /** A file of the project, from the top of its repository. */
  String inRepository(String file) {
    return RepositoryPaths.of(root(), file);
  }
}
