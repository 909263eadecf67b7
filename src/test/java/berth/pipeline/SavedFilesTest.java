package berth.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people really save them give the same overlays as clean ones. */
class SavedFilesTest {
  private static final String POLICY = "policies/eu.yaml";
  private static final String MANIFESTS = "bases/café crème/vscode.yaml";
  private static final String KUSTOMIZATION = "bases/café crème/kustomization.yaml";

  private static final Map<String, Function<String, byte[]>> WAYS =
      Map.of(
          "byte order mark", text -> ("\ufeff" + text).getBytes(UTF_8),
          "CRLF", text -> text.replace("\n", "\r\n").getBytes(UTF_8),
          "PowerShell", text -> ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_16LE),
          "UTF-16, big-endian", text -> ("\ufeff" + text).getBytes(UTF_16BE),
          "empty documents",
              text -> ("# é\n---\n" + text + "---\n# nothing\n---\n").getBytes(UTF_8),
          "no last line end", text -> text.strip().getBytes(UTF_8),
          "JSON with tabs",
              text ->
                  Yaml.parse(text)
                      .toPrettyString()
                      .replace("  ", "\t")
                      .replace("/", "\\/")
                      .getBytes(UTF_8),
          "spaces at line ends", text -> text.replace("\n", "  \n").getBytes(UTF_8));

  private Workspace project;
  private Map<String, String> clean;

  @BeforeEach
  void compileCleanFiles(@TempDir Path root) {
    project =
        new Workspace(root)
            .env("PATH", "")
            .copy(Path.of("examples/bases/vscode"), "bases/café crème");
    project.write(MANIFESTS, project.read(MANIFESTS).split("---", -1)[0]);
    project.region(
        "eu",
        "apps: {ide: {base: bases/café crème}}\n"
            + "nodeSelector: {a: x, b: x}\n"
            + "tolerations:\n"
            + "  - {key: a, effect: NoSchedule}\n"
            + "  - {key: b, effect: NoSchedule}");
    project.compile().succeeds();
    clean = project.files("overlays");
  }

  private void assertSameOverlays() {
    assertThat(project.compile().succeeds().err()).isEmpty();
    assertThat(project.files("overlays")).isEqualTo(clean);
  }

  static Iterable<String> ways() {
    return WAYS.keySet();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void savedWith(String way) {
    for (String file : new String[] {POLICY, MANIFESTS, KUSTOMIZATION}) {
      project.write(file, WAYS.get(way).apply(project.read(file)));
    }

    assertSameOverlays();
  }

  @Test
  void anchorsMergeKeysAndTabsAfterColons() {
    project
        .edit(POLICY, "{a: x, b: x}", "\t{a: &x x, b:\t*x}\t# note")
        .edit(POLICY, "- {key: a, effect", "- &t {key: a, effect")
        .edit(POLICY, "{key: b, effect: NoSchedule}", "{<<: *t, key: b}");

    assertSameOverlays();
  }

  @Test
  void otherFileNamesAndEditorsLeftovers() throws IOException {
    Files.move(
        project.root().resolve(KUSTOMIZATION),
        project.root().resolve(KUSTOMIZATION.replace(".yaml", ".yml")));
    project
        .write("policies/deep/er/EU.YML", project.read(POLICY))
        .write("policies/._eu.yaml", "\0")
        .write("policies/README.md", "[");
    Files.move(project.root().resolve(POLICY), project.root().resolve(POLICY + "~"));

    assertSameOverlays();
  }

  @Test
  void whatCannotBeReadIsNamedForWhatItIs() {
    String policy = project.read(POLICY);
    project
        .write(POLICY, policy.replace("kind: ", "kind:\u00a0"))
        .compile()
        .isRefused("yaml-syntax")
        .says("no-break space");
    project
        .write(POLICY, "```yaml\n" + policy + "```\n")
        .compile()
        .isRefused("yaml-syntax")
        .says("Markdown fence");
    project
        .write(POLICY, policy.getBytes(ISO_8859_1))
        .compile()
        .isRefused("not-text")
        .says("Save it with the encoding UTF-8");
    project
        .write(POLICY, policy.replace("é", "e").replace("è", "e").getBytes(UTF_16LE))
        .compile()
        .isRefused("not-text")
        .says("UTF-16");
    project
        .write(POLICY, policy.replace("\n  ", "\n\t"))
        .compile()
        .isRefused("yaml-syntax")
        .says("tab");
    project
        .write(POLICY, "<<<<<<< HEAD\n" + policy + "=======\n")
        .compile()
        .isRefused("yaml-syntax")
        .says("conflict markers");
  }

  @Test
  void aUtf16BaseOfWhichKustomizeWouldReadOnlyTheFirstDocumentIsRefused() {
    project.write(
        MANIFESTS,
        WAYS.get("PowerShell")
            .apply(project.read(MANIFESTS) + "---\nkind: Service\nmetadata: {name: b}\n"));

    project.compile().isRefused("invalid-base").says("silently drop", "UTF-16");
  }

  @Test
  void policiesThatWereJoinedWithTheirByteOrderMarksAreAllRead(@TempDir Path root) {
    Workspace joined = LimitsTest.valid(root);
    String region = "\uFEFF" + joined.read("policies/eu.yaml");

    joined
        .write("policies/eu.yaml", region + "---\n" + region.replace("name: eu", "name: us"))
        .compile()
        .succeeds();

    assertThat(joined.files("overlays"))
        .containsKeys("eu/app/kustomization.yaml", "us/app/kustomization.yaml");
  }
}
