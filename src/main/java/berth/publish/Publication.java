package berth.publish;

import berth.diagnostic.Diagnostics;
import berth.git.Checkout;
import berth.git.Committer;
import berth.git.GitConfig;
import berth.git.GitProgram;
import berth.source.TrackedProject;
import java.util.Set;

/** One run of {@code berth publish} in an open checkout. */
record Publication(
    TrackedProject project,
    GitConfig config,
    Set<Permission> permissions,
    boolean dryRun,
    Diagnostics warnings) {
  boolean may(Permission permission) {
    return permissions.contains(permission);
  }

  GitProgram git() {
    return project.git();
  }

  Checkout checkout() {
    return project.checkout();
  }

  /** The folder of overlays, from the top of the repository. */
  String out() {
    return project.out();
  }

  Committer committer() {
    return new Committer(git(), config);
  }
}
