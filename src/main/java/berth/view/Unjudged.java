package berth.view;

import berth.diagnostic.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What there was no data to judge, over all regions. A name that they share counts once. */
final class Unjudged {
  private static final int MOST_SORTS = 3;
  private static final int MOST_NAMES = 3;
  private static final int WIDEST_LINE = 100;

  private final SortedMap<String, SortedSet<String>> bySort = new TreeMap<>();

  Unjudged(List<? extends Map<String, ? extends Set<String>>> regions) {
    for (Map<String, ? extends Set<String>> region : regions) {
      region.forEach(
          (sort, names) -> bySort.computeIfAbsent(sort, k -> new TreeSet<>()).addAll(names));
    }
  }

  /** One line, or none. It gives names only while it stays short; the JSON has them all. */
  String line() {
    if (bySort.isEmpty()) {
      return "";
    }
    String withNames = line(MOST_NAMES);
    return (withNames.length() <= WIDEST_LINE ? withNames : line(0)) + "\n";
  }

  private String line(int mostNames) {
    List<String> parts = new ArrayList<>();
    bySort.forEach(
        (sort, names) ->
            parts.add(
                sort
                    + " ("
                    + names.size()
                    + (names.size() <= mostNames ? ": " + String.join(", ", names) : "")
                    + ")"));
    return Words.printable("Not judged: " + Words.some(parts, MOST_SORTS) + ".");
  }

  Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    bySort.forEach((sort, names) -> json.put(sort, List.copyOf(names)));
    return json;
  }
}
