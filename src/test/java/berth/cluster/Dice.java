package berth.cluster;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices. {@code -Dberth.seed=N} tries other cases. */
final class Dice {
  private final Random random = new Random(Long.getLong("berth.seed", 1));

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  <T> List<T> some(int least, int most, Supplier<T> one) {
    return Stream.generate(one).limit(random.nextInt(least, most + 1)).toList();
  }
}
