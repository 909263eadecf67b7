package berth.model.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TolerationTest {
  private static Toleration of(String operator, String value) {
    return new Toleration("sla", operator, value, "", null);
  }

  @ParameterizedTest
  @CsvSource({
    "Gt,900,950,true",
    "Gt,900,900,false",
    "Gt,900,1000,true",
    "Lt,900,-1,true",
    "Lt,900,950,false",
    "Gt,900,0950,false",
    "Gt,900,high,false",
    "Gt,x,x,false"
  })
  void comparesTheTaintsValueWithItsOwn(
      String operator, String own, String taint, boolean tolerates) {
    assertThat(of(operator, own).tolerates(new Taint("sla", taint, Taint.NO_SCHEDULE)))
        .isEqualTo(tolerates);
  }

  @Test
  void twoOverlapExactlyWhenSomeTaintIsToleratedByBoth() {
    List<Toleration> all = new ArrayList<>();
    for (String operator : List.of("Gt", "Lt", "Equal")) {
      IntStream.range(-2, 3).forEach(value -> all.add(of(operator, Integer.toString(value))));
    }
    for (Toleration one : all) {
      for (Toleration other : all) {
        boolean both =
            IntStream.range(-5, 6)
                .mapToObj(value -> new Taint("sla", Integer.toString(value), Taint.NO_SCHEDULE))
                .anyMatch(taint -> one.tolerates(taint) && other.tolerates(taint));

        assertThat(one.overlaps(other)).as("%s and %s", one, other).isEqualTo(both);
        assertThat(one.sameAs(other)).isEqualTo(one.equals(other));
      }
    }
  }
}
