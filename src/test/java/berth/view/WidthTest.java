package berth.view;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code explain} fits the terminal. */
class WidthTest {
  private final Workspace project;

  WidthTest(@TempDir Path root) {
    String pools =
        IntStream.range(0, 30)
            .mapToObj(i -> "  pool-%d: {labels: {group: g%d}}\n".formatted(i, i / 2))
            .collect(Collectors.joining());
    project =
        new Workspace(root)
            .env("COLUMNS", "")
            .base("empty", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}")
            .base(
                "shop",
                deployment("api", "nodeSelector: {group: g1}"),
                deployment("cart", "nodeSelector: {group: g1}"),
                deployment("free", ""),
                deployment("lost", "nodeSelector: {group: none}"),
                deployment(
                    "picky",
                    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
                        + " {nodeSelectorTerms: [{matchExpressions: [{key: group, operator: NotIn,"
                        + " values: [g0]}]}]}}}"))
            .region(
                "eu",
                "apps: {empty: {base: bases/empty}, shop: {base: bases/shop}}\npools:\n" + pools);
  }

  @Test
  void aWideMatrixBecomesListsOfPools() {
    assertThat(project.run("explain").out())
        .isEqualTo(
            """
            eu
              shop
                Deployment/api, Deployment/cart
                    yes: pool-2, pool-3
                Deployment/free
                    yes: every pool
                Deployment/lost
                    no pool
                Deployment/picky
                    yes: every pool but pool-0, pool-1
            """);
  }

  @Test
  void aMatrixThatJustFitsStays() {
    String matrix = project.env("COLUMNS", "1000").run("explain").out();
    int width = matrix.lines().mapToInt(String::length).max().orElseThrow();
    assertThat(matrix).contains("pool-0  pool-1").doesNotContain("empty");
    assertThat(project.env("COLUMNS", "" + width).run("explain").out()).isEqualTo(matrix);
    assertThat(project.env("COLUMNS", "" + (width - 1)).run("explain").out())
        .contains("every pool");
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 57, 80})
  void noLineIsTooLong(int columns) {
    project
        .env("COLUMNS", "" + columns)
        .base("long", deployment("x".repeat(200), ""))
        .region(
            "us", "apps: {long: {base: bases/long}}\nnodeSelector: {a: " + "b".repeat(63) + "}");
    for (String command :
        List.of("explain", "explain eu shop picky", "explain us long " + "x".repeat(200))) {
      assertThat(project.run(command.split(" ", -1)).out().lines())
          .hasSizeGreaterThan(3)
          .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(columns));
    }
  }

  @Test
  void poolsWithOneReasonShareAnEntry() {
    assertThat(project.env("COLUMNS", "60").run("explain", "eu", "shop", "api").out())
        .contains("  pool-2, pool-3\n      yes  its labels match and its taints are tolerated\n");
  }
}
