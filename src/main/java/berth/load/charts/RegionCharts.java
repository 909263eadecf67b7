package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.load.charts.ChartLock.Pin;
import berth.load.charts.ChartSource.Published;
import berth.model.policy.ChartSettings;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.work.Memo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * Finds the charts and Git repositories of one region, as its settings and its lock say, and notes
 * what it used. Safe for several threads.
 */
public final class RegionCharts {
  private static final int DEEPEST = 10;

  private final ChartTools tools;
  private final ProjectFiles project;
  private final ChartSettings settings;
  private final Supplier<ChartLock> lock;
  private final VendoredCharts vendored;
  private final Memo<String, ChartLock> readLock = new Memo<>();
  private final Queue<Pin> used = new ConcurrentLinkedQueue<>();
  private final Set<String> read = ConcurrentHashMap.newKeySet();

  public RegionCharts(
      ChartTools tools, ProjectFiles project, ChartSettings settings, Supplier<ChartLock> lock) {
    this.tools = tools;
    this.project = project;
    this.settings = settings;
    this.lock = () -> readLock.get("", lock);
    this.vendored = new VendoredCharts(project, tools.helm(), tools.local);
  }

  /** With its dependencies. Empty if the source is unknown and no vendored chart matches. */
  public Optional<Chart> find(ChartSource source, Position at) {
    if (source instanceof ChartSource.Unknown unknown) {
      return fromVendor(unknown.name(), unknown.version(), 0, at);
    }
    if (source instanceof ChartSource.InProject local) {
      return Optional.of(inTree(projectTree(), local.path(), at));
    }
    if (source instanceof ChartSource.InGit git) {
      return Optional.of(
          tree(git.revision(), at)
              .map(tree -> inTree(tree, git.path(), at))
              .orElseGet(() -> requireVendored(git.name(), "", 0, at)));
    }
    return Optional.of(published((Published) source, 0, at));
  }

  /** For a path from the project root, the one from the top of its repository. */
  public String inRepository(String path) {
    return tools.own.fromTop(path);
  }

  public GitTree projectTree() {
    return new GitTree(project, path -> path, read::add);
  }

  /** Empty for a repository that is not in the project, when nothing may be downloaded. */
  public Optional<GitTree> tree(GitRevision revision, Position at) {
    Optional<GitTree> local = localTree(revision, at);
    if (local.isPresent() || isOffline()) {
      return local;
    }
    GitDownloads.Download download =
        tools.repositories.get(revision, lock.get().find(revision.url(), "", revision.name()), at);
    used.add(download.pin());
    return Optional.of(new GitTree(download.files(), path -> "./" + path, name -> {}));
  }

  /** A branch of the project's own repository is taken to be what is being compiled. */
  public Optional<GitTree> localTree(GitRevision revision, Position at) {
    for (Map.Entry<String, String> copy : settings.repositories().entrySet()) {
      if (RepositoryUrls.nameOneRepository(copy.getKey(), revision.url())) {
        return Optional.of(new GitTree(project, path -> copy.getValue() + "/" + path, read::add));
      }
    }
    boolean own =
        revision.url().isEmpty()
            || (revision.sort() == GitRevision.Sort.BRANCH
                && tools.own.hasRemote(revision.url(), at));
    return own
        ? Optional.of(new GitTree(project, tools.own::fromProjectRoot, read::add))
        : Optional.empty();
  }

  /** Whether only the checkout's remotes make this revision the project's. */
  public boolean isBranchOfCheckout(GitRevision revision, Position at) {
    return !revision.url().isEmpty()
        && settings.repositories().keySet().stream()
            .noneMatch(url -> RepositoryUrls.nameOneRepository(url, revision.url()))
        && localTree(revision, at).isPresent();
  }

  /** Whether an earlier compile has read this repository, in any revision. */
  public boolean hasPinned(GitRevision revision) {
    return lock.get().pins().stream()
        .anyMatch(pin -> RepositoryUrls.nameOneRepository(pin.repository(), revision.url()));
  }

  private boolean isOffline() {
    return settings.vendored().isPresent();
  }

  private Chart published(Published source, int depth, Position at) {
    if (isOffline()) {
      return requireVendored(ChartSource.lastSegment(source.name()), source.version(), depth, at);
    }
    Optional<Pin> pin = lock.get().find(source.repository(), source.name(), source.version());
    ChartDownloads.Download download = tools.charts.get(source, pin, at);
    used.add(download.pin());
    return download.chart();
  }

  private Optional<Chart> fromVendor(String name, String version, int depth, Position at) {
    return (isOffline()
            ? vendored.find(settings.vendored(), name, version, at)
            : Optional.<Path>empty())
        .map(path -> complete(projectTree(), path, depth, at));
  }

  private Chart requireVendored(String name, String version, int depth, Position at) {
    return fromVendor(name, version, depth, at)
        .orElseThrow(
            () -> {
              Set<String> others = vendored.versionsOf(settings.vendored(), name).keySet();
              return new Failure(
                  Code.MISSING_CHART,
                  at,
                  "`%s` has no chart %s%s"
                      .formatted(
                          settings.vendored().text(),
                          (name + " " + version).strip(),
                          others.isEmpty() ? "" : ", only " + Words.some(others, 5)),
                  "Add it with `helm pull`, from the source that the release names. With"
                      + " `vendoredCharts`, nothing is downloaded.");
            });
  }

  private Chart inTree(GitTree tree, String path, Position at) {
    return complete(tree, tree.find(path, at).orElseThrow(() -> absent(path, at)), 0, at);
  }

  private static Failure absent(String path, Position at) {
    return new Failure(
        Code.MISSING_CHART, at, "there is no chart at `" + path + "`", "Correct the path.");
  }

  /** Adds the dependencies that {@code helm dependency build} would. */
  private Chart complete(GitTree tree, Path path, int depth, Position at) {
    if (depth > DEEPEST) {
      throw new Failure(
          Code.LIMIT_EXCEEDED,
          at,
          "the dependencies of a chart are nested more than " + DEEPEST + " deep",
          "Remove the dependency that leads back to its own chart.");
    }
    Chart own = tools.local.get(tree.files(), path, tree.read(), at);
    List<Chart> added = new ArrayList<>();
    for (Chart.Dependency wanted : own.missingDependencies()) {
      String from = wanted.repository();
      if (from.isEmpty() || from.startsWith("file://")) {
        String folder =
            from.isEmpty() ? "charts/" + wanted.name() : from.substring("file://".length());
        added.add(
            tree.files()
                .find(path, folder, at)
                .map(found -> complete(tree, found, depth + 1, at))
                .or(() -> fromVendor(wanted.name(), wanted.version(), depth + 1, at))
                .orElseThrow(() -> absent(tree.files().name(path) + "/" + folder, at)));
      } else {
        added.add(
            published(new Published(from, wanted.name(), wanted.version(), false), depth + 1, at));
      }
    }
    return own.withSubcharts(added);
  }

  /** What the region's lock should hold now. */
  public ChartLock used() {
    return new ChartLock(List.copyOf(used));
  }

  /** The charts' files and the value files, by path from the project root. */
  public SortedSet<String> filesRead() {
    return new TreeSet<>(read);
  }
}
