package berth.view.diff;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Differences of collections. */
final class Lists {
  /** Sees a thing as each revision has it. At least one does. */
  interface Visitor<K, V> {
    void visit(K key, Optional<V> before, Optional<V> after);
  }

  private Lists() {}

  static <T> List<T> minus(Collection<T> all, Collection<T> unwanted) {
    Set<T> dropped = new HashSet<>(unwanted);
    return all.stream().filter(item -> !dropped.contains(item)).toList();
  }

  /** In the order of the new keys, then those that are gone. */
  static <K, V> void pair(Map<K, V> before, Map<K, V> after, Visitor<K, V> visitor) {
    Set<K> keys = new LinkedHashSet<>(after.keySet());
    keys.addAll(before.keySet());
    for (K key : keys) {
      visitor.visit(key, Optional.ofNullable(before.get(key)), Optional.ofNullable(after.get(key)));
    }
  }
}
