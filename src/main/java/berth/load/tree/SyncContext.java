package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.load.charts.RegionCharts;
import berth.model.policy.Entry;
import berth.model.policy.Region;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What reading a sync object needs of its region.
 *
 * @param entryBranch the branch that the entry is synced from; HEAD if nothing says
 */
record SyncContext(
    Region region,
    Entry entry,
    TreeTools tools,
    RegionCharts charts,
    KnownObjects known,
    Supplier<String> entryBranch) {
  private static final Set<String> DEFAULT_BRANCHES = Set.of("HEAD", "main", "master");

  /** Throws {@link OutOfReach}, but for a repository that an earlier compile has read. */
  GitTree repository(GitRevision revision, Position at) {
    String remedy =
        "Keep a copy in the project, and add `repositories: {\""
            + revision.url()
            + "\": FOLDER}` to the region.";
    if (charts.isBranchOfCheckout(revision, at) && !isEntryBranch(revision.name())) {
      throw new OutOfReach(
          "it syncs the branch `" + revision.name() + "`, and the entry another",
          "If berth runs on that branch, add `repositories: {\""
              + revision.url()
              + "\": .}` to the region. If not, check those pods there.");
    }
    try {
      return charts
          .tree(revision, at)
          .orElseThrow(
              () ->
                  new OutOfReach(
                      "with `vendoredCharts`, berth does not download " + revision, remedy));
    } catch (Failure failure) {
      // Its placement would be dropped from the overlays for a passing fault.
      if (failure.isRefusal() || failure.is(Code.MISSING_PROGRAM) || charts.hasPinned(revision)) {
        throw failure;
      }
      throw new OutOfReach(
          failure.diagnostics().get(0).message(), "Give Git a login for it. Or: " + remedy);
    }
  }

  private boolean isEntryBranch(String name) {
    Set<String> both =
        new HashSet<>(
            List.of(
                name.replaceFirst("^refs/heads/", ""),
                entryBranch.get().replaceFirst("^refs/heads/", "")));
    return both.size() == 1 || (both.contains("HEAD") && DEFAULT_BRANCHES.containsAll(both));
  }

  /**
   * Whether a path leads to the overlay of one of the region's {@code apps}, which has those pods.
   * Throws {@link OutOfReach} for another folder that berth has written.
   */
  boolean isOverlay(SourceTree tree, Node path) {
    Optional<Path> folder =
        ProjectFiles.join(tree.files().root(), tree.git().locate().apply(path.text()))
            .filter(tools::isGenerated);
    folder
        .filter(found -> !isOwnOverlay(found) && Files.exists(found))
        .ifPresent(
            found -> {
              throw foreignOverlay(found);
            });
    return folder.filter(this::isOwnOverlay).isPresent();
  }

  boolean isOwnOverlay(Path folder) {
    Path own = tools.out.resolve(region.name());
    return folder.equals(own.resolve("_sync"))
        || region.apps().stream().anyMatch(app -> folder.equals(own.resolve(app.name())));
  }

  OutOfReach foreignOverlay(Path folder) {
    return new OutOfReach(
        "it syncs "
            + tools.project.name(folder)
            + ", which is the overlay of none of this region's `apps`",
        "Sync that overlay's base, or add the app to this region.");
  }

  /** Whether a Component that a folder lists is there, or will be. */
  Predicate<String> componentExists(SourceTree tree, Path folder, Position at) {
    return reference ->
        ProjectFiles.join(folder, reference).filter(tools::isGenerated).isPresent()
            || tree.files().find(folder, reference, at).isPresent();
  }

  /** Throws a {@link Failure} if a folder that is synced whole holds the output folder. */
  void requireNoOverlaysIn(Path folder, Position at) {
    if (tools.out.resolve(region.name()).startsWith(folder) && !region.changesNothing()) {
      throw new Failure(
          Code.INVALID_BASE,
          at,
          "this syncs every manifest under a folder that would hold berth's own files",
          "Give that folder a kustomization.yaml, or use another output folder with `--out`.");
    }
  }
}
