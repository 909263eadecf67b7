package berth.pipeline;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.load.charts.ChartTools;
import berth.model.policy.Region;
import berth.render.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What a command works on.
 *
 * @param policies the policies folder, absolute; only the command line can put it outside the root
 * @param out the output folder, likewise
 * @param regions the regions to compile; empty for all
 * @param progress hears what a long run is busy with
 */
public record Project(
    ProjectFiles files,
    Path policies,
    Path out,
    Set<String> regions,
    Map<String, String> environment,
    Consumer<String> progress,
    ChartOptions charts) {
  public Path root() {
    return files.root();
  }

  /**
   * The same project in another folder, such as an export of a Git revision. {@code fetch} is told
   * each path from the root, of a file or a folder, before it is read.
   */
  public Project at(Path otherRoot, Consumer<String> fetch) {
    ProjectFiles other = new ProjectFiles(otherRoot, fetch);
    return new Project(
        other, moved(policies, other), moved(out, other), regions, environment, progress, charts);
  }

  private Path moved(Path folder, ProjectFiles other) {
    return folder.startsWith(root()) ? other.root().resolve(root().relativize(folder)) : folder;
  }

  public Project withRegions(Set<String> names) {
    return new Project(files, policies, out, names, environment, progress, charts);
  }

  /** The same project, with every chart's version resolved anew. */
  public Project updatingCharts(boolean update) {
    return new Project(
        files,
        policies,
        out,
        regions,
        environment,
        progress,
        new ChartOptions(charts.checkout(), update, charts.publishedLocks()));
  }

  ChartTools chartTools() {
    return new ChartTools(charts.checkout(), environment);
  }

  public boolean covers(String region) {
    return regions.isEmpty() || regions.contains(region);
  }

  /** Throws a {@link Failure} if a region that was asked for is none of these. */
  public void requireRegionsAmong(List<Region> known) {
    List<String> names = known.stream().map(Region::name).distinct().toList();
    for (String name : regions) {
      if (!names.contains(name)) {
        throw new Failure(
            Code.USAGE, "there is no region `" + name + "`", Suggestions.didYouMean(name, names));
      }
    }
  }

  /** The output folder as messages name it: from the root, if it is inside. */
  public String outName() {
    return files.name(out);
  }

  /** The output folder with links resolved. A pull request can make any part of its path a link. */
  public Path realOut() {
    Path existing = out;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = existing.resolve("..").normalize();
    }
    boolean dangling = !Files.exists(existing);
    Path real =
        dangling ? out : ProjectFiles.real(existing).resolve(existing.relativize(out)).normalize();
    if (dangling || (out.startsWith(root()) && !files.contains(real))) {
      throw new Failure(
          Code.OUTSIDE_PROJECT,
          "the output folder " + outName() + " leads outside the project",
          "Make it a real folder. To write elsewhere, name that folder with `--out`.");
    }
    return real;
  }
}
