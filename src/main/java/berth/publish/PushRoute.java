package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.BranchNames;
import berth.git.Checkout;
import berth.git.Tree;
import berth.git.transport.Remote;
import berth.git.transport.RemoteUrl;
import berth.git.transport.Remotes;
import berth.git.transport.Upstream;
import berth.source.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** The way from the branch that has the policies to the one that gets the overlays. */
final class PushRoute {
  private final Publication publication;
  final Optional<Upstream> upstream;
  final Remote target;
  final String branch;

  /** Whether the overlays go to the branch that has the policies. */
  final boolean inPlace;

  private final boolean otherRepository;
  private final String sourceBranch;
  private final boolean sourceIsGuessed;
  private final @Nullable PushedSource pushed;

  PushRoute(Publication publication, Destination destination, Remotes remotes) throws IOException {
    this.publication = publication;
    destination.branch().ifPresent(BranchNames::refOf);
    upstream = Upstream.of(publication.checkout(), publication.config(), destination.remote());
    destination
        .branch()
        .ifPresent(name -> upstream.ifPresent(remote -> remote.refuseOwnPrefix(name)));
    destination
        .sourceBranch()
        .ifPresent(name -> upstream.ifPresent(remote -> remote.refuseOwnPrefix(name)));
    Optional<RemoteUrl> home = upstream.map(Upstream::address);
    RemoteUrl address =
        destination
            .repository()
            .map(
                url -> Upstream.rewritten(publication.config(), url, publication.checkout().root()))
            .or(() -> home)
            .orElseThrow(PushRoute::nowhereToPush);
    otherRepository = home.filter(address::isSameRepositoryAs).isEmpty();
    Remote source = home.isPresent() ? remotes.source(home.get(), address) : null;
    if (source == null) {
      sourceBranch = publication.checkout().branch().orElse("main");
    } else if (destination.sourceBranch().isPresent()) {
      sourceBranch = destination.sourceBranch().get();
    } else {
      Optional<String> sibling = destination.branch().filter(name -> !otherRepository);
      sourceBranch = new SourceBranch(publication, upstream.orElseThrow(), source).infer(sibling);
    }

    inPlace = !otherRepository && destination.branch().orElse(sourceBranch).equals(sourceBranch);
    Changeset.BaseFiles bases = inPlace ? Changeset.BaseFiles.SHARED : Changeset.BaseFiles.CARRIED;
    pushed = source == null ? null : new PushedSource(publication, source, sourceBranch, bases);
    sourceIsGuessed =
        destination.sourceBranch().isEmpty() && publication.checkout().branch().isEmpty();
    target = source != null && inPlace ? source : remotes.target(address);
    branch =
        inPlace || destination.branch().isPresent()
            ? destination.branch().orElse(sourceBranch)
            : target.defaultBranch().orElse(sourceBranch);
  }

  private static Failure nowhereToPush() {
    return new Failure(
        Code.USAGE,
        "the repository has no remote to push to",
        "Add one with `git remote add origin URL`, or pass --repo URL.");
  }

  boolean isSourceBranch(String name) {
    return !otherRepository && name.equals(sourceBranch);
  }

  /** Fetches a branch of the target, with at least so many commits. */
  @Nullable ObjectId fetch(String name, int depth) throws IOException {
    return target.fetch(name, inPlace || pushed == null ? Remote.WHOLE_HISTORY : depth);
  }

  /**
   * Fetches and compiles. The target is read before the source, so whatever another job has put
   * there came from policies no newer than these; and what it puts there later fails the push.
   */
  Changeset plan() throws IOException {
    if (pushed != null && inPlace) {
      Snapshot source = pushed.fetch();
      requireCommittedBases(source);
      return new Changeset(
              publication, source, source.commit(), source.tree(), Changeset.BaseFiles.SHARED)
          .requirePruneAllowed();
    }
    ObjectId tip = fetch(branch, 1);
    Tree tree = Tree.of(target.reader, tip, (path, commit) -> null);
    publication.project().publishTo(tree);
    Snapshot source = pushed == null ? unpushedSource(tip) : pushed.fetch();
    Changeset change = new Changeset(publication, source, tip, tree, Changeset.BaseFiles.CARRIED);
    if (!publication.may(Permission.SECRETS)
        && (otherRepository || !source.uncommittedBases().isEmpty())) {
      CarriedBases.requireNoSecrets(source);
    }
    if (sourceIsGuessed && tip != null && !change.isEmpty()) {
      target.deepenUntil(() -> lastSource(tip).isPresent(), branch);
      requireNoOlder(source, lastSource(tip), branch);
    }
    return change.requirePruneAllowed();
  }

