package berth.diagnostic;

import java.util.Set;

/**
 * What berth was working on when it found a fault. It tells whom a diagnostic is about that names
 * no workload, or that names one whose name recurs in another namespace.
 *
 * @param workloads by their keys; empty for the app as a whole
 */
public record Scope(String app, Set<String> workloads) {
  public static Scope ofApp(String app) {
    return new Scope(app, Set.of());
  }
}
