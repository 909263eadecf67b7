package berth.view;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryTest {
  private final Workspace project;

  SummaryTest(@TempDir Path root) {
    project =
        new Workspace(root)
            .base("web", deployment("web", ""))
            .region("eu", "apps: {web: {base: bases/web}}\npools: {all: {labels: {pool: all}}}");
  }

  @Test
  void aStaleOverlayLeavesTheProofOfThePlanStanding() {
    assertThat(project.run("check").codes()).containsExactly("stale-overlay");
    assertThat(project.run("check").out()).contains("Every workload has a pool.", "out of date");
  }

  @Test
  void whatWasNotJudgedTakesOneLineForAllRegions() {
    Unjudged few =
        new Unjudged(
            List.of(
                Map.of("pools without a size", Set.of("gpu")),
                Map.of(
                    "pools without a size",
                    Set.of("gpu", "big"),
                    "unknown kinds",
                    Set.of("A", "B", "C", "D"))));

    assertThat(few.line())
        .isEqualTo("Not judged: pools without a size (2: big, gpu), unknown kinds (4).\n");
    assertThat(few.json()).containsEntry("unknown kinds", List.of("A", "B", "C", "D"));
    assertThat(new Unjudged(List.of(Map.of("unknown kinds", Set.of("A".repeat(90))))).line())
        .isEqualTo("Not judged: unknown kinds (1).\n");
    Set<String> one = Set.of("x");
    assertThat(new Unjudged(List.of(Map.of("a", one, "b", one, "c", one, "d", one))).line())
        .endsWith("c (1: x) and 1 more.\n");
    assertThat(new Unjudged(List.of(Map.of())).line()).isEmpty();
  }
}
