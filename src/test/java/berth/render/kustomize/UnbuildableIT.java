package berth.render.kustomize;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Kustomize;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a base holds, berth refuses it or Kustomize builds the overlay exactly. */
class UnbuildableIT {
  private static final String REGION = "apps: {app: {base: bases/app}}\nnodeSelector: {pool: one}";
  private static final String WEB = deployment("web", "");
  private static final String OTHER = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n";

  private static String annotated(String entry) {
    return WEB.replace("  name: web\n", "  name: web\n  annotations:\n    " + entry + "\n");
  }

  static Stream<String> unbuildable() {
    return Stream.concat(
        Stream.of(
                "9000: a",
                "true: a",
                "~: a",
                "1.5: a",
                "0b1: a",
                "-0x1: a",
                "2024-01-01: a",
                ".inf: a",
                "a: .nan",
                "a: \"\\x7f\"",
                "a: !!int x",
                "<<: {a: b}, <<: {c: d}",
                "? " + "k".repeat(1100) + " : a")
            .map(entry -> OTHER + "data: {" + entry + "}"),
        Stream.of(
            annotated("\"5\": a"),
            "%YAML 1.2\n---\n" + WEB,
            deployment("web", "volumes: [data]"),
            WEB.replace("image: main", "image: main, env: [A=b]"),
            "apiVersion: rbac.authorization.k8s.io/v1\n"
                + "kind: RoleBinding\n"
                + "metadata: {name: a}\n"
                + "subjects: [{kind: User}]"));
  }

  @ParameterizedTest
  @MethodSource("unbuildable")
  void whatKustomizeCannotBuildIsRefusedAtItsLine(String manifests, @TempDir Path root) {
    Workspace.Run run = new Workspace(root).base("app", manifests).region("eu", REGION).compile();

    assertThat(Kustomize.command(root.resolve("bases/app")).run().status()).isNotZero();
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("bases/app/manifests.yaml:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0b11", "-0x1f", "1e100", ".inf"})
  void anAnnotationThatAPatchWouldChangeIsRefused(String value, @TempDir Path root) {
    new Workspace(root)
        .base("app", annotated("note: " + value))
        .region("eu", REGION)
        .compile()
        .isRefused("inexact-patch");
  }

  static Stream<String> buildable() {
    return Stream.of(
        OTHER
            + "data: {\"9000\": a, on: a, 1e400: a, 2024-13-45: a, 0.0.1: a, b: \".inf\"}\n---\n"
            + WEB,
        "\uFEFF" + OTHER + "---\n\uFEFF" + WEB,
        OTHER + "--- # next\r\n\uFEFF# A comment\n" + WEB,
        annotated("note: \"\""),
        WEB + "x: !!int 5");
  }

  @ParameterizedTest
  @MethodSource("buildable")
  void itsRelativesArePlacedExactlyWithoutKustomize(String manifests, @TempDir Path root) {
    new Workspace(root)
        .env("PATH", "")
        .base("app", manifests)
        .region("eu", REGION)
        .compile()
        .succeeds();

    Map<String, JsonNode> expected = Kustomize.build(root.resolve("bases/app"));
    ((ObjectNode) expected.get("Deployment/web").at("/spec/template/spec"))
        .putObject("nodeSelector")
        .put("pool", "one");
    assertThat(Kustomize.build(root.resolve("overlays/eu/app"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "namePrefix: a-\n"})
  void aByteOrderMarkThatKustomizeKeepsIsNamed(String kustomization, @TempDir Path root) {
    new Workspace(root)
        .base("app", OTHER, "# Source: web\n\uFEFF" + WEB)
        .write("bases/app/kustomization.yaml", kustomization + "resources: [manifests.yaml]")
        .region("eu", REGION)
        .compile()
        .isRefused("invalid-base")
        .says("byte order mark");
  }

  @Test
  void aNameThatNoPatchSurvivesIsRefused(@TempDir Path root) {
    new Workspace(root)
        .base("app", WEB.replace("name: web", "name: a,b"))
        .region("eu", REGION)
        .compile()
        .isRefused("invalid-base")
        .says("comma");
  }
}
