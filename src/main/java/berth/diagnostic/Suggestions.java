package berth.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name was meant to be. */
public final class Suggestions {
  private static final int LONGEST_COMPARED = 100;

  private Suggestions() {}

  /** The candidate that the word is a likely misspelling of. */
  public static Optional<String> likely(String word, Collection<String> candidates) {
    int allowed = Math.max(1, Math.min(3, (word.length() + 1) / 3));
    return nearest(word, candidates).stream().findFirst().filter(c -> distance(word, c) <= allowed);
  }

  /** Up to three candidates, nearest first, however far they are. */
  public static List<String> nearest(String word, Collection<String> candidates) {
    return candidates.stream()
        .distinct()
        .sorted(Comparator.comparing((String c) -> distance(word, c)).thenComparing(c -> c))
        .limit(3)
        .toList();
  }

  /** A remedy that offers the likely candidate, or else lists them all. */
  public static String didYouMean(String word, Collection<String> candidates) {
    return likely(word, candidates)
        .map(candidate -> "Did you mean `" + candidate + "`?")
        .orElseGet(() -> "Use one of: " + Words.some(candidates, 20) + ".");
  }

  private static int distance(String a, String b) {
    return LevenshteinDistance.getDefaultInstance().apply(comparable(a), comparable(b));
  }

  private static String comparable(String word) {
    return word.substring(0, Math.min(word.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
  }
}
