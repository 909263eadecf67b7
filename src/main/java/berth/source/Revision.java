package berth.source;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Checkout;
import berth.git.ClearCopies;
import berth.git.GitProgram;
import berth.git.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.errors.AmbiguousObjectException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** A project as it was at a commit, read without touching the work tree or the repository. */
public final class Revision implements AutoCloseable {
  private final Checkout checkout;
  private final ObjectId commit;
  private final @Nullable Tree project;
  private final Map<Path, Export> exports = new HashMap<>();

  private Revision(Checkout checkout, String ref) throws IOException {
    this.checkout = checkout;
    this.commit = resolve(checkout.repository(), ref);
    ClearCopies copies = new ClearCopies(GitProgram.in(checkout, System.getenv()));
    this.project = checkout.treeOf(commit).with(copies).folder(checkout.pathOf(""));
  }

  /** Opens a branch, tag, commit or expression such as {@code HEAD~1}. */
  public static Revision open(Path projectRoot, String ref) {
    try {
      Checkout checkout = Checkout.holding(projectRoot);
      try {
        return new Revision(checkout, ref);
      } catch (IOException | Failure e) {
        checkout.close();
        throw e;
      }
    } catch (IOException e) {
      throw Checkout.failure(e);
    }
  }

  private static ObjectId resolve(Repository repository, String ref) throws IOException {
    ObjectId commit;
    try {
      commit = ref.isEmpty() ? null : repository.resolve(spelledOut(ref) + "^{commit}");
    } catch (RevisionSyntaxException
        | AmbiguousObjectException
        | IncorrectObjectTypeException
        | MissingObjectException e) {
      commit = null;
    }
    if (commit != null) {
      return commit;
    }
    String name = "`" + Words.printable(ref) + "`";
    if (repository.getObjectDatabase().getShallowCommits().isEmpty()) {
      throw new Failure(
          Code.UNKNOWN_REVISION,
          name + " names no commit of this repository",
          "Check the spelling, or fetch it. A remote's branch is written `origin/main`.");
    }
    throw new Failure(
        Code.UNKNOWN_REVISION,
        name + " names no commit of this shallow clone",
        "Fetch it, as in `git fetch --depth=1 origin main:refs/remotes/origin/main`, or clone the"
            + " whole history (`fetch-depth: 0` in GitHub Actions, `GIT_DEPTH: 0` in GitLab).");
  }

  /** JGit lacks Git's short forms {@code @} and <code>@{u}</code>. */
  private static String spelledOut(String ref) {
    return ref.replaceFirst("^@(?=$|[~^])", "HEAD").replace("@{u}", "@{upstream}");
  }

  /** The commit's full name. */
  public String commit() {
    return commit.name();
  }

  /**
   * Writes a folder or file of the project, as it was, to the same place under {@code targetRoot}.
   * Links stay links, and what they lead to within the project is written too. A path that the
   * commit lacks, or that leaves the project, writes nothing. Files that are there are kept.
   */
  public synchronized void export(String relativeFolder, Path targetRoot) {
    exports.computeIfAbsent(targetRoot, root -> new Export(project, root)).fetch(relativeFolder);
  }

  @Override
  public void close() {
    checkout.close();
  }
}
