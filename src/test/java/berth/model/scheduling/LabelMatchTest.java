package berth.model.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.scheduling.Verdict.Fit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Intersecting requirements gives what trying every node gives. */
class LabelMatchTest {
  private static final List<String> VALUES = List.of("1", "2", "4", "x");
  private static final List<String> LISTED = List.of("a", "b", "c");
  private static final List<String> OF_MACHINE = List.of("m", "n");
  private static final String OPEN = "o";
  private static final List<String> KEYS = List.of("a", "b", "c", "m", "n", OPEN, "absent");

  /** Every value that the requirements can tell apart, and more. The empty one is no label. */
  private static final List<String> ANY = List.of("", "0", "1", "2", "3", "4", "5", "x", "y");

  private final Random random = new Random(14);

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private <T> List<T> some(int least, int most, Supplier<T> item) {
    return Stream.generate(item)
        .limit(least + random.nextInt(most - least + 1))
        .distinct()
        .toList();
  }

  private Requirement requirement(String key) {
    String operator =
        pick(List.of("In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"));
    return new Requirement(
        key,
        operator,
        operator.endsWith("In")
            ? some(1, 3, () -> pick(VALUES))
            : operator.length() == 2 ? List.of(pick(VALUES.subList(0, 3))) : List.of());
  }

  private static List<Map<String, String>> times(
      List<Map<String, String>> nodes, String key, List<String> values) {
    List<Map<String, String>> more = new ArrayList<>();
    for (Map<String, String> node : nodes) {
      for (String value : values) {
        Map<String, String> next = new HashMap<>(node);
        next.put(key, value);
        next.values().remove("");
        more.add(next);
      }
    }
    return more;
  }

  private static Verdict judge(List<Term> terms, Nodeset nodes, boolean daemon) {
    Placement placement =
        new Placement(List.of(), new TreeMap<>(), new RequiredAffinity(terms), List.of());
    return new Scheduler(Pod.plain(daemon), placement, false).judge(nodes);
  }

  @Test
  void agreesWithTryingEveryNode() {
    Map<Fit, Integer> seen = new EnumMap<>(Fit.class);
    for (int round = 0; round < 10_000; round++) {
      List<Machine> machines =
          some(
              1,
              4,
              () ->
                  new Machine(
                      random.nextBoolean()
                          ? Map.of("m", pick(VALUES))
                          : Map.of("m", pick(VALUES), "n", pick(VALUES))));
      List<Map<String, String>> all = machines.stream().map(Machine::labels).toList();
      SortedMap<String, List<String>> labels = new TreeMap<>();
      for (String key : LISTED) {
        List<String> values = some(1, 3, () -> pick(VALUES));
        labels.put(key, values);
        all = times(all, key, values);
      }
      List<Requirement> open = some(1, 2, () -> requirement(OPEN));
      all =
          times(
              all,
              OPEN,
              ANY.stream()
                  .filter(
                      value ->
                          open.stream()
                              .allMatch(one -> one.accepts(value.isEmpty() ? null : value)))
                  .toList());
      if (all.isEmpty()) {
        continue;
      }
      boolean toOrder = random.nextBoolean();
      boolean daemon = random.nextBoolean();
      Nodeset nodes =
          new Nodeset(
              labels,
              List.of(),
              new Provisioning(
                  toOrder,
                  new TreeMap<>(Map.of(OPEN, open)),
                  Set.of(OPEN),
                  Set.of(),
                  Map.of(),
                  Set.copyOf(OF_MACHINE),
                  machines,
                  Optional.empty(),
                  ""));
      List<Term> terms =
          some(1, 5, () -> new Term(some(1, 3, () -> requirement(pick(KEYS))), List.of()));

      long taking =
          all.stream()
              .filter(
                  node ->
                      terms.stream()
                          .anyMatch(term -> new LabelSelector(term.labels()).selects(node)))
              .count();
      Fit expected =
          taking == 0
              ? Fit.REFUSES
              : taking == all.size() || (toOrder && !daemon) ? Fit.ADMITS : Fit.PARTLY;
      Verdict verdict = judge(terms, nodes, daemon);

      assertThat(verdict.fit()).as("%s on %s", terms, nodes).isEqualTo(expected);
      assertThat(verdict.obstacles().isEmpty()).isEqualTo(expected == Fit.ADMITS);
      seen.merge(expected, 1, Integer::sum);
    }
    assertThat(seen.values()).hasSize(3).allMatch(count -> count > 500);
  }

  @Test
  void labelsMayCombineInAnyNumberOfWays() {
    SortedMap<String, List<String>> labels = new TreeMap<>();
    List<Requirement> wanted = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      labels.put("k" + i, VALUES);
      wanted.add(new Requirement("k" + i, Requirement.IN, i == 39 ? List.of("x") : VALUES));
    }
    Nodeset nodes = new Nodeset(labels, List.of());
    Term most = new Term(wanted, List.of());
    Term rest =
        new Term(List.of(new Requirement("k39", Requirement.NOT_IN, List.of("x"))), List.of());

    assertThat(judge(List.of(most), nodes, false).reason())
        .startsWith("only some nodes")
        .contains("k39=x");
    assertThat(judge(List.of(most, rest), nodes, false).fit()).isEqualTo(Fit.ADMITS);
  }
}
