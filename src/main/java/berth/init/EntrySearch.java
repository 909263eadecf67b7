package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.init.FoundSync.Reference;
import berth.init.FoundSync.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the folders that a cluster could sync first, and picks the region's. */
final class EntrySearch {
  private static final int MOST_LISTED = 20;

  private final ProjectScan scan;
  private final SyncGraph graph;
  private final Set<Path> bootstrapped = new TreeSet<>();
  private final Set<Path> entries = new TreeSet<>();

  EntrySearch(ProjectScan scan, SyncGraph graph) {
    this.scan = scan;
    this.graph = graph;
    for (FoundSync sync : graph.all()) {
      if (sync.role() == Role.BOOTSTRAP) {
        graph.foldersOf(sync).forEach(root -> bootstrapped.add(root.path()));
      }
    }
    entries.addAll(bootstrapped);
    // Of two that sync each other, the one nearer the top stays.
    List<Path> widestFirst = new ArrayList<>(holders());
    widestFirst.sort(
        Comparator.comparing((Path folder) -> -graph.from(folder).size())
            .thenComparing(Path::getNameCount));
    for (Path folder : widestFirst) {
      if (entries.stream().noneMatch(entry -> leadsTo(entry, folder))) {
        entries.add(folder);
      }
    }
  }

  Set<Path> entries() {
    return entries;
  }

  /**
   * Whether the project is better followed from an entry than listed as apps. It is not where its
   * sync objects only install charts, or each only the base beside it.
   */
  boolean suitsProject() {
    boolean syncsOwnFolders =
        entries.stream()
            .flatMap(entry -> graph.in(graph.from(entry)).stream())
            .anyMatch(sync -> !graph.foldersOf(sync).isEmpty());
    return !entries.isEmpty()
        && !scan.hasAppOverlays()
        && (syncsOwnFolders || !bootstrapped.isEmpty() || scan.bases().isEmpty());
  }

  /** Throws a {@link Failure} that lists the entries, unless one is plainly the region's. */
  Path choose(Optional<String> region) {
    List<Path> named =
        entries.stream()
            .filter(
                entry -> region.filter(name -> Layout.mentions(scan.name(entry), name)).isPresent())
            .toList();
    List<Path> likely = withoutLeftovers(named.isEmpty() ? List.copyOf(entries) : named);
    if (likely.size() > 1) {
      throw undecided(
          "the project has " + likely.size() + " folders that a cluster could sync first", likely);
    }
    String path = scan.name(likely.get(0));
    if (named.isEmpty() && region.isPresent() && Layout.clusterOf(path).isPresent()) {
      throw undecided("the only entry, " + path + ", is not named for " + region.get(), likely);
    }
    return likely.get(0);
  }

  /** Where Flux says which folders are roots, only other clusters' folders can be roots too. */
  private List<Path> withoutLeftovers(List<Path> all) {
    Set<Path> fleets = new HashSet<>();
    all.stream()
        .filter(bootstrapped::contains)
        .forEach(root -> fleets.add(ProjectScan.folderOf(root)));
    return all.stream()
        .filter(entry -> fleets.isEmpty() || fleets.contains(ProjectScan.folderOf(entry)))
        .toList();
  }

  private Failure undecided(String message, List<Path> among) {
    Diagnostic diagnostic =
        Diagnostic.of(
            Code.USAGE,
            message + ", so nothing was written",
            "Add `--entry DIR` for the one that this cluster syncs. To list apps instead, name"
                + " their bases.");
    for (Path entry : among.subList(0, Math.min(among.size(), MOST_LISTED))) {
      int objects = graph.in(graph.from(entry)).size();
      diagnostic =
          diagnostic.note(scan.name(entry) + " leads to " + Words.count(objects, "sync object"));
    }
    return new Failure(
        among.size() > MOST_LISTED
            ? diagnostic.note("and " + (among.size() - MOST_LISTED) + " more")
            : diagnostic);
  }

  private boolean leadsTo(Path entry, Path folder) {
    boolean aboveClusters =
        isPlain(entry)
            && !bootstrapped.contains(entry)
            && folder.startsWith(entry)
            && !clusterOf(entry).equals(clusterOf(folder));
    if (aboveClusters) {
      return false;
    }
    Set<Path> files = graph.from(entry);
    return isPlain(folder)
        ? files.containsAll(filesThatMatter(folder))
        : ProjectScan.isAmong(folder, files);
  }

  /** Those with sync objects, if the folder has any. */
  private Set<Path> filesThatMatter(Path folder) {
    Set<Path> withSyncs = new HashSet<>();
    graph.in(scan.filesOf(folder, false)).forEach(sync -> withSyncs.add(sync.file()));
    return withSyncs.isEmpty() ? scan.filesOf(folder, true) : withSyncs;
  }

  private Optional<String> clusterOf(Path folder) {
    return Layout.clusterOf(scan.name(folder));
  }

  private boolean isPlain(Path folder) {
    return !scan.isKustomized(folder) && !scan.charts().contains(folder);
  }

  /** The outermost kustomizations that have sync objects, and the folders of all other ones. */
  private Set<Path> holders() {
    Set<Path> holders = new TreeSet<>();
    Set<FoundSync> loose = new LinkedHashSet<>(graph.all());
    for (Path folder : scan.outermost()) {
      List<FoundSync> held = graph.in(scan.filesOf(folder, false));
      held.forEach(loose::remove);
      if (held.stream().anyMatch(sync -> sync.role() != Role.BOOTSTRAP)) {
        holders.add(folder);
      }
    }
    for (FoundSync sync : loose) {
      Path folder = ProjectScan.folderOf(sync.file());
      Optional<Path> root = rootNamedBy(sync, folder);
      if (root.isPresent()) {
        holders.add(root.get());
      } else if (sync.role() != Role.BOOTSTRAP && !scan.isKustomized(folder)) {
        holders.add(folder);
      }
    }
    return holders;
  }

  /**
   * An Application that nothing syncs is applied by hand. Its folder is no entry where that would
   * take in more than it syncs: all that lies around its target, or the roots of other clusters.
   */
  private Optional<Path> rootNamedBy(FoundSync sync, Path folder) {
    return graph.foldersOf(sync).stream()
        .map(Reference::path)
        .filter(root -> sync.role() == Role.POINTER)
        .filter(root -> root.startsWith(folder) || isClustersRoot(root, folder))
        .findFirst();
  }

  private boolean isClustersRoot(Path root, Path namedFrom) {
    return clusterOf(root).isPresent()
        && clusterOf(namedFrom).isEmpty()
        && !graph.in(scan.filesOf(root, true)).isEmpty();
  }
}
