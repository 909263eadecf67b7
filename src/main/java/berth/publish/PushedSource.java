package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Checkout;
import berth.git.ClearCopies;
import berth.git.Tree;
import berth.git.transport.Remote;
import berth.source.Compilation;
import berth.source.InputFiles;
import berth.source.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;
import org.jspecify.annotations.Nullable;

/**
 * Compiles what the remote's branch holds now, however old the checkout is. It refuses where the
 * user has edits that the remote lacks, because they would expect those in the result.
 */
final class PushedSource {
  private final Publication publication;
  private final Remote remote;
  private final String branch;
  private final Changeset.BaseFiles bases;
  private @Nullable Snapshot last;

  PushedSource(Publication publication, Remote remote, String branch, Changeset.BaseFiles bases) {
    this.bases = bases;
    this.publication = publication;
    this.remote = remote;
    this.branch = branch;
  }

  Snapshot fetch() throws IOException {
    ObjectId tip = remote.fetch(branch, Remote.WHOLE_HISTORY);
    if (tip == null) {
      throw new Failure(
          Code.UNPUSHED_SOURCE,
          remote.address + " has no branch " + Words.printable(branch),
          "Push the policies with `git push`, or name their branch with --source-branch.");
    }
    if (last == null
        || !tip.equals(last.commit())
        || !publication.project().hasLocksOf(last.compilation())) {
      last = compile(tip);
    }
    return last;
  }

  /** A repository that has the branch's last commits, however shallow the checkout is. */
  Repository withHistory(int depth) throws IOException {
    remote.deepen(branch, depth);
    return remote.store;
  }

  /** Whether a commit is in the history of one of the branch's, however shallow the checkout is. */
  boolean contains(ObjectId tip, ObjectId commit) throws IOException {
    return remote.deepenUntil(() -> Checkout.contains(remote.store, tip, commit), branch);
  }

  Tree treeOf(ObjectId commit) throws IOException {
    return publication.checkout().treeOf(remote.reader, commit);
  }

  private Snapshot compile(ObjectId tip) throws IOException {
    ObjectId head = publication.checkout().head().getObjectId();
    if (tip.equals(head)) {
      return requireCommitted(publication, Snapshot.ofWorkTree(publication.project(), head), bases);
    }
    Tree tree = treeOf(tip);
    Tree headTree = publication.checkout().treeOf(head);
    Tree forkTree = publication.checkout().treeOf(remote.reader, forkPoint(head, tip));
    // The policies first: the remote's may not compile without the user's edits.
    InputFiles inputs = InputFiles.policiesOf(publication.project());
    requirePushed(inputs, headTree, forkTree, tree);
    if (inputs.uncommitted(headTree).isEmpty()) {
      Compilation compilation = compileInClear(tree);
      inputs = InputFiles.of(publication.project(), compilation);
      requirePushed(inputs, headTree, forkTree, tree);
      if (inputs.uncommitted(headTree).isEmpty()) {
        return new Snapshot(tip, tree, compilation, new TreeSet<>());
      }
    }
    Snapshot edited =
        requireCommitted(publication, Snapshot.ofWorkTree(publication.project(), head), bases);
    SortedSet<String> moved =
        InputFiles.of(publication.project(), edited.compilation()).differences(headTree, tree);
    if (!moved.isEmpty()) {
      throw new Failure(
          Code.STALE_SOURCE,
          "the work tree has uncommitted edits, and differs from the remote's "
              + Words.printable(branch)
              + " in "
              + Changeset.list(moved),
          "Run `git pull`, and publish again.");
    }
    return new Snapshot(tip, tree, edited.compilation(), edited.uncommitted());
  }

  /** What a filter stored may even compile, and then gives other overlays than its clear text. */
  private Compilation compileInClear(Tree tree) throws IOException {
    ClearCopies copies = new ClearCopies(publication.git());
    Compilation compilation;
    try {
      compilation =
          Compilation.ofCommit(publication.project(), tree.with(copies), remote.newFolder());
    } catch (Failure failure) {
      if (copies.lacking().isEmpty()) {
        throw failure;
      }
      List<Diagnostic> errors = new ArrayList<>(List.of(noClearCopy(copies.lacking())));
      errors.addAll(failure.diagnostics());
      throw new Failure(errors);
    }
    List<String> lacking =
        InputFiles.of(publication.project(), compilation).read().stream()
            .map(publication.checkout()::pathOf)
            .filter(copies.lacking()::contains)
            .toList();
    if (!lacking.isEmpty()) {
      throw new Failure(noClearCopy(lacking));
    }
    return compilation;
  }

  private Diagnostic noClearCopy(Collection<String> paths) {
    return Diagnostic.of(
        Code.STALE_SOURCE,
        "berth reads filtered files from the work tree, which differs from the remote's "
            + Words.printable(branch)
            + " in "
            + Changeset.list(paths),
        "Push or stash your edits to those, run `git pull`, and publish again.");
  }

  /** Walks no further back than the two have diverged. */
  private @Nullable ObjectId forkPoint(@Nullable ObjectId head, ObjectId tip) throws IOException {
    if (head == null) {
      return null;
    }
    try (RevWalk walk = new RevWalk(remote.store)) {
      walk.setRetainBody(false);
      walk.setRevFilter(RevFilter.MERGE_BASE);
      walk.markStart(walk.parseCommit(head));
      walk.markStart(walk.parseCommit(tip));
      return walk.next();
    }
  }

  private void requirePushed(InputFiles inputs, Tree head, Tree fork, Tree tip) throws IOException {
    SortedSet<String> unpushed = inputs.differences(fork, head);
    unpushed.retainAll(inputs.differences(head, tip));
    if (!unpushed.isEmpty()) {
      throw new Failure(
          Code.UNPUSHED_SOURCE,
          "commits that the remote's "
              + Words.printable(branch)
              + " lacks change "
              + Changeset.list(unpushed),
          "Push them with `git push`; berth pushes only its own commit. If they are on another"
              + " branch, name it with --source-branch.");
    }
  }

  static Snapshot requireCommitted(
      Publication publication, Snapshot source, Changeset.BaseFiles bases) throws IOException {
    if (!source.uncommitted().isEmpty() && !publication.may(Permission.UNCOMMITTED)) {
      // The remedy below would not help with those.
      PrivateFiles.refuseAtSource(publication, source, bases);
      PrivateFiles.refuseIgnoredBases(publication, source);
      throw new Failure(
          Code.UNCOMMITTED_SOURCE,
          "the overlays would come from uncommitted files: " + Changeset.list(source.uncommitted()),
          "Commit and push those first, or stash them. --allow-uncommitted pushes the overlays"
              + " anyway, and says so in the commit.");
    }
    return source;
  }
}
