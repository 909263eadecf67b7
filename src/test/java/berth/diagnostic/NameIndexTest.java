package berth.diagnostic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.junit.jupiter.api.Test;

class NameIndexTest {
  private final List<String> names =
      IntStream.range(0, 1000).mapToObj(i -> "service-" + i + "-web").toList();
  private final NameIndex index = new NameIndex(names);

  @Test
  void theFirstWordsMeetEveryName() {
    assertThat(index.nearest("xervice-512-wex")).first().isEqualTo("service-512-web");
  }

  @Test
  void aTypoInEachOfManyNamesIsStillFound() {
    Random random = new Random(1);
    for (String name : names) {
      StringBuilder typo = new StringBuilder(name);
      typo.setCharAt(random.nextInt(name.length()), 'x');
      assertThat(index.nearest(typo.toString()))
          .as(typo.toString())
          .anyMatch(found -> LevenshteinDistance.getDefaultInstance().apply(typo, found) == 1);
    }
  }
}
