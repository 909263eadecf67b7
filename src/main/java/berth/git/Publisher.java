package berth.git;

import berth.diagnostic.Diagnostics;
import java.io.IOException;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Delivers overlays through Git. Every way takes the same steps: compile a {@link Source}, work out
 * in memory the {@link Change} to a branch's tip, and move the branch only if it is still at that
 * tip, or else begin again. Every refusal comes before the last step, so it writes nothing.
 */
public record Publisher(
    Compiler compiler,
    Set<Permission> permissions,
    boolean dryRun,
    Map<String, String> environment,
    Clock clock,
    Diagnostics warnings) {

  private interface Delivery {
    Published of(Job job) throws IOException;
  }

  /** Commits to a local branch, by default the one that is checked out. */
  public Published commit(Optional<String> branch) {
    return deliver(job -> new LocalCommit(job, branch).run());
  }

  public Published push(Destination destination, Patience patience) {
    return deliver(
        job -> {
          try (Remotes remotes = new Remotes(job, patience.silence())) {
            Route route = new Route(job, destination, remotes);
            return new DirectPush(job, route).run(patience.attempts());
          }
        });
  }

  public Published propose(Destination destination, Patience patience, Review review) {
    return deliver(
        job -> {
          try (Remotes remotes = new Remotes(job, patience.silence())) {
            Route route = new Route(job, destination, remotes);
            return new ReviewedPush(job, route, review).run(patience.attempts());
          }
        });
  }

  private Published deliver(Delivery delivery) {
    try (Checkout checkout = Checkout.holding(compiler.root())) {
      if (!dryRun) {
        Locks.recover(checkout);
      }
      checkout.requireNothingUnfinished();
      GitConfig config = GitConfig.of(checkout, environment);
      Committer committer = new Committer(checkout.repository(), config, clock);
      return delivery.of(
          new Job(checkout, config, committer, compiler, permissions, dryRun, warnings));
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
