package berth.pipeline;

import static berth.testing.Samples.deployment;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
  private static final String APP = "apps: {app: {base: bases/app}}\n";

  /** Ways to pass a limit, each applied to a valid project. */
  static final Map<String, Consumer<Workspace>> EXCESSES =
      Map.of(
          "size",
          project -> project.write("policies/big.yaml", "# padding\n".repeat(3_400_000)),
          "values",
          project -> project.base("app", "[" + "{a: b},".repeat(400_000) + "]"),
          "nesting",
          project -> project.write("policies/deep.yaml", "[".repeat(100_000)),
          "nesting through aliases",
          project -> project.write("policies/deep.yaml", aliases(300, "[*a%1$d]")),
          "aliases",
          project -> project.base("app", aliases(40, "[*a%1$d, *a%1$d, *a%1$d]")),
          "aliases of a long text",
          project ->
              project.base(
                  "app", "a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a,".repeat(5_000) + "]"),
          "short lines",
          project -> project.base("app", "- x\n".repeat(5 << 20)),
          "short lines and a tab",
          project -> project.write("policies/long.yaml", "#\tberth\n" + "- x\n".repeat(5 << 20)),
          "cross product",
          project -> project.region("eu", APP + "rules:\n" + lines(30, LimitsTest::twoTerms)));

  private static String aliases(int count, String next) {
    return "a0: &a0 x\n"
        + lines(count, i -> "a" + (i + 1) + ": &a" + (i + 1) + " " + next.formatted(i));
  }

  private static String twoTerms(int i) {
    String term = "{matchExpressions: [{key: %s, operator: Exists}]}";
    return "- {name: r%d, nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s, %s]}}}"
        .formatted(i, term.formatted("a" + i), term.formatted("b" + i));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }

  static Workspace valid(Path root) {
    return new Workspace(root).base("app", deployment("web", "")).region("eu", APP);
  }

  static Iterable<String> excesses() {
    return EXCESSES.keySet();
  }

  @ParameterizedTest
  @MethodSource("excesses")
  void pastALimitComesARefusal(String excess, @TempDir Path root) {
    Workspace project = valid(root);
    EXCESSES.get(excess).accept(project);

    project.compile().isRefused("limit-exceeded");
  }

  @Test
  void aCrdOfSeveralMegabytesWithManyAliasesAndDeepNestingIsRead(@TempDir Path root) {
    String crd =
        "apiVersion: apiextensions.k8s.io/v1\n"
            + "kind: CustomResourceDefinition\n"
            + "metadata: {name: big}\n"
            + "spec:\n"
            + "  shared: &s {type: string}\n"
            + "  deep: "
            + "{a: ".repeat(100)
            + "x"
            + "}".repeat(100)
            + "\n"
            + lines(
                20_000, i -> "  field" + i + ": {<<: *s, description: " + "word ".repeat(40) + "}");

    valid(root).base("app", deployment("web", ""), crd).compile().succeeds();
  }

  @Test
  void aFloodOfFaultsGivesTheFirst(@TempDir Path root) {
    valid(root)
        .region("eu", APP + "tolerations:\n" + "- x\n".repeat(20_000))
        .compile()
        .isRefused("invalid-value", "limit-exceeded");
    valid(root)
        .base("app", deployment("web", "") + "x:\n" + "- {1: a}\n".repeat(20_000))
        .compile()
        .isRefused("invalid-base", "limit-exceeded");
  }

  @Test
  void aHostileGlobDoesNotHang(@TempDir Path root) {
    valid(root)
        .base("app", deployment("a".repeat(200), ""))
        .region(
            "eu",
            APP
                + "rules: [{name: r, match: {names: [\""
                + "*a".repeat(60)
                + "b\"]}, nodeSelector: {a: b}}]")
        .compile()
        .isRefused("unmatched-rule");
  }
}
