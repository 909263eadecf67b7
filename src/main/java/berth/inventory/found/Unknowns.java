package berth.inventory.found;

import berth.model.policy.PoolSize;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What a file leaves open about a pool, such as a value that Terraform learns only as it applies.
 * The machine type is a label.
 *
 * @param labels the keys of labels that the pool may have, with any value; or {@link #ANY}
 * @param taints likewise for taints
 */
public record Unknowns(SortedSet<String> labels, SortedSet<String> taints) {
  /** Stands for every key that the file does not give. */
  public static final String ANY = "*";

  public static Unknowns none() {
    return new Unknowns(new TreeSet<>(), new TreeSet<>());
  }

  public boolean isEmpty() {
    return labels.isEmpty() && taints.isEmpty();
  }

  /** {@link #ANY} stands for a pool's own labels, not for those that the cloud adds. */
  public boolean hidesLabel(String key) {
    return labels.contains(key)
        || (labels.contains(ANY) && !Conventions.ADDED_LABEL.matcher(key).matches());
  }

  public boolean hidesTaint(String key) {
    return taints.contains(key) || taints.contains(ANY);
  }

  /** Such as "its taints, the label zone". */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    for (String key : labels) {
      parts.add(
          key.equals(ANY)
              ? "its labels"
              : key.equals(PoolSize.TYPE_LABEL) ? "its machine type" : "the label " + key);
    }
    taints.forEach(key -> parts.add(key.equals(ANY) ? "its taints" : "the taint " + key));
    return String.join(", ", parts);
  }
}
