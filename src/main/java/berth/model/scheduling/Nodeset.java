package berth.model.scheduling;

import java.util.List;
import java.util.SortedMap;

/** Nodes with the same taints. Where they differ in a label, it has several values. */
public record Nodeset(SortedMap<String, List<String>> labels, List<Taint> taints) {
  /** The most combinations of label values that a set may have, because each may be tried. */
  public static final int MOST_COMBINATIONS = 10_000;

  /** Whether the nodes may have the label without declaring it, as Kubernetes sets it itself. */
  public boolean mayHaveUndeclared(String key) {
    int slash = key.indexOf('/');
    if (slash < 0 || labels.containsKey(key)) {
      return false;
    }
    String domain = "." + key.substring(0, slash);
    return domain.endsWith(".kubernetes.io") || domain.endsWith(".k8s.io");
  }
}
