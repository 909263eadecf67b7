package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Checkout;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/**
 * What a pull request's branch has that its base lacks. berth may replace only its own commit, as
 * it made it, and merges of the base that add nothing, as a forge's "update branch" button makes.
 */
final class ProposalBranch {
  private final Repository store;
  private final String name;
  private final String out;
  private final ObjectId base;
  private @Nullable RevCommit own;
  private @Nullable RevCommit foreign;

  /** Reads the branch at a tip, if it exists. {@code base} is the tip that it merges into. */
  ProposalBranch(PushRoute route, String name, @Nullable ObjectId tip, ObjectId base, String out)
      throws IOException {
    this.store = route.target.store;
    this.name = name;
    this.out = out;
    this.base = base;
    if (tip != null) {
      route.target.deepenUntil(() -> isReplaceableFrom(tip), route.branch, name);
    }
  }

  /** berth's commit, unless the base has it. */
  Optional<RevCommit> own() {
    return Optional.ofNullable(own);
  }

  boolean hasOthersWork() {
    return foreign != null;
  }

  void requireReplaceable() {
    if (foreign != null) {
      throw new Failure(
          Code.NOT_OWNED,
          "berth would rewrite the branch "
              + Words.printable(name)
              + ", whose commit "
              + foreign.name()
              + " is not its proposal as it made it",
          "Pass --pull-request-branch another name, or merge or delete that branch. The branch to"
              + " merge into is named by --branch.");
    }
  }

  /** Whether its commit makes the same change, though the base may have moved in other files. */
  boolean proposes(Changeset change) throws IOException {
    if (own == null || !changes(own.getParent(0), own).equals(change.edit.changes())) {
      return false;
    }
    return Collections.disjoint(changes(own.getParent(0), base).keySet(), change.paths());
  }

  private boolean isReplaceableFrom(ObjectId tip) throws IOException {
    own = null;
    foreign = firstForeign(tip);
    return foreign == null;
  }

  private @Nullable RevCommit firstForeign(ObjectId tip) throws IOException {
    Map<RevCommit, ObjectId> updates = new LinkedHashMap<>();
    RevCommit commit = store.parseCommit(tip);
    while (commit.getParentCount() == 2 && !isInBase(commit)) {
      int merged = isInBase(commit.getParent(1)) ? 1 : 0;
      if (!isInBase(commit.getParent(merged))) {
        return commit;
      }
      updates.put(commit, commit.getParent(merged));
      commit = store.parseCommit(commit.getParent(1 - merged));
    }
    SortedMap<String, ObjectId> proposed = new TreeMap<>();
    if (!isInBase(commit)) {
      if (commit.getParentCount() != 1 || !CommitText.isProposalOn(name, commit, out)) {
        return commit;
      }
      proposed = changes(commit.getParent(0), commit);
      if (!CommitText.isUnamended(commit, proposed) || !isInBase(commit.getParent(0))) {
        return commit;
      }
      own = commit;
    }
    for (Map.Entry<RevCommit, ObjectId> update : updates.entrySet()) {
      // A merge can hold edits of its own, such as the resolution of a conflict.
      Set<Map.Entry<String, ObjectId>> added =
          changes(update.getValue(), update.getKey()).entrySet();
      if (!proposed.entrySet().containsAll(added)
          || !Collections.disjoint(changes(commit, update.getKey()).keySet(), proposed.keySet())) {
        return update.getKey();
      }
    }
    return null;
  }

  private boolean isInBase(ObjectId commit) throws IOException {
    return Checkout.contains(store, base, commit);
  }

  /** The new id of each file that differs; zero for one that is gone. */
  private SortedMap<String, ObjectId> changes(ObjectId from, ObjectId to) throws IOException {
    SortedMap<String, ObjectId> changes = new TreeMap<>();
    try (TreeWalk diff = new TreeWalk(store)) {
      diff.reset(store.parseCommit(from.copy()).getTree(), store.parseCommit(to.copy()).getTree());
      diff.setRecursive(true);
      diff.setFilter(TreeFilter.ANY_DIFF);
      while (diff.next()) {
        changes.put(diff.getPathString(), diff.getObjectId(1));
      }
    }
    return changes;
  }
}
