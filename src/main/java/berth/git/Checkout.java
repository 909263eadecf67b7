package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryState;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.jspecify.annotations.Nullable;

/** The user's repository and work tree, and the project's place in them. */
public final class Checkout implements AutoCloseable {
  private final Repository repository;
  private final ObjectReader reader;
  private final Path workTree;
  private final Path root;
  private final List<Checkout> submodules = new ArrayList<>();

  private Checkout(Path workTree, Path root) throws IOException {
    this.repository =
        new FileRepositoryBuilder().setWorkTree(workTree.toFile()).setMustExist(true).build();
    this.reader = repository.newObjectReader();
    this.workTree = workTree;
    this.root = root;
  }

  public static Checkout holding(Path projectRoot) throws IOException {
    JGitSetup.install();
    Path root = projectRoot.toRealPath();
    for (Path folder = root; folder != null; folder = folder.getParent()) {
      if (isWorkTree(folder)) {
        return new Checkout(folder, root).requireSha1();
      }
    }
    throw new Failure(
        Code.NO_REPOSITORY,
        Words.printable(root.toString()) + " is not in a Git repository",
        "Run berth in a clone, or start a repository with `git init`.");
  }

  private static boolean isWorkTree(Path folder) {
    return Files.exists(folder.resolve(Constants.DOT_GIT));
  }

  private Checkout requireSha1() {
    String format = repository.getConfig().getString("extensions", null, "objectFormat");
    if (format == null || format.equals("sha1")) {
      return this;
    }
    close();
    throw new Failure(
        Code.GIT_FAILED,
        "the repository names its objects by "
            + Words.printable(format)
            + ", which berth cannot read",
        "Run `berth compile`, and commit the overlays with `git`.");
  }

  /** The error for whatever else goes wrong in a repository. */
  public static Failure failure(IOException cause) {
    return new Failure(
        Code.GIT_FAILED,
        "cannot use the Git repository: " + Words.printable(cause.toString()),
        "Check its permissions and free space, and run `git fsck`. berth cannot fetch what"
            + " a partial clone left out.");
  }

  public Repository repository() {
    return repository;
  }

  /** Holds this work tree's HEAD and index. */
  public Path gitFolder() {
    return repository.getDirectory().toPath().normalize();
  }

  /** Holds what all work trees share. */
  public Path commonFolder() {
    return repository.getCommonDirectory().toPath().normalize();
  }

  public Path workTree() {
    return workTree;
  }

  public Path root() {
    return root;
  }

  /** The path from the top of the repository to a path from the project root. */
  public String pathOf(String inProject) {
    return Tree.pathOf(workTree.relativize(root.resolve(inProject).normalize()));
  }

  public Ref head() throws IOException {
    Ref head = repository.exactRef(Constants.HEAD);
    if (head == null) {
      throw new IOException("HEAD is unreadable");
    }
    return head;
  }

  /** The full name of the ref that a commit moves: a branch, or a detached HEAD itself. */
  public String headRef() throws IOException {
    return head().getLeaf().getName();
  }

  /** The branch that is checked out, unless HEAD is detached. */
  public Optional<String> branch() throws IOException {
    Ref head = head();
    return head.isSymbolic()
        ? Optional.of(Repository.shortenRefName(head.getLeaf().getName()))
        : Optional.empty();
  }

  public @Nullable ObjectId tip(String ref) throws IOException {
    // Git may have moved it since JGit last read the refs.
    repository.getRefDatabase().refresh();
    Ref found = repository.exactRef(ref);
    return found == null ? null : found.getObjectId();
  }

  /** Whether a commit is in the history of a tip. */
  public static boolean contains(Repository repository, @Nullable ObjectId tip, ObjectId commit)
      throws IOException {
    try (RevWalk walk = new RevWalk(repository)) {
      return tip != null
          && repository.getObjectDatabase().has(commit)
          && walk.isMergedInto(walk.parseCommit(commit), walk.parseCommit(tip));
    }
  }

  public void requireNothingUnfinished() {
    RepositoryState state = repository.getRepositoryState();
    if (state != RepositoryState.SAFE) {
      throw new Failure(
          Code.UNFINISHED_MERGE,
          "a merge, rebase, cherry-pick, revert or bisection is in progress",
          "Finish or abort it first; `git status` says how.");
    }
  }

  /** The files of a commit; none for the missing commit of an unborn branch. */
  public Tree treeOf(@Nullable ObjectId commit) throws IOException {
    return treeOf(reader, commit);
  }

  /** The same for a commit that another store holds. */
  public Tree treeOf(ObjectReader store, @Nullable ObjectId commit) throws IOException {
    return Tree.of(store, commit, this::submodule);
  }

  private @Nullable Tree submodule(String path, ObjectId commit) throws IOException {
    Path folder = workTree.resolve(path);
    if (!isWorkTree(folder)) {
      return null;
    }
    Checkout submodule = new Checkout(folder, folder);
    submodules.add(submodule);
    return submodule.reader.has(commit) ? submodule.treeOf(commit) : null;
  }

  @Override
  public void close() {
    submodules.forEach(Checkout::close);
    reader.close();
    repository.close();
  }

  /** Whether some work tree of the repository has a branch checked out, given by its full name. */
  public static boolean isInAnyWorkTree(GitProgram git, String ref) {
    return git.run("worktree", "list", "--porcelain")
        .succeeded()
        .lines()
        .anyMatch(("branch " + ref)::equals);
  }
}
