package berth.publish;

import berth.diagnostic.Diagnostics;
import berth.git.Checkout;
import berth.git.GitConfig;
import berth.git.GitProgram;
import berth.git.transport.Remotes;
import berth.pipeline.Project;
import berth.source.TrackedProject;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/**
 * Delivers overlays through Git. Every way takes the same steps: compile a {@link Snapshot}, work
 * out in memory the {@link Changeset} to a branch's tip, and move the branch only if it is still at
 * that tip, or else begin again. Every refusal comes before the last step, so it writes nothing.
 */
public record Publisher(
    Project project, Set<Permission> permissions, boolean dryRun, Diagnostics warnings) {

  private interface Work {
    Published of(Publication publication) throws IOException;
  }

  /** Commits to a local branch, by default the one that is checked out. */
  public Published commit(Optional<String> branch) {
    return deliver(publication -> new LocalCommit(publication, branch).run());
  }

  public Published push(Destination destination, PushLimits limits) {
    return deliver(
        publication -> {
          try (Remotes remotes =
              new Remotes(publication.checkout(), publication.config(), limits.silence())) {
            PushRoute route = new PushRoute(publication, destination, remotes);
            return new DirectPush(publication, route).run(limits.attempts());
          }
        });
  }

  public Published propose(Destination destination, PushLimits limits, Review review) {
    return deliver(
        publication -> {
          try (Remotes remotes =
              new Remotes(publication.checkout(), publication.config(), limits.silence())) {
            PushRoute route = new PushRoute(publication, destination, remotes);
            return new ReviewedPush(publication, route, review).run(limits);
          }
        });
  }

  private Published deliver(Work work) {
    try (Checkout checkout = Checkout.holding(project.root())) {

      checkout.requireNothingUnfinished();
      GitProgram git = GitProgram.in(checkout, project.environment());
      return work.of(
          new Publication(
              new TrackedProject(project, checkout, git),
              new GitConfig(git),
              permissions,
              dryRun,
              warnings));
    } catch (IOException e) {
      throw Checkout.failure(e);
    }
  }

  /** Leaves out the environment, which holds credentials. */
  @Override
  public String toString() {
    return "Publisher";
  }
}
