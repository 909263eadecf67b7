package berth.compile.platform;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionCeilingTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          8.27.0,           9.0.0, true
          v8.27.0-rc.1,     9.0.0, true
          9.0.0,            9.0.0, false
          10.1.0,           9.0.0, false
          8,                9.0.0, true
          8.x,              9.0.0, true
          ^8.1,             9.0.0, true
          ^0.5.1,           0.6.0, true
          ^0.6.0,           0.6.2, false
          ~0.6.0,           0.6.2, false
          <9.0.0,           9.0.0, true
          <=9,              9.0.0, false
          >= 8.0.0 < 9.0.0, 9.0.0, true
          '>=8, <9.1',      9.0.0, false
          >=8.0.0,          9.0.0, false
          8.0.0 - 9.1.0,    9.0.0, false
          7.0.0 - 8.1.0,    9.0.0, true
          8.x || 9.x,       9.0.0, false
          *,                9.0.0, false
          '',               9.0.0, false
          latest,           9.0.0, false
          1a2b3c4,          9.0.0, false
          """)
  void isBelowOnlyIfEveryVersionThatItAllowsIs(String range, String version, boolean below) {
    assertThat(VersionCeiling.of(range).isBelow(version)).isEqualTo(below);
  }

  @ParameterizedTest
  @CsvSource({"a/b:v1, v1", "host:5000/b, ''", "host:5000/b:v1@sha256:00, v1", "b@sha256:00, ''"})
  void findsAnImagesTag(String image, String tag) {
    assertThat(VersionCeiling.tagOf(image)).isEqualTo(tag);
  }
}
