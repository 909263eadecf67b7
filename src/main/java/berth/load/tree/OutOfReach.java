package berth.load.tree;

import berth.load.Release.Sight;
import berth.load.StandIns;
import berth.yaml.Node;
import java.util.Optional;

/** Ends the reading of one source, which is then counted as unproved. */
final class OutOfReach extends RuntimeException {
  private static final long serialVersionUID = 1;

  final transient Sight.Unseen why;

  /** {@code reason} completes "berth cannot see its pods: ...". */
  OutOfReach(String reason, String remedy) {
    super(reason, null, false, false);
    this.why = new Sight.Unseen(reason, remedy);
  }

  static OutOfReach unread(String variable, String what) {
    return new OutOfReach(
        what + " depends on the variable " + variable + ", which berth cannot read",
        "Add `variables: {" + variable + ": VALUE}` to the region.");
  }

  /** Throws if a text in this value stands in for a variable. */
  static void requireRead(Node value, String what) {
    Optional<String> variable = StandIns.in(String.valueOf(value.value()));
    if (variable.isPresent()) {
      throw unread(variable.get(), what);
    }
  }
}
