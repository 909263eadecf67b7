package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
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
  private final Job job;
  private final Remote remote;
  private final String branch;
  private @Nullable Source last;

  PushedSource(Job job, Remote remote, String branch) {
    this.job = job;
    this.remote = remote;
    this.branch = branch;
  }

  Source fetch() throws IOException {
    ObjectId tip = remote.fetch(branch, Remote.WHOLE_HISTORY);
    if (tip == null) {
      throw new Failure(
          Code.UNPUSHED_SOURCE,
          remote.address + " has no branch " + Words.printable(branch),
          "Push the policies with `git push`, or name their branch with --source-branch.");
    }
    if (last == null || !tip.equals(last.commit())) {
      last = compile(tip);
    }
    return last;
  }

  /** A repository that has the branch's last commits, however shallow the checkout is. */
  Repository withHistory(int depth) throws IOException {
    remote.deepen(branch, depth);
    return remote.store;
  }

  Tree treeOf(ObjectId commit) throws IOException {
    return job.checkout().treeOf(remote.reader, commit);
  }

  private Source compile(ObjectId tip) throws IOException {
    ObjectId head = job.checkout().head().getObjectId();
    if (tip.equals(head)) {
      return requireCommitted(job, Source.ofWorkTree(job, head));
    }
    Tree tree = treeOf(tip);
    Tree headTree = job.checkout().treeOf(head);
    Tree forkTree = job.checkout().treeOf(remote.reader, forkPoint(head, tip));
    // The policies first: the remote's may not compile without the user's edits.
    Inputs inputs = Inputs.policiesOf(job);
    requirePushed(inputs, headTree, forkTree, tree);
    if (inputs.uncommitted(headTree).isEmpty()) {
      Compilation compilation = Compilation.ofCommit(job, tree, remote.newFolder());
      inputs = Inputs.of(job, compilation);
      requirePushed(inputs, headTree, forkTree, tree);
      if (inputs.uncommitted(headTree).isEmpty()) {
        return new Source(tip, tree, compilation, new TreeSet<>());
      }
    }
    Source edited = requireCommitted(job, Source.ofWorkTree(job, head));
    SortedSet<String> moved = Inputs.of(job, edited.compilation()).differences(headTree, tree);
    if (!moved.isEmpty()) {
      throw new Failure(
          Code.STALE_SOURCE,
          "the work tree has uncommitted edits, and differs from the remote's "
              + Words.printable(branch)
              + " in "
              + Change.list(moved),
          "Run `git pull`, and publish again.");
    }
    return new Source(tip, tree, edited.compilation(), edited.uncommitted());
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

  private void requirePushed(Inputs inputs, Tree head, Tree fork, Tree tip) throws IOException {
    SortedSet<String> unpushed = inputs.differences(fork, head);
    unpushed.retainAll(inputs.differences(head, tip));
    if (!unpushed.isEmpty()) {
      throw new Failure(
          Code.UNPUSHED_SOURCE,
          "commits that the remote's "
              + Words.printable(branch)
              + " lacks change "
              + Change.list(unpushed),
          "Push them with `git push`; berth pushes only its own commit. If they are on another"
              + " branch, name it with --source-branch.");
    }
  }

  static Source requireCommitted(Job job, Source source) {
    if (!source.uncommitted().isEmpty() && !job.may(Permission.UNCOMMITTED)) {
      throw new Failure(
          Code.UNCOMMITTED_SOURCE,
          "the overlays would come from uncommitted files: " + Change.list(source.uncommitted()),
          "Commit and push those first, or stash them. --allow-uncommitted pushes the overlays"
              + " anyway, and says so in the commit.");
    }
    return source;
  }
}
