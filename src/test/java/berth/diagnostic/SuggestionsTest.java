package berth.diagnostic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.junit.jupiter.api.Test;

class SuggestionsTest {
  @Test
  void givingUpEarlyFindsWhatAFullSortFinds() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      String word = word(random);
      List<String> names = Stream.generate(() -> word(random)).limit(random.nextInt(30)).toList();
      Comparator<String> byDistance =
          Comparator.comparing(name -> LevenshteinDistance.getDefaultInstance().apply(word, name));

      assertThat(Suggestions.nearest(word, names))
          .as("%s among %s", word, names)
          .isEqualTo(names.stream().distinct().sorted().sorted(byDistance).limit(3).toList());
    }
  }

  @Test
  void onlyANearNameIsLikely() {
    assertThat(Suggestions.likely("Mtch", List.of("name", "match"))).contains("match");
    assertThat(Suggestions.likely("pools", List.of("name", "match"))).isEmpty();
  }

  private static String word(Random random) {
    StringBuilder word = new StringBuilder();
    random.ints(random.nextInt(9), 'a', 'd').forEach(word::appendCodePoint);
    return word.toString();
  }
}
