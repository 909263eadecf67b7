package berth.model.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Source;
import berth.yaml.YamlReader;
import java.math.BigDecimal;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  private static Optional<BigDecimal> parse(String yaml) {
    return Quantities.parse(YamlReader.document(Source.file("test.yaml", "a: " + yaml)).get("a"));
  }

  @ParameterizedTest
  @CsvSource({
    "1.0e10, 1e10",
    "\"1E3\", 1000",
    "\"1e+3\", 1000",
    "\"1.5e-1\", 0.15",
    "1E, 1e18",
    "1Pi, 1125899906842624",
    "\"5.\", 5",
    "5.Ki, 5120",
    ".5Ki, 512",
    "\".5\", 0.5",
    "+1k, 1000",
    "1n, 0.001",
    "0x10, 16",
    "\"010\", 10",
    "\" 1 \", 1"
  })
  void isReadAsTheApiServerStoresIt(String written, BigDecimal amount) {
    assertThat(parse(written).orElseThrow()).isEqualByComparingTo(amount);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1K", "1gi", "1 Gi", "Gi", "1e999999999", ".inf", "true", "[1]", "1e3Ki"})
  void isNoQuantity(String written) {
    assertThat(parse(written)).isEmpty();
  }
}
