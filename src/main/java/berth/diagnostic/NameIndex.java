package berth.diagnostic;

import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Names among which many words are looked up. The first words are compared with every name. Later
 * ones meet only the names that start or end most like them, since a typo leaves one end whole; so
 * thousands of mistakes take linear time.
 */
public final class NameIndex {
  private static final int FULL_SEARCHES = 50;
  private static final int NEIGHBOURS = 16;

  private final NavigableSet<String> names;
  private final NavigableSet<String> reversed = new TreeSet<>();
  private int searches;

  public NameIndex(Collection<String> names) {
    this.names = new TreeSet<>(names);
    names.forEach(name -> reversed.add(reverse(name)));
  }

  public Set<String> names() {
    return names;
  }

  /** Up to three names, nearest first. */
  public List<String> nearest(String word) {
    if (++searches <= FULL_SEARCHES) {
      return Suggestions.nearest(word, names);
    }
    Set<String> candidates = around(word, names);
    around(reverse(word), reversed).forEach(name -> candidates.add(reverse(name)));
    return Suggestions.nearest(word, candidates);
  }

  private static Set<String> around(String word, NavigableSet<String> sorted) {
    Set<String> found = new HashSet<>();
    for (Iterator<String> side :
        List.of(
            sorted.headSet(word, false).descendingIterator(),
            sorted.tailSet(word, true).iterator())) {
      for (int i = 0; i < NEIGHBOURS && side.hasNext(); i++) {
        found.add(side.next());
      }
    }
    return found;
  }

  private static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }
}
