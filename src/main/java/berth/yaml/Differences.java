package berth.yaml;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where two values differ. Null is the same as absent, and the order of keys does not count. */
public final class Differences {
  private Differences() {}

  /** The paths of the scalars that differ, and of what only one side has. */
  public static List<Pointer> between(Node one, Node other) {
    List<Pointer> found = new ArrayList<>();
    compare(one, other, new ArrayList<>(), found);
    return found;
  }

  @SuppressWarnings("ReferenceEquality") // Renders and edited values share most of their nodes.
  private static void compare(Node one, Node other, List<String> path, List<Pointer> found) {
    if (one == other) {
      return;
    }
    Set<String> keys = new LinkedHashSet<>();
    if (one instanceof Node.Mapping && other instanceof Node.Mapping) {
      keys.addAll(one.fields().keySet());
      keys.addAll(other.fields().keySet());
    } else if (one instanceof Node.Sequence && other instanceof Node.Sequence) {
      for (int i = 0; i < Math.max(one.items().size(), other.items().size()); i++) {
        keys.add(Integer.toString(i));
      }
    } else if (!same(one.value(), other.value())) {
      found.add(new Pointer(List.copyOf(path)));
    }
    for (String key : keys) {
      path.add(key);
      compare(one.get(key), other.get(key), path, found);
      path.remove(path.size() - 1);
    }
  }

  private static boolean same(@Nullable Object one, @Nullable Object other) {
    return (one instanceof Number && other instanceof Number)
        ? new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString())) == 0
        : Objects.equals(one, other);
  }
}
