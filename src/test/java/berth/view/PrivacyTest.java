package berth.view;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No format shows anything of a base but its placement. */
class PrivacyTest {
  private static final String REGION = "apps: {app: {base: bases/app}}\nnodeSelector: {pool: one}";
  private static final String POD =
      "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n template:\n  spec:\n";

  private final Workspace project;

  PrivacyTest(@TempDir Path root) {
    project = new Workspace(root).env("PATH", "").region("eu", REGION);
  }

  private void assertRefusedWithoutTheCanary() {
    for (String format : List.of("text", "json", "github", "sarif")) {
      Workspace.Run run = project.run("check", "--format", format);

      assertThat(run.status()).as(run.err()).isEqualTo(1);
      assertThat(run.out() + run.err()).doesNotContain("CANARY");
    }
  }

  static Stream<String> leaks() {
    return Stream.of(
        deployment("web", "nodeSelector: {pool: two}, hostname: CANARY"),
        Yaml.parse(deployment("web", "nodeSelector: {pool: two}, hostname: CANARY")).toString(),
        POD + "   nodeSelector: {pool: two} # CANARY",
        POD + "   {nodeSelector: {pool: two}, tolerations: [{key: a, password: CANARY}]}",
        POD
            + "   a: \"x\u2028\u2028y\"\n"
            + "   nodeSelector: {pool: two, b: [{c: CANARY}]}\n"
            + "   d: CANARY\n"
            + "   e: CANARY",
        POD + "   a: {b: c}\n    token: CANARY",
        POD + "   token: \"CANARY\\q\"",
        POD + "   token: {a CANARY: b, a CANARY: c}",
        POD + "   token: !CANARY a",
        POD + "   token: &CANARY% [a",
        POD + "   token: |CANARY",
        POD + "   nodeSelector: {pool: two}: CANARY",
        POD + "   data: {9000: CANARY}",
        POD + "   token: CANARY\u0007");
  }

  @ParameterizedTest
  @MethodSource("leaks")
  void aLineWithAnythingElseIsHidden(String manifest) {
    project.base("app", manifest);

    assertRefusedWithoutTheCanary();
  }

  @Test
  void soIsAKustomizationsLine() {
    project.write(
        "bases/app/kustomization.yaml", "{resources: [gone.yaml], commonLabels: {a: CANARY}}");

    assertRefusedWithoutTheCanary();
  }

  @Test
  void soAreValuesThatWereSavedAmongThePolicies() {
    project.base("app", deployment("web", "")).write("policies/values.yaml", "token: CANARY");

    assertRefusedWithoutTheCanary();
  }

  @ParameterizedTest
  @ValueSource(strings = {"   nodeSelector: {pool: two}", "   nodeSelector:\n    pool: \"two\""})
  void placementAndPoliciesAreShown(String selector) {
    project
        .base("app", POD + "   hostname: CANARY\n" + selector)
        .compile()
        .isRefused("base-conflict")
        .says(
            "| " + selector.substring(selector.indexOf('\n') + 1), "|   nodeSelector: {pool: one}");
  }
}
