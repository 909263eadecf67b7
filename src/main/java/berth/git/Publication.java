package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.nio.file.Path;
import java.util.Set;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;

/** One publish from an open checkout. */
record Publication(
    Checkout checkout,
    GitConfig config,
    Committer committer,
    Compiler compiler,
    Set<Permission> permissions,
    boolean dryRun,
    Diagnostics warnings) {

  boolean may(Permission permission) {
    return permissions.contains(permission);
  }

  /** The folder of overlays, from the top of the repository. */
  String out() {
    String out = checkout.pathOf(compiler.out());
    if (Path.of(out).startsWith("..")) {
      throw new Failure(
          Code.USAGE,
          Words.printable(compiler.out()) + " is outside the repository, so it cannot be committed",
          "Pass --out a folder in the repository; --repo publishes to another one.");
    }
    return out;
  }

  /** The full name of a branch that the user named. */
  static String refOf(String branch) {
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
