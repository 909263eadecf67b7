package berth.view.diff;

/**
 * The revision that a diff starts from.
 *
 * @param ref as the user named it
 * @param compared the commit whose plan is compared: {@code commit}, or an ancestor
 * @param error the first that {@code commit} has; empty if it compiles
 */
public record Origin(String ref, String commit, State state, String compared, String error) {
  /** How much there was to compare with. */
  public enum State {
    COMPILED,
    NO_PROJECT,
    /** It does not compile, so what is deployed is the nearest ancestor that does. */
    ANCESTOR,
    /** Nor does any ancestor within reach, so some regions may have no plan. */
    BROKEN
  }
}
