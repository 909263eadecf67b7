package berth.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Where two builds differ. */
public final class Differences {
  private Differences() {}

  /** The new value, as JSON, by {@code Kind/name /pointer}. Lists that only grew show the rest. */
  public static SortedMap<String, String> between(
      Map<String, JsonNode> before, Map<String, JsonNode> after) {
    SortedMap<String, String> found = new TreeMap<>();
    Set<String> names = new TreeSet<>(before.keySet());
    names.addAll(after.keySet());
    for (String name : names) {
      JsonNode nothing = Yaml.json("{}").path("nothing");
      compare(
          name + " ", before.getOrDefault(name, nothing), after.getOrDefault(name, nothing), found);
    }
    return found;
  }

  private static void compare(
      String path, JsonNode before, JsonNode after, Map<String, String> found) {
    if (before.isObject() && after.isObject()) {
      Set<String> keys = new TreeSet<>();
      before.fieldNames().forEachRemaining(keys::add);
      after.fieldNames().forEachRemaining(keys::add);
      keys.forEach(key -> compare(path + "/" + key, before.path(key), after.path(key), found));
    } else if (before.isArray() && after.isArray()) {
      for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
        compare(
            path + "/" + (i < before.size() ? i : "+" + (i - before.size())),
            before.path(i),
            after.path(i),
            found);
      }
    } else if (!before.equals(after)) {
      found.put(path, after.isMissingNode() ? "removed" : after.toString());
    }
  }
}
