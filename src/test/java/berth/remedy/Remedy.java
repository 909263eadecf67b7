package berth.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file of {@code remedy/cases}: a project with a fault, and where its printed remedy goes.
 *
 * <ul>
 *   <li>{@code covers}: the pasteable texts that it tries, as {@link RemediesTest} names them.
 *   <li>{@code base}: the manifests of {@code bases/app}. The example bases are there too.
 *   <li>{@code region}, and perhaps {@code document}, a second policy file. One has {@code #PASTE}.
 *       A line that ends in {@code #BEFORE} goes with the paste, and one in {@code #AFTER} comes.
 *   <li>{@code code}: the diagnostic, and {@code paste}: how the text to paste starts.
 *   <li>{@code built}: by app, object and JSON pointer, what Kustomize must build afterwards.
 * </ul>
 */
record Remedy(String name, JsonNode fields) {
  private static final String SLOT = "#PASTE";

  static List<Remedy> all() throws IOException {
    List<Remedy> all = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/berth/remedy/cases"))) {
      for (Path file : files.sorted().toList()) {
        all.add(new Remedy(file.getFileName().toString(), Yaml.parse(Files.readString(file))));
      }
    }
    return all;
  }

  /** Writes the project with this text in its slot. */
  Workspace write(Workspace project, String pasted) {
    return project
        .base("app", fill(fields.path("base").asText(), pasted))
        .write("policies/more.yaml", fill(fields.path("document").asText(), pasted))
        .region("eu", fill(fields.get("region").asText(), pasted));
  }

  private static String fill(String text, String pasted) {
    return Pattern.compile("(?m)^( *)" + SLOT + "$")
        .matcher(text.replaceAll(pasted.isEmpty() ? ".*#AFTER\n" : ".*#BEFORE\n", ""))
        .replaceAll(slot -> Matcher.quoteReplacement(pasted.indent(slot.group(1).length())));
  }

  /** The text in backticks, or the indented lines, that start as the case says. */
  String textIn(String remedy) {
    List<String> texts =
        Pattern.compile("(?m)(?:^  .*\n?)+|`([^`]+)`")
            .matcher(remedy)
            .results()
            .map(
                found ->
                    found.group(1) != null
                        ? found.group(1)
                        : found.group().stripTrailing().stripIndent())
            .filter(text -> text.startsWith(fields.get("paste").asText()))
            .toList();
    assertThat(texts).as(remedy).hasSize(1);
    return texts.get(0);
  }

  @Override
  public String toString() {
    return name;
  }
}
