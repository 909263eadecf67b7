package berth.publish;

import berth.diagnostic.Failure;
import berth.git.ClearCopies;
import berth.git.Tree;
import berth.source.Compilation;
import berth.source.InputFiles;
import berth.view.diff.Diff;
import berth.view.diff.Origin;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;

/** A pull request's text: the diff since the last publish, or else the commit's own message. */
record ProposalText(Publication publication, PushRoute route, Changeset change) {
  private static final int MOST_ANCESTORS = 50;
  private static final int MOST_COMPILED = 8;

  String markdown() {
    return diff().map(Diff::markdown).orElseGet(() -> change.text().markdown());
  }

  private Optional<Diff> diff() {
    ObjectId source = change.source.commit();
    // Only the message warns of uncommitted files.
    if (source == null || !change.source.uncommitted().isEmpty()) {
      return Optional.empty();
    }
    try {
      for (ObjectId commit : candidates(source)) {
        Optional<Diff> diff = diffIfPublished(commit);
        if (diff.isPresent()) {
          return diff.filter(found -> !found.isEmpty());
        }
      }
      return Optional.empty();
    } catch (IOException | Failure historyOutOfReach) {
      return Optional.empty();
    }
  }

  /** A squash drops the trailer, and an author's commit has none, so ancestors are tried too. */
  private Set<ObjectId> candidates(ObjectId source) throws IOException {
    List<ObjectId> ancestors = route.sourcesBefore(source, MOST_ANCESTORS);
    Set<ObjectId> candidates = new LinkedHashSet<>();
    route.lastSource(change.parent).ifPresent(candidates::add);
    InputFiles inputs = InputFiles.of(publication.project(), change.source.compilation());
    Tree newer = change.source.tree();
    for (int i = 0; i < ancestors.size() && candidates.size() < MOST_COMPILED; i++) {
      Tree tree = route.sourceTree(ancestors.get(i));
      if (!inputs.differences(tree, newer).isEmpty()) {
        candidates.add(ancestors.get(i));
      }
      newer = tree;
    }
    return candidates;
  }

  /** The diff is true only from a commit that gives just what the branch has. */
  private Optional<Diff> diffIfPublished(ObjectId commit) {
    try {
      Tree tree = route.sourceTree(commit).with(new ClearCopies(publication.git()));
      Compilation before =
          Compilation.ofCommit(publication.project(), tree, route.target.newFolder());
      if (!change.startsFrom(before.overlays())
          || !(route.inPlace || hasCopiesOfBases(before, tree))) {
        return Optional.empty();
      }
      String name = commit.name();
      Origin origin = new Origin(name, name, Origin.State.COMPILED, name, "");
      return Optional.of(
          Diff.between(
              origin, before.build().plan(), change.source.compilation().build().plan(), Set.of()));
    } catch (IOException | Failure goneOrNoLongerCompiles) {
      return Optional.empty();
    }
  }

  private boolean hasCopiesOfBases(Compilation compilation, Tree tree) throws IOException {
    for (String file : compilation.baseFiles()) {
      String path = publication.checkout().pathOf(file);
      if (!Objects.equals(Tree.idOf(tree.find(path)), Tree.idOf(change.parentTree.find(path)))) {
        return false;
      }
    }
    return true;
  }
}
