package berth.publish;

import static berth.publish.Published.Ending.PENDING;
import static berth.publish.Published.Ending.PUSHED;
import static berth.publish.Published.Ending.UNCHANGED;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.CheckoutWriter;
import berth.source.Snapshot;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/** Pushes one commit on top of a remote branch. It never forces. */
record DirectPush(Publication publication, PushRoute route) {
  Published run(int mostAttempts) throws IOException {
    Rejections rejections = new Rejections(route, mostAttempts);
    Changeset change = route.plan();
    while (!change.isEmpty() && !publication.dryRun()) {
      ObjectId commit = isCommittedAsHead(change) ? head() : null;
      if (commit == null) {
        commit = change.commit();
        change.edit.objects().writeTo(route.target.store);
      }
      Optional<String> rejection = route.target.advance(route.branch, change.parent, commit);
      if (rejection.isEmpty()) {
        return finish(change, PUSHED, commit);
      }
      rejections.endure(route.branch, change.parent, rejection.get());
      Changeset next = route.plan();
      if (commit.equals(next.parent) && next.isEmpty()) {
        // The push arrived and its answer did not.
        return finish(change, PUSHED, commit);
      }
      change = next;
    }
    return finish(change, change.isEmpty() ? UNCHANGED : PENDING, null);
  }

  /** After a plain {@code berth publish}, pushing that very commit keeps the two branches one. */
  private boolean isCommittedAsHead(Changeset change) throws IOException {
    ObjectId head = head();
    if (!route.inPlace || head == null) {
      return false;
    }
    RevCommit commit = route.target.store.parseCommit(head);
    return isChildOf(commit, change.parent)
        && commit.getTree().equals(change.tree)
        && CommitText.isBerths(commit, publication.out());
  }

  private static boolean isChildOf(RevCommit commit, @Nullable ObjectId parent) {
    return commit.getParentCount() == 1 && commit.getParent(0).equals(parent);
  }

  private Published finish(Changeset change, Published.Ending outcome, @Nullable ObjectId commit) {
    ObjectId tip = commit == null ? change.parent : commit;
    if (route.inPlace && !publication.dryRun() && tip != null) {
      String obstacle = "";
      try {
        obstacle = follow(change.source, tip) ? "" : "it has other commits, or lacks some";
      } catch (IOException | Failure e) {
        obstacle = Words.printable(String.valueOf(e.getMessage()));
      }
      if (!obstacle.isEmpty() && commit != null) {
        publication
            .warnings()
            .add(
                Diagnostic.of(
                    Code.CHECKOUT_BEHIND,
                    "the commit is pushed, but the checkout was left as it is: " + obstacle,
                    "Run `git pull --rebase` to get it."));
      }
    }
    return change.report(outcome, route.branch, commit).in(route.target.address.toString());
  }

  /** Brings the checkout to the remote's tip, if all that it lacks is these overlays. */
  private boolean follow(Snapshot source, ObjectId tip) throws IOException {
    ObjectId head = head();
    RevCommit commit = route.target.store.parseCommit(tip);
    boolean onBranch = publication.checkout().branch().orElse(route.branch).equals(route.branch);
    if (!tip.equals(head)) {
      if (!onBranch || !isChildOf(commit, head)) {
        return false;
      }
      Changeset local =
          new Changeset(
              publication,
              source,
              head,
              publication.checkout().treeOf(head),
              Changeset.BaseFiles.SHARED);
      if (local.isEmpty() || !commit.getTree().equals(local.tree)) {
        return false;
      }
      local.edit.objects().add(Constants.OBJ_COMMIT, commit.getRawBuffer());
      if (!new LocalCommit(publication, Optional.empty()).land(local, tip)) {
        return false;
      }
    }
    track(tip);
    return true;
  }

  /** As after {@code git push}, so that {@code git status} does not call the commit unpushed. */
  private void track(ObjectId tip) throws IOException {
    String name = route.upstream.orElseThrow().trackingRef(route.branch);
    ObjectId tracked = publication.checkout().tip(name);
    if (tracked != null && !tracked.equals(tip)) {
      try (CheckoutWriter writer = CheckoutWriter.open(publication.checkout(), publication.git())) {
        writer.move(name, tracked, tip, "update by berth publish");
      }
    }
  }

  private @Nullable ObjectId head() throws IOException {
    return publication.checkout().head().getObjectId();
  }
}
