package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;

/** Checks the names that users give to branches. */
public final class BranchNames {
  private BranchNames() {}

  /** The full name of a branch that the user named. */
  public static String refOf(String branch) {
    String ref = Constants.R_HEADS + branch;
    if (!Repository.isValidRefName(ref)
        || branch.equals(Constants.HEAD)
        || branch.startsWith("-")
        || branch.startsWith(Constants.R_REFS)) {
      throw new Failure(
          Code.USAGE,
          "`" + Words.printable(branch) + "` is not a branch name",
          "Use a name such as `main` or `deploy/prod`.");
    }
    return ref;
  }
}
