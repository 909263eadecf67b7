package berth.compile.platform.onyxia;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.testing.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stand-in trips where the forms of Onyxia 10.25 and 11.5 do. */
class LaunchFormTest {
  private static final String ITEMS =
      "items: {type: object, properties: {key: {type: string}, value: {type: string}}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: array, const: [{key: a}], " + ITEMS + "}",
        "{type: object, properties: {card: {enum: [a], default: a}}}",
        "{type: object, default: {card: a}, properties: {card: {type: string}}}"
      })
  void throwsOn(String schema) {
    assertThatThrownBy(() -> LaunchForm.open(Yaml.parse(schema)))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void dropsADefaultThatLacksAListedKey() {
    assertThat(LaunchForm.open(Yaml.parse("{type: array, default: [{key: a}], " + ITEMS + "}")))
        .isEmpty();
  }
}
