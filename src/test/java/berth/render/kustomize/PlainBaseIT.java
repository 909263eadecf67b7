package berth.render.kustomize;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import berth.testbed.Programs;
import berth.testbed.TestCache;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** berth and Kustomize read the same objects from a plain base, or both refuse it. */
class PlainBaseIT {
  private static final String A = "apiVersion: v1\nkind: Thing\nmetadata:\n  name: a\n";
  private static final String B = A.replace("name: a", "name: b");
  private static final Comparator<JsonNode> NUMERICALLY =
      (x, y) ->
          x.isNumber() && y.isNumber()
              ? x.decimalValue().compareTo(y.decimalValue())
              : x.equals(y) ? 0 : 1;

  @TempDir Path root;

  static Stream<String> files() {
    return Stream.of(
        "",
        "# only a comment\n",
        "{}\n",
        "---\n" + A + "---\n---\n# nothing\n--- # comment\n" + B + "...\n",
        "\ufeff" + A,
        (A + "---\n" + B).replace("\n", "\r\n"),
        A
            + "spec: {a: yes, b: on, c: y, d: true, e: 010, f: 0x1F, g: 1e3, h: 1_000, i: 0o17, j:"
            + " ~, k: 1.10, l: '1', m: !!str 2, n: 12:30}\n",
        A
            + "spec:\n"
            + "  a: &x {p: 1, q: 2}\n"
            + "  b: *x\n"
            + "  c: {<<: *x, q: 3}\n"
            + "  d: &y {r: 4}\n"
            + "  e: {<<: [*x, *y]}\n",
        A
            + "spec:\n"
            + "  a: |+\n"
            + "    keep\n\n"
            + "  b: >-\n"
            + "    fol\n"
            + "    ded\n"
            + "  c: \"\\u00e9\\t\"\n"
            + "  d: é 😀\n",
        A + "spec:\n  a:\tb\n",
        A + "spec: {a: 1, a: 2}\n",
        A + "spec: [\n",
        A + "spec: *missing\n",
        A + "---\n" + A,
        A + "---\n" + A + "  namespace: default\n",
        A + "---\n" + A + "  namespace: other\n",
        A + "  annotations: {config.kubernetes.io/local-config: \"true\"}\n---\n" + B,
        A + "  annotations: {config.kubernetes.io/local-config: \"false\"}\n",
        A + "--- !!map\n" + B,
        "apiVersion: v1\nkind: Thing\n",
        "apiVersion: v1\nmetadata: {name: a}\n",
        "just text\n",
        "[" + Yaml.parse(A) + "]",
        Yaml.parse(A + "spec: {a: [1, x/y]}").toPrettyString().replace("  ", "\t"),
        "apiVersion: v1\nkind: List\nitems: ["
            + Yaml.parse(A)
            + ", {kind: ThingList, items: ["
            + Yaml.parse(B)
            + "]}]\n",
        "apiVersion: v1\nkind: List\nitems: []\n",
        "apiVersion: v1\nkind: AllowList\nmetadata: {name: a}\n");
  }

  @ParameterizedTest
  @MethodSource("files")
  void manifests(String text) {
    new Workspace(root).base("app", text);

    assertSameReading();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resources: []",
        "resources:",
        "\ufeffresources:\r\n- manifests.yaml\r\n",
        "{\"resources\": [\"./manifests.yaml\", \"../other/\"]}",
        "resources: [manifests.yaml, manifests.yaml]",
        "resources: [../other, ../other]",
        "resources: [../other/manifests.yaml]",
        "resources: [.]",
        "resources: [..]",
        "resources: [absent.yaml]",
        "resources: [manifests.yaml]\nresourcs: []",
        "resources: [manifests.yaml]\n---\nnamespace: second",
        "bases: [../other]",
        "kind: Other\nresources: [manifests.yaml]"
      })
  void kustomizations(String text) {
    new Workspace(root).base("app", A).base("other", B).write("bases/app/kustomization.yaml", text);

    assertSameReading();
  }

  @Test
  void utf16() {
    for (String file : List.of("manifests.yaml", "kustomization.yaml")) {
      Workspace project = new Workspace(root).base("app", A);
      project.write(
          "bases/app/" + file, ("\ufeff" + project.read("bases/app/" + file)).getBytes(UTF_16LE));

      assertSameReading();
    }
  }

  @Test
  void linksAndTwoKustomizations() throws IOException {
    Workspace project =
        new Workspace(root)
            .base("app", A)
            .base("other", B)
            .write("bases/app/kustomization.yaml", "resources: [link]");
    for (String target : List.of("manifests.yaml", "../other", "../other/manifests.yaml")) {
      Files.deleteIfExists(root.resolve("bases/app/link"));
      Files.createSymbolicLink(root.resolve("bases/app/link"), Path.of(target));
      assertSameReading();
    }
    project.base("app", A).write("bases/app/Kustomization", "resources: []".getBytes(UTF_8));
    assertSameReading();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "z2jh-profiles",
        "kuberay",
        "strimzi",
        "redis-ha-raw",
        "cloudnative-pg",
        "onyxia-vscode"
      })
  void corpus(String name) {
    new Workspace(root).copy(Workspace.corpusFolder().resolve(name), "bases/app");

    assertSameReading();
  }

  private void assertSameReading() {
    Programs.Result real = Kustomize.command(root.resolve("bases/app")).run();
    Optional<Map<String, JsonNode>> ours = read();

    assertThat(ours.isPresent()).as(real.stderr()).isEqualTo(real.status() == 0);
    if (ours.isPresent()) {
      Map<String, JsonNode> theirs =
          real.stdout().isEmpty() ? Map.of() : Kustomize.byName(real.stdout());
      assertThat(ours.get().keySet()).isEqualTo(theirs.keySet());
      theirs.forEach(
          (name, object) ->
              assertThat(object.equals(NUMERICALLY, ours.get().get(name)))
                  .as("%s%n%s", object, ours.get().get(name))
                  .isTrue());
    }
  }

  /** Kustomize drops them from what it prints. */
  private static JsonNode withoutEmptyAnnotations(JsonNode object) {
    if (object.at("/metadata/annotations").isEmpty()) {
      object.withObject("/metadata").remove("annotations");
    }
    return object;
  }

  private Optional<Map<String, JsonNode>> read() {
    try {
      Base base =
          new BaseReader(
                  new ProjectFiles(root, path -> {}), TestCache.environment(), Set.of("Deployment"))
              .read("bases/app", Source.file("policy", "").start());
      return Optional.of(
          base.manifests().stream()
              .collect(
                  Collectors.toMap(
                      one ->
                          one.kind()
                              + "/"
                              + (one.namespace().isEmpty() ? "" : one.namespace() + "/")
                              + one.name(),
                      one -> withoutEmptyAnnotations(Yaml.tree(one.node().value())))));
    } catch (Failure refused) {
      return Optional.empty();
    }
  }
}
