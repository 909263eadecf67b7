package berth.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Every piece of YAML in berth's messages has a case for {@link RemediesIT}, or a reason in
 * untried.yaml. A piece is named for its class and its first key, as {@code NodeAgents exclude}.
 */
class RemediesTest {
  private static final Pattern LITERAL = Pattern.compile("\"((?:\\\\.|[^\"\\\\\n])*+)\"");

  /** A field in backticks, or an indented line. */
  private static final Pattern YAML =
      Pattern.compile("(?:`(?:- )?\\{?|(?:^|\\\\n)  +(?:- )?\\{?)([a-z][A-Za-z.]*):(?: |$|\\\\n)");

  private static Set<String> printed() throws IOException {
    Set<String> pieces = new TreeSet<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java/berth"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // These write reports and files, or describe the codes, and raise no diagnostic.
        if (Set.of("view", "emit", "diff").contains(file.getParent().getFileName().toString())
            || file.endsWith("PolicyText.java")
            || file.endsWith("Code.java")) {
          continue;
        }
        String owner = file.getFileName().toString().replace(".java", "");
        String joined = Files.readString(file).replaceAll("\"\\s*\\+\\s*\"", "");
        LITERAL
            .matcher(joined)
            .results()
            .flatMap(text -> YAML.matcher(text.group(1)).results())
            .forEach(piece -> pieces.add(owner + " " + piece.group(1)));
      }
    }
    return pieces;
  }

  @Test
  void everyPasteableRemedyHasACase() throws IOException {
    Set<String> listed = new TreeSet<>();
    for (Remedy remedy : Remedy.all()) {
      remedy.fields().get("covers").forEach(piece -> listed.add(piece.asText()));
    }
    for (JsonNode reason :
        Yaml.parse(Files.readString(Path.of("src/test/resources/berth/remedy/untried.yaml")))) {
      reason.forEach(piece -> listed.add(piece.asText()));
    }

    assertThat(printed()).containsExactlyInAnyOrderElementsOf(listed);
  }
}
