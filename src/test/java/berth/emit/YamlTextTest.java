package berth.emit;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Yaml;
import berth.yaml.Fingerprint;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A patch is put together from operations that were written one by one, and reused. */
class YamlTextTest {
  private static final List<String> PIECES =
      List.of(
          "\n", "\n", " ", "\t", "a", "1", "\"", ":", "#", "-", "...", "---", "\r", "é", "[", "]",
          "=", ";");

  @Test
  void listItemsWrittenApartReadBackTogetherAndNoTwoValuesShareAFingerprint() {
    Random random = new Random(1);
    Map<String, Object> byFingerprint = new HashMap<>();
    for (int round = 0; round < 500; round++) {
      List<Object> items = new ArrayList<>();
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < 3; i++) {
        Object item =
            Map.of(
                "value",
                random.nextBoolean()
                    ? text(random)
                    : List.of(text(random), text(random), random.nextInt(2)));
        items.add(item);
        text.append(YamlWriter.write(List.of(item)));
        assertThat(byFingerprint.computeIfAbsent(Fingerprint.of(item), key -> item))
            .isEqualTo(item);
      }
      assertThat(Yaml.documents(text.toString()))
          .as(text.toString())
          .containsExactly(Yaml.tree(items));
    }
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(5); i > 0; i--) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString();
  }
}
