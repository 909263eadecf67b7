package berth.publish;

import java.util.Optional;

/**
 * Where a push goes, and where its policies come from. What is empty is found from the checkout.
 *
 * @param repository the URL of another repository to push to
 * @param remote the name of the remote that has the policies
 * @param sourceBranch its branch that has them
 */
public record Destination(
    Optional<String> repository,
    Optional<String> branch,
    Optional<String> remote,
    Optional<String> sourceBranch) {

  /** Leaves out the URL, which may hold a credential. */
  @Override
  public String toString() {
    return "Destination" + branch;
  }
}
