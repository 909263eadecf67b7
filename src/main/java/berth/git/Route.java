package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** The way from the branch that has the policies to the one that gets the overlays. */
final class Route implements AutoCloseable {
  private final Job job;
  private final Duration silence;
  private final List<Remote> opened = new ArrayList<>();

  final Optional<Upstream> upstream;
  final Remote target;
  final String branch;

  /** Whether the overlays go to the branch that has the policies. */
  final boolean inPlace;

  private final boolean otherRepository;
  private final String sourceBranch;
  private final boolean sourceIsGuessed;
  private final @Nullable PushedSource pushed;

  Route(Job job, Destination destination, Duration silence) throws IOException {
    this.job = job;
    this.silence = silence;
    destination.branch().ifPresent(Job::refOf);
    upstream = Upstream.of(job, destination.remote());
    Optional<Address> home = upstream.map(Upstream::address);
    Address address =
        destination
            .repository()
            .map(url -> Upstream.rewritten(job, url, job.checkout().root()))
            .or(() -> home)
            .orElseThrow(Route::nowhereToPush);
    otherRepository = home.filter(address::isSameRepositoryAs).isEmpty();
    Access access = access(address, HttpAccess.TOKEN);
    try {
      Remote source = null;
      Optional<String> named = destination.sourceBranch();
      if (upstream.isPresent()) {
        Repository clone = job.checkout().repository();
        source =
            otherRepository
                ? open(home.get(), sourceAccess(home.get(), address), clone)
                : open(address, access, clone);
        named = named.isPresent() ? named : upstream.get().branchOf(job.checkout());
      }
      sourceIsGuessed = named.isEmpty();
      sourceBranch = named.isPresent() ? named.get() : defaultBranch(source);
      pushed = source == null ? null : new PushedSource(job, source, sourceBranch);
      inPlace = !otherRepository && destination.branch().orElse(sourceBranch).equals(sourceBranch);
      target = source != null && inPlace ? source : open(address, access, null);
      branch =
          inPlace || destination.branch().isPresent()
              ? destination.branch().orElse(sourceBranch)
              : target.defaultBranch().orElse(sourceBranch);
    } catch (IOException | Failure e) {
      close();
      throw e;
    }
  }

  private static Failure nowhereToPush() {
    return new Failure(
        Code.USAGE,
        "the repository has no remote to push to",
        "Add one with `git remote add origin URL`, or pass --repo URL.");
  }

  private String defaultBranch(@Nullable Remote source) throws IOException {
    if (source == null) {
      return job.checkout().branch().orElse("main");
    }
    return source.defaultBranch().orElseThrow(Route::unknownSource);
  }

  private static Failure unknownSource() {
    return new Failure(
        Code.USAGE,
        "HEAD is detached, and does not tell which branch has the policies",
        "Name it with --source-branch.");
  }

  private Access access(Address address, String tokenVariable) {
    return switch (address.kind) {
      case HTTP -> new HttpAccess(address, job.config(), tokenVariable);
      case SSH -> new SshAccess(job.config());
      case GIT, FOLDER -> new OpenAccess(address, job.config());
    };
  }

  /** The target's token is the last resort, and only on the target's own server. */
  private Access sourceAccess(Address source, Address destination) {
    Access own = access(source, HttpAccess.SOURCE_TOKEN);
    boolean borrows =
        own instanceof HttpAccess http && !http.hasCredentials() && source.hasOriginOf(destination);
    return borrows ? access(source, HttpAccess.TOKEN) : own;
  }

  private Remote open(Address address, Access access, @Nullable Repository clone)
      throws IOException {
    Remote remote = new Remote(address, access, silence, clone);
    opened.add(remote);
    return remote;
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
  Change plan() throws IOException {
    if (pushed != null && inPlace) {
      Source source = pushed.fetch();
      requireCommittedBases(source);
      return new Change(job, source, source.commit(), source.tree(), Change.Bases.SHARED)
          .requirePruneAllowed();
    }
    ObjectId tip = fetch(branch, 1);
    Tree tree = Tree.of(target.reader, tip, (path, commit) -> null);
    if (sourceIsGuessed && !otherRepository && mayBeTheSource(tree)) {
      throw unknownSource();
    }
    Source source = pushed == null ? unpushedSource(tip) : pushed.fetch();
    if (!job.may(Permission.SECRETS) && (otherRepository || !uncommittedBases(source).isEmpty())) {
      CarriedBases.requireNoSecrets(source);
    }
    return new Change(job, source, tip, tree, Change.Bases.CARRIED).requirePruneAllowed();
  }

  private boolean mayBeTheSource(Tree tree) throws IOException {
    return tree.find(CarriedBases.listPath(job)) == null
        && !Inputs.policiesOf(job).policiesIn(tree).isEmpty();
  }

  private static SortedSet<String> uncommittedBases(Source source) {
    SortedSet<String> files = Inputs.baseFiles(source.compiled());
    files.retainAll(source.uncommitted());
    return files;
  }

  private static void requireCommittedBases(Source source) {
    if (!uncommittedBases(source).isEmpty()) {
      throw new Failure(
          Code.UNCOMMITTED_SOURCE,
          "the overlays would patch bases that the branch does not have: "
              + Change.list(uncommittedBases(source)),
          "Commit and push those files first, or stash them.");
    }
  }

  /** With no remote to ask for newer policies, the target's last trailer tells a stale checkout. */
  private Source unpushedSource(@Nullable ObjectId tip) throws IOException {
    ObjectId head = job.checkout().head().getObjectId();
    Optional<ObjectId> published = lastSource(tip);
    if (published.isPresent() && !job.checkout().contains(head, published.get())) {
      throw new Failure(
          Code.STALE_SOURCE,
          Words.printable(branch)
              + " has overlays from the commit "
              + published.get().name()
              + ", which HEAD does not contain",
          "Publish from a checkout that contains it, or give this one a remote, whose newest"
              + " policies berth then compiles.");
    }
    return PushedSource.requireCommitted(job, Source.ofWorkTree(job, head));
  }

  private Optional<ObjectId> lastSource(@Nullable ObjectId tip) throws IOException {
    try (RevWalk walk = new RevWalk(target.store)) {
      if (tip != null) {
        walk.markStart(walk.parseCommit(tip));
      }
      for (RevCommit commit : walk) {
        if (CommitText.isBerths(commit, job.out())) {
          return CommitText.sourceOf(commit);
        }
      }
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    for (Remote remote : opened) {
      remote.close();
    }
  }
}
