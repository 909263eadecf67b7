package berth.model.scheduling;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Nodes with the same taints. Where they differ in a label, it has several values. */
public record Nodeset(SortedMap<String, List<String>> labels, List<Taint> taints) {
  /** The most combinations of label values that a set may have, because each may be tried. */
  public static final int MOST_COMBINATIONS = 10_000;

  public static final String HOSTNAME = "kubernetes.io/hostname";
  public static final String OS = "kubernetes.io/os";

  /** The label's declared values; none if it is not declared. */
  public List<String> valuesOf(String key) {
    return labels.getOrDefault(key, List.of());
  }

  /** Those of the nodes whose label has this value. */
  public Nodeset where(String key, String value) {
    SortedMap<String, List<String>> narrowed = new TreeMap<>(labels);
    narrowed.put(key, List.of(value));
    return new Nodeset(narrowed, taints);
  }

  /** One set for each combination of the values that these labels have. */
  public List<Nodeset> splitBy(Collection<String> keys) {
    List<Nodeset> parts = List.of(this);
    for (String key : new TreeSet<>(keys)) {
      if (valuesOf(key).size() > 1) {
        List<Nodeset> finer = new ArrayList<>();
        for (Nodeset part : parts) {
          for (String value : valuesOf(key)) {
            finer.add(part.where(key, value));
          }
        }
        parts = finer;
      }
    }
    return parts;
  }

  public Nodeset untainted() {
    return new Nodeset(labels, List.of());
  }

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
