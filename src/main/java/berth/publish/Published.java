package berth.publish;

import berth.publish.forge.PullRequest;
import java.util.List;
import java.util.Optional;

/**
 * What a publish did, or in a dry run would do. Paths are from the top of the repository.
 *
 * @param repository the remote's address, without credentials
 * @param branch {@code HEAD} where that is detached
 * @param commit the commit that holds the change
 * @param source the commit whose policies were compiled
 * @param removedOverlays as {@code region/app}
 */
public record Published(
    Ending outcome,
    Optional<String> repository,
    String branch,
    Optional<String> commit,
    Optional<String> source,
    String message,
    List<String> written,
    List<String> removed,
    List<String> removedOverlays,
    Optional<PullRequest> pullRequest) {

  public enum Ending {
    UNCHANGED,
    /** A dry run found a change. */
    PENDING,
    COMMITTED,
    PUSHED,
    /** The pull request's branch got a new commit. */
    PROPOSED,
    /** The pull request's branch had the change already. */
    ALREADY_PROPOSED,
    /** The branch has what its pull request proposed, or no longer needs it. */
    WITHDRAWN
  }

  Published in(String address) {
    return with(Optional.of(address), pullRequest);
  }

  Published through(PullRequest request) {
    return with(repository, Optional.of(request));
  }

  private Published with(Optional<String> address, Optional<PullRequest> request) {
    return new Published(
        outcome,
        address,
        branch,
        commit,
        source,
        message,
        written,
        removed,
        removedOverlays,
        request);
  }
}
