package berth.publish;

import static berth.publish.Published.Ending.COMMITTED;
import static berth.publish.Published.Ending.PENDING;
import static berth.publish.Published.Ending.UNCHANGED;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.BranchNames;
import berth.git.Checkout;
import berth.git.CheckoutWriter;
import berth.git.StagedFile;
import berth.pipeline.OutputFolder;
import berth.source.Snapshot;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Commits the overlays to a branch of the user's repository. */
final class LocalCommit {
  private static final int MOST_ATTEMPTS = 10;

  private final Publication publication;
  private final Checkout checkout;
  private final String ref;
  private final boolean checkedOut;

  LocalCommit(Publication publication, Optional<String> branch) throws IOException {
    this.publication = publication;
    this.checkout = publication.checkout();
    this.ref = branch.map(BranchNames::refOf).orElse(checkout.headRef());
    this.checkedOut = ref.equals(checkout.headRef());
  }

  Published run() throws IOException {
    if (!checkedOut) {
      requireFreeBranch();
    }
    String branch = Repository.shortenRefName(ref);
    for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
      Changeset change = plan();
      boolean restage = checkedOut && !IndexEdit.of(publication, change).isEmpty();
      if (publication.dryRun()) {
        return change.report(change.isEmpty() ? UNCHANGED : PENDING, branch, null);
      }
      if (change.isEmpty() && !restage) {
        // Only files on disk can be out of date, and mending those needs no lock of Git's.
        writeWorkTree(change);
        return change.report(UNCHANGED, branch, null);
      }
      ObjectId commit = change.isEmpty() ? null : change.commit();
      if (land(change, commit)) {
        return change.report(commit == null ? UNCHANGED : COMMITTED, branch, commit);
      }
    }
    throw new Failure(
        Code.REPOSITORY_BUSY,
        Words.printable(branch) + " moved during each of " + MOST_ATTEMPTS + " attempts",
        "Run again when the other program has finished.");
  }

  private Changeset plan() throws IOException {
    ObjectId tip = checkout.tip(ref);
    if (!checkedOut) {
      publication.project().publishTo(checkout.treeOf(tip));
    }
    Snapshot source =
        Snapshot.ofWorkTree(
            publication.project(), checkedOut ? tip : checkout.head().getObjectId());
    if (!checkedOut) {
      requireNoOlder(source, tip);
      return new Changeset(
              publication, source, tip, checkout.treeOf(tip), Changeset.BaseFiles.CARRIED)
          .requirePruneAllowed();
    }
    Changeset change =
        new Changeset(publication, source, tip, source.tree(), Changeset.BaseFiles.SHARED);
    new OutputFolder(publication.project().onDisk()).compare(source.overlays());
    return change.requirePruneAllowed();
  }

  /**
   * Moves the branch to the commit, unless it has left the change's parent. Without a commit, it
   * still mends the work tree and the index.
   *
   * <p>The branch moves last. A kill before that leaves overlays that are written, or staged too,
   * as after {@code berth compile} and {@code git add}, and the next run commits them.
   */
  boolean land(Changeset change, @Nullable ObjectId commit) throws IOException {
    try (CheckoutWriter writer = CheckoutWriter.open(checkout, publication.git())) {
      if (checkedOut) {
        writer.awaitIndex();
        checkout.requireNothingUnfinished();
        if (!ref.equals(checkout.headRef())) {
          throw new Failure(
              Code.REPOSITORY_BUSY, "another branch was checked out meanwhile", "Run again.");
        }
      }
      if (!Objects.equals(checkout.tip(ref), change.parent)) {
        return false;
      }
      Map<String, StagedFile> entries = checkedOut ? IndexEdit.of(publication, change) : Map.of();
      if (commit != null) {
        writer.add(change.edit.objects());
      }
      writeWorkTree(change);
      if (!entries.isEmpty()) {
        writer.stage(entries);
      }
      return commit == null || writer.move(ref, change.parent, commit, "berth publish");
    }
  }

  /** A job checks out the commit that started it, which newer ones may have overtaken. */
  private void requireNoOlder(Snapshot source, @Nullable ObjectId tip) throws IOException {
    if (checkout.branch().isPresent()) {
      return;
    }
    Optional<ObjectId> published =
        CommitText.lastSource(checkout.repository(), tip, publication.out());
    ObjectId head = source.commit();
    if (published.isPresent()
        && head != null
        && !head.equals(published.get())
        && checkout.repository().getObjectDatabase().has(published.get())
        && Checkout.contains(checkout.repository(), published.get(), head)) {
      throw new Failure(
          Code.STALE_SOURCE,
          "HEAD is detached, and older than the commit %s that %s has overlays from"
              .formatted(published.get().name(), Words.printable(Repository.shortenRefName(ref))),
          "Check out the branch that has the policies.");
    }
  }

  private void writeWorkTree(Changeset change) {
    if (checkedOut) {
      new OutputFolder(publication.project().onDisk()).write(change.source.overlays());
    }
  }

  /** Moving a branch under another work tree would make that tree seem to undo the commit. */
  private void requireFreeBranch() throws IOException {
    String branch = Words.printable(Repository.shortenRefName(ref));
    if (checkout.repository().getRefDatabase().isNameConflicting(ref)) {
      throw new Failure(
          Code.USAGE,
          "the branch " + branch + " cannot exist beside one that its name extends or begins",
          "Choose another name.");
    }
    if (Checkout.isInAnyWorkTree(publication.git(), ref)) {
      throw new Failure(
          Code.REPOSITORY_BUSY,
          branch + " is checked out in another work tree",
          "Publish there, or check out another branch there.");
    }
  }
}
