package berth.model.scheduling;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Whether a set of nodes takes a pod.
 *
 * @param obstacles what keeps the pod off all nodes, or off some
 * @param assumed the undeclared labels, or the node's name, that the verdict hangs on
 */
public record Verdict(Fit fit, List<Obstacle> obstacles, Set<String> assumed) {
  static final Verdict ADMITS = new Verdict(Fit.ADMITS, List.of(), Set.of());

  /** From best to worst. */
  public enum Fit {
    ADMITS,
    /** Only some nodes of a mixed pool. */
    PARTLY,
    ASSUMED,
    REFUSES;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public boolean mayRun() {
    return fit != Fit.REFUSES;
  }

  /** Whether it hangs on more than that the nodes run Linux on amd64. */
  public boolean isDoubtful() {
    for (String key : assumed) {
      if (!key.endsWith("kubernetes.io/os") && !key.endsWith("kubernetes.io/arch")) {
        return true;
      }
    }
    return false;
  }

  public String reason() {
    String against = String.join("; ", obstacles.stream().map(Obstacle::describe).toList());
    String assumption = "assuming that " + String.join(", ", assumed) + " will match";
    return switch (fit) {
      case ADMITS -> "its labels match and its taints are tolerated";
      case PARTLY -> "only some nodes: " + against;
      case ASSUMED -> obstacles.isEmpty() ? assumption : assumption + ", some nodes: " + against;
      case REFUSES -> against;
    };
  }
}
