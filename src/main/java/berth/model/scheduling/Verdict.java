package berth.model.scheduling;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Whether a set of nodes takes a pod.
 *
 * @param obstacles what keeps the pod off all nodes, or off some
 * @param assumed the undeclared labels, or the node's name, that the verdict hangs on; or {@link
 *     #ADMISSION}
 * @param remark what admission has to do with it; may be empty
 */
public record Verdict(Fit fit, List<Obstacle> obstacles, Set<String> assumed, String remark) {
  /** Among the assumed: something of admission that berth cannot see. */
  public static final String ADMISSION = "admission";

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

  Verdict(Fit fit, List<Obstacle> obstacles, Set<String> assumed) {
    this(fit, obstacles, assumed, "");
  }

  public static Verdict refusal(String reason) {
    return new Verdict(Fit.REFUSES, List.of(new Obstacle.Stated(reason)), Set.of());
  }

  Verdict remarking(String text) {
    return new Verdict(fit, obstacles, assumed, text);
  }

  /** The same, if admission is as the condition says. */
  public Verdict provided(String condition) {
    Set<String> more = new TreeSet<>(assumed);
    more.add(ADMISSION);
    return new Verdict(Fit.ASSUMED, obstacles, more, "assuming that " + condition);
  }

  public boolean hangsOnAdmission() {
    return assumed.contains(ADMISSION);
  }

  /** Whether some of the nodes take the pod, on no assumption but that of Linux on amd64. */
  public boolean isSure() {
    return mayRun() && !isDoubtful();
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
    if (hangsOnAdmission() && assumed.size() == 1) {
      return remark;
    }
    return remark.isEmpty() ? byLabelsAndTaints() : byLabelsAndTaints() + " (" + remark + ")";
  }

  private String byLabelsAndTaints() {
    List<String> labels = assumed.stream().filter(key -> !key.equals(ADMISSION)).toList();
    String against = String.join("; ", obstacles.stream().map(Obstacle::describe).toList());
    String assumption = "assuming that " + String.join(", ", labels) + " will match";
    return switch (fit) {
      case ADMITS -> "its labels match and its taints are tolerated";
      case PARTLY -> "only some nodes: " + against;
      case ASSUMED -> obstacles.isEmpty() ? assumption : assumption + ", some nodes: " + against;
      case REFUSES -> against;
    };
  }
}
