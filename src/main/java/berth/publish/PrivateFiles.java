package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.git.PathRules;
import berth.git.ScratchRepository;
import berth.git.Tree;
import berth.source.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps out of a commit what {@code git add} would not put there as it is: ignored files and edits,
 * and the clear text of filtered files. Overlays may be ignored, since committing them is what was
 * asked for.
 */
final class PrivateFiles {
  private static final String TAKE_IT_OUT =
      "Take it out of the base, and give the cluster its secrets another way (SOPS, Sealed"
          + " Secrets). If it is not private, take it out of the ignore rules and commit"
          + " it.";

  private PrivateFiles() {}

  /** Judges by the rules of the checkout, and copies by those of their commit too. */
  static void refuseAtSource(Publication publication, Snapshot source, Changeset.BaseFiles bases)
      throws IOException {
    PathRules rules = new PathRules(publication.git());
    List<String> paths = committedPaths(publication, source, bases);
    if (bases == Changeset.BaseFiles.SHARED) {
      refuse(Set.of(), rules.filters(paths), "");
      return;
    }
    List<String> uncommitted = fromTop(publication, source.uncommittedBases());
    refuse(rules.ignored(uncommitted), rules.filters(paths), "");
    refuseEdits(rules.overlooked(uncommitted));
    // The checkout may be older than the commit, or have edited its rules.
    List<String> copies = fromTop(publication, source.compilation().baseFiles());
    try (ScratchRepository scratch = new ScratchRepository(null)) {
      refuse(Set.of(), rules.of(source.tree(), copies, scratch).filters(copies), "");
    }
  }

  /** Comes before any advice to commit a base's files, which would publish these. */
  static void refuseIgnoredBases(Publication publication, Snapshot source) {
    Set<String> ignored =
        new PathRules(publication.git()).ignored(fromTop(publication, source.uncommittedBases()));
    if (!ignored.isEmpty()) {
      throw new Failure(
          Code.UNCOMMITTED_SOURCE,
          "the bases read what Git ignores, so the branch cannot build them: "
              + Changeset.list(ignored),
          TAKE_IT_OUT);
    }
  }

  private static void refuseEdits(Set<String> overlooked) {
    if (!overlooked.isEmpty()) {
      throw new Failure(
          Code.PRIVATE_FILE,
          "the commit would hold edits that Git is told to ignore: " + Changeset.list(overlooked),
          "Publish from a checkout without them. If they are not private, commit them after `git"
              + " update-index --no-skip-worktree` or `--no-assume-unchanged`.");
    }
  }

  /** Judges by the rules of the branch that gets the commit, which may be others or newer. */
  static void refuseOnBranch(
      Publication publication, Snapshot source, Changeset.BaseFiles bases, Tree branch)
      throws IOException {
    List<String> paths = committedPaths(publication, source, bases);
    List<String> newCopies = new ArrayList<>();
    if (bases == Changeset.BaseFiles.CARRIED) {
      for (String path : fromTop(publication, source.compilation().baseFiles())) {
        if (branch.find(path) == null) {
          newCopies.add(path);
        }
      }
    }
    try (ScratchRepository scratch = new ScratchRepository(null)) {
      PathRules rules = new PathRules(publication.git()).of(branch, paths, scratch);
      refuse(rules.ignored(newCopies), rules.filters(paths), " on the target branch");
    }
  }

  private static List<String> committedPaths(
      Publication publication, Snapshot source, Changeset.BaseFiles bases) {
    String out = publication.out();
    List<String> paths = new ArrayList<>();
    source.overlays().files().keySet().forEach(file -> paths.add(Tree.join(out, file)));
    if (bases == Changeset.BaseFiles.CARRIED) {
      paths.add(CarriedBases.listPath(publication));
      paths.addAll(fromTop(publication, source.compilation().baseFiles()));
    }
    return paths;
  }

  private static List<String> fromTop(Publication publication, Collection<String> files) {
    return files.stream().map(publication.checkout()::pathOf).toList();
  }

  private static void refuse(Set<String> ignored, Map<String, String> filters, String place) {
    Diagnostics errors = new Diagnostics();
    if (!ignored.isEmpty()) {
      errors.add(
          Diagnostic.of(
              Code.PRIVATE_FILE,
              "the commit would hold what Git ignores" + place + ": " + Changeset.list(ignored),
              TAKE_IT_OUT));
    }
    if (!filters.isEmpty()) {
      errors.add(
          Diagnostic.of(
              Code.PRIVATE_FILE,
              "the commit would bypass Git's filter "
                  + Changeset.list(new TreeSet<>(filters.values()))
                  + place
                  + " for "
                  + Changeset.list(filters.keySet()),
              "For a file of a base, publish to the branch that has it, without --branch or --repo."
                  + " For an overlay, unset the filter in .gitattributes (`-filter`), or run `berth"
                  + " compile` and commit with `git`."));
    }
    errors.failOnErrors();
  }
}
