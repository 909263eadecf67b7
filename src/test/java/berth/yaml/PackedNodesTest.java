package berth.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Source;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedNodesTest {
  private static final List<String> SCALARS =
      List.of("1", "'1'", "null", "'null'", "''", "é😀", "010", "a".repeat(5000), "{}", "[]");

  private static String document(Random random, int depth) {
    int form = depth == 0 ? 0 : random.nextInt(4);
    if (form < 2) {
      return form == 0 ? SCALARS.get(random.nextInt(SCALARS.size())) : "w" + random.nextInt(500);
    }
    return IntStream.range(0, random.nextInt(12))
        .mapToObj(
            i ->
                (form == 2 ? "" : (i % 2 == 0 ? "'%d': " : "%d: ").formatted(20 - i))
                    + document(random, depth - 1))
        .collect(Collectors.joining(", ", form == 2 ? "[" : "{", form == 2 ? "]" : "}"));
  }

  @Test
  void documentsComeBackAsTheyWereRead() {
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      Source source =
          Source.derivedFrom("output", document(random, 4) + "\n---\n" + document(random, 4));
      List<Node> read = YamlReader.documents(source);
      List<Node> unpacked = PackedNodes.unpack(PackedNodes.pack(read), source.start());
      assertThat(unpacked).isEqualTo(read);
      assertThat(unpacked.stream().map(one -> String.valueOf(one.value())))
          .containsExactlyElementsOf(
              read.stream().map(one -> String.valueOf(one.value())).toList());
    }
  }
}
