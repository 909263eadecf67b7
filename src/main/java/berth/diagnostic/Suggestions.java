package berth.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name was meant to be. */
public final class Suggestions {
  private static final int LONGEST_COMPARED = 100;

  private record Near(int distance, String name) {}

  private Suggestions() {}

  /** The candidate that the word is a likely misspelling of. */
  public static Optional<String> likely(String word, Collection<String> candidates) {
    int allowed = Math.max(1, Math.min(3, (word.length() + 1) / 3));
    return nearest(word, candidates, 1, allowed).stream().findFirst();
  }

  /** Up to three candidates, nearest first, however far they are. */
  public static List<String> nearest(String word, Collection<String> candidates) {
    return nearest(word, candidates, 3, Integer.MAX_VALUE);
  }

  /** Each comparison gives up once it cannot beat those kept, as there may be thousands. */
  private static List<String> nearest(
      String word, Collection<String> candidates, int most, int furthest) {
    TreeSet<Near> kept =
        new TreeSet<>(Comparator.comparingInt(Near::distance).thenComparing(Near::name));
    String wanted = comparable(word);
    for (String candidate : candidates) {
      int limit = furthest;
      if (kept.size() == most) {
        Near last = kept.last();
        limit = candidate.compareTo(last.name()) < 0 ? last.distance() : last.distance() - 1;
      }
      int distance =
          limit < 0 ? -1 : new LevenshteinDistance(limit).apply(wanted, comparable(candidate));
      if (distance >= 0 && kept.add(new Near(distance, candidate)) && kept.size() > most) {
        kept.pollLast();
      }
    }
    return kept.stream().map(Near::name).toList();
  }

  /** A remedy that offers the likely candidate, or else lists them all. */
  public static String didYouMean(String word, Collection<String> candidates) {
    return likely(word, candidates)
        .map(candidate -> "Did you mean `" + candidate + "`?")
        .orElseGet(() -> "Use one of: " + Words.some(candidates, 20) + ".");
  }

  private static String comparable(String word) {
    return word.substring(0, Math.min(word.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
  }
}
