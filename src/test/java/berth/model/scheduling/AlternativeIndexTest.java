package berth.model.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.Verdict.Fit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class AlternativeIndexTest {
  private static final List<String> KEYS = List.of("a", "b", "c", Nodeset.ZONE);

  private final Random random = new Random(1);

  @Test
  void theCandidatesFitAsAllAlternativesDo() {
    Set<Fit> seen = EnumSet.noneOf(Fit.class);
    for (int round = 0; round < 1000; round++) {
      List<List<Condition>> all = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        all.add(List.of(condition(), condition()));
      }
      SortedMap<String, List<String>> labels = new TreeMap<>();
      KEYS.stream().filter(key -> random.nextInt(4) > 0).forEach(key -> labels.put(key, values()));
      Nodeset nodes = new Nodeset(labels, List.of());
      Fit fit = new LabelMatch(all, nodes, false).verdict().fit();
      List<List<Condition>> candidates = new AlternativeIndex(all).candidatesFor(nodes);
      assertThat(new LabelMatch(candidates, nodes, false).verdict().fit())
          .as("%s on %s", all, labels)
          .isEqualTo(fit);
      seen.add(fit);
    }
    assertThat(seen).containsExactly(Fit.values());
  }

  private Condition condition() {
    String operator = random.nextInt(8) == 0 ? Requirement.NOT_IN : Requirement.IN;
    return new Condition(
        Field.REQUIRED_AFFINITY,
        new Requirement(KEYS.get(random.nextInt(KEYS.size())), operator, values()));
  }

  private List<String> values() {
    return random.ints(1 + random.nextInt(2), 0, 9).distinct().mapToObj(i -> "v" + i).toList();
  }
}
