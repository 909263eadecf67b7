package berth;

import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.testing.Samples;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The docs say what the product does. */
class DocsTest {
  /** Its examples need the real Helm, so {@link DocsIT} runs them. */
  static final String HELM_PAGE = "docs/helm.md";

  private static final Workspace REPOSITORY = new Workspace(Path.of("").toAbsolutePath());
  private static final String POLICY = "(?s)```yaml\n# (policies/\\S+)\n(.*?)```";

  static List<String> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(Stream.of("README.md"), docs.map(Path::toString))
          .filter(name -> name.endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  static List<String> pagesWithPolicies() throws IOException {
    return pages().stream()
        .filter(page -> !found(POLICY, REPOSITORY.read(page)).isEmpty() && !page.equals(HELM_PAGE))
        .toList();
  }

  private static List<MatchResult> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().toList();
  }

  @ParameterizedTest
  @MethodSource("pagesWithPolicies")
  void policiesCompile(String page, @TempDir Path root) {
    Workspace project = new Workspace(root).copy(Path.of("examples"), "examples");
    found(POLICY, REPOSITORY.read(page))
        .forEach(block -> project.write(block.group(1), block.group(2)));

    project.compile().succeeds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/explain.md"})
  void outputIsReal(String page, @TempDir Path root) {
    showsRealOutput(page, Samples.exampleProject(root).copy(Path.of("overlays"), "overlays"));
  }

  static void showsRealOutput(String page, Workspace project) {
    List<MatchResult> runs =
        found("(?s)\\$ bin/berth ([^\n]*)\n(.*?)(?=\\$ bin/berth|```)", REPOSITORY.read(page));

    assertThat(runs)
        .isNotEmpty()
        .allSatisfy(
            run ->
                assertThat(project.run(run.group(1).split(" ", -1)).succeeds().out())
                    .isEqualTo(run.group(2)));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(String page) {
    for (MatchResult link : found("]\\((?!https?:)([^)#]*)#?([^)]*)\\)", REPOSITORY.read(page))) {
      Path target =
          link.group(1).isEmpty() ? Path.of(page) : Path.of(page).resolveSibling(link.group(1));
      assertThat(target).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(found("(?m)^#+ (.*)", REPOSITORY.read(target.toString())))
            .map(
                heading ->
                    heading
                        .group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
            .as(link.group())
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theTablesOfDiagnosticsAreMadeFromTheCodes() {
    String page = REPOSITORY.read("docs/diagnostics.md");
    StringBuilder made = new StringBuilder(page.substring(0, page.indexOf("\n## ")));
    for (Code.Topic topic : Code.Topic.values()) {
      made.append(
          "\n## " + topic.title() + "\n\n| Code | Exit | Cause | Remedy |\n|---|---|---|---|\n");
      Arrays.stream(Code.values())
          .filter(code -> code.topic() == topic)
          .forEach(
              code ->
                  made.append(
                      "| `%s` | %d | %s | %s |\n"
                          .formatted(
                              code.id(), code.exit().status(), code.cause(), code.remedy())));
    }

    if (Boolean.getBoolean("berth.rewriteGolden")) {
      REPOSITORY.write("docs/diagnostics.md", made.toString());
    }
    assertThat(page).as("-Dberth.rewriteGolden=true writes the page").isEqualTo(made.toString());
  }

  @Test
  void everyOptionIsDescribed() throws IOException {
    String docs = String.join("\n", pages().stream().map(REPOSITORY::read).toList());
    List<MatchResult> commands = found("(?m)^  ([a-z]+)  ", REPOSITORY.run("--help").out());

    assertThat(commands).isNotEmpty();
    for (MatchResult command : commands) {
      assertThat(docs)
          .contains(
              found("--[a-z-]+", REPOSITORY.run(command.group(1), "--help").out()).stream()
                  .map(MatchResult::group)
                  .toList());
    }
  }
}