  /**
   * A detached HEAD may point to the wrong branch, such as one that a colleague began at that
   * commit. Its policies must not replace those that a branch of the target was {@code published}
   * from.
   */
  void requireNoOlder(Snapshot source, Optional<ObjectId> published, String name)
      throws IOException {
    if (isOlder(source, published)) {
      throw new Failure(
          Code.STALE_SOURCE,
          "HEAD is detached, and seems to be on %s, which lacks the commit %s that %s has overlays from"
              .formatted(
                  Words.printable(sourceBranch),
                  published.orElseThrow().name(),
                  Words.printable(name)),
          "Name the branch that has the policies with --source-branch.");
    }
  }

  /** Whether the source branch is a guess, and lacks that commit. */
  boolean isOlder(Snapshot source, Optional<ObjectId> published) throws IOException {
    ObjectId tip = source.commit();
    return sourceIsGuessed
        && pushed != null
        && tip != null
        && published.isPresent()
        && !pushed.contains(tip, published.get());
  }

  private void requireCommittedBases(Snapshot source) {
    PrivateFiles.refuseIgnoredBases(publication, source);
    NavigableSet<String> files = new TreeSet<>(source.uncommittedBases());
    source.uncommitted().stream()
        .filter(
            file ->
                source.compilation().build().chartFiles().stream()
                    .anyMatch(Path.of(file)::startsWith))
        .forEach(files::add);
    if (!files.isEmpty()) {
      throw new Failure(
          Code.UNCOMMITTED_SOURCE,
          "the overlays would patch bases that the branch does not have: " + Changeset.list(files),
          "Commit and push those files first, or stash them.");
    }
  }

  /** With no remote to ask for newer policies, the target's last trailer tells a stale checkout. */
  private Snapshot unpushedSource(@Nullable ObjectId tip) throws IOException {
    ObjectId head = publication.checkout().head().getObjectId();
    Optional<ObjectId> published = lastSource(tip);
    if (published.isPresent()
        && !Checkout.contains(publication.checkout().repository(), head, published.get())) {
      throw new Failure(
          Code.STALE_SOURCE,
          Words.printable(branch)
              + " has overlays from the commit "
              + published.get().name()
              + ", which HEAD does not contain",
          "Publish from a checkout that contains it, or give this one a remote, whose newest"
              + " policies berth then compiles.");
    }
    return PushedSource.requireCommitted(
        publication, Snapshot.ofWorkTree(publication.project(), head), Changeset.BaseFiles.CARRIED);
  }

  /** So many of the first-parent ancestors of a commit of the policies, the nearest first. */
  List<ObjectId> sourcesBefore(ObjectId commit, int most) throws IOException {
    Repository store =
        pushed == null ? publication.checkout().repository() : pushed.withHistory(most + 1);
    List<ObjectId> ancestors = new ArrayList<>();
    try (RevWalk walk = new RevWalk(store)) {
      RevCommit child = walk.parseCommit(commit);
      while (ancestors.size() < most && child.getParentCount() > 0) {
        child = walk.parseCommit(child.getParent(0));
        ancestors.add(child);
      }
    }
    return ancestors;
  }

  Tree sourceTree(ObjectId commit) throws IOException {
    return pushed == null ? publication.checkout().treeOf(commit) : pushed.treeOf(commit);
  }

  Optional<ObjectId> lastSource(@Nullable ObjectId tip) throws IOException {
    return CommitText.lastSource(target.store, tip, publication.out());
  }
}
