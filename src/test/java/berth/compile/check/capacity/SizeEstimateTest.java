package berth.compile.check.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Resources;
import berth.model.scheduling.InstanceType;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeEstimateTest {
  /** What nodes in the clusters of 2i2c-org/infrastructure report as allocatable. */
  @ParameterizedTest
  @CsvSource({
    "n1-standard-2, 1930, 5610", "n1-standard-8, 7910, 26506", "n1-standard-16, 15890, 54853",
    "n1-standard-32, 31850, 111644", "n1-standard-64, 63770, 229835", "n2-highmem-2, 1930, 13279",
    "n2-highmem-4, 3920, 28400", "n2-highmem-8, 7910, 58644", "n2-highmem-16, 15890, 119342",
    "n2-highmem-32, 31850, 245841", "n2-standard-16, 15890, 58633", "n4-standard-16, 15890, 58633",
    "n2-standard-64, 63770, 245820", "m5.large, 1930, 6966", "m5.xlarge, 3920, 14543",
    "g4dn.xlarge, 3920, 15018", "g4dn.2xlarge, 7910, 30952", "r5.xlarge, 3920, 30634",
    "r5.2xlarge, 7910, 62506", "r5.4xlarge, 15890, 124408", "r5.16xlarge, 63770, 501871",
    "r7i.xlarge, 3920, 30563", "r7i.4xlarge, 15890, 123832", "Standard_E2_v4, 1900, 13641",
    "Standard_E4s_v3, 3860, 27699", "Standard_E8s_v3, 7820, 57952", "Standard_E8s_v5, 7820, 57939"
  })
  void measuredNodesLieInTheRange(String type, long millicores, long mebibytes) {
    Map<String, Span> estimate = SizeEstimate.of(type);
    Span memory = estimate.get("memory");
    long measured = mebibytes << 20;

    assertThat(estimate.get("cpu")).isEqualTo(Span.exactly(millicores));
    assertThat(measured).isBetween(memory.low(), memory.high());
    assertThat(memory.high() - memory.low()).isLessThan(measured / (type.contains("_") ? 2 : 10));
  }

  @Test
  void everyRowGivesAnEstimate() {
    assertThat(
            Resources.text(InstanceType.class, "instance-types.tsv")
                .lines()
                .filter(line -> line.matches("(aws|gcp|azure)\t.*")))
        .hasSizeGreaterThan(3000)
        .allSatisfy(
            line -> {
              Map<String, Span> estimate = SizeEstimate.of(line.split("\t", -1)[1]);
              assertThat(estimate).containsKeys("cpu", "memory", "pods");
              assertThat(estimate.values())
                  .allMatch(span -> 0 <= span.low() && span.low() <= span.high());
            });
  }

  @Test
  void gpusAreKnownOnlyWhereTheTypeDecides() {
    assertThat(SizeEstimate.of("g4dn.xlarge").get("nvidia.com/gpu").low()).isOne();
    assertThat(SizeEstimate.of("r5.xlarge")).containsEntry("nvidia.com/gpu", Span.ZERO);
    assertThat(SizeEstimate.of("n1-standard-8")).doesNotContainKey("nvidia.com/gpu");
    assertThat(SizeEstimate.of("r5")).isEmpty();
  }
}
