package berth.property;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever happens to a valid file, the result is success or diagnostics with positions. */
class MutationTest {
  private static final int ROUNDS = Integer.getInteger("berth.rounds", 300);
  private static final Pattern WORD = Pattern.compile("[\\w./-]+|\\{[^{}\\n]*}|\\[[^\\[\\]\\n]*]");
  private static final List<String> ODDITIES =
      List.of(
          "",
          "null",
          "[]",
          "{}",
          "[[]]",
          "[null]",
          "{a: }",
          "\"\"",
          "true",
          "-1",
          "99999999999999999999",
          "\"*\"",
          "*a",
          "&a b",
          "!x y",
          "<<",
          "é",
          "\"\\0\"",
          "\"a\\nb\"",
          "../..",
          "/",
          ".",
          "${x}",
          "\t",
          ": ",
          "- ",
          "#",
          "|",
          "'",
          "\ud83d\ude00",
          "x".repeat(5000));

  @Test
  void ofPolicies(@TempDir Path root) {
    Set<String> codes = mutate(Samples.exampleProject(root), "policies");

    assertThat(codes)
        .contains(
            "yaml-syntax", "unknown-field", "invalid-value", "gate-never-opens", "unmatched-rule");
  }

  @Test
  void ofBases(@TempDir Path root) {
    Set<String> codes = mutate(Samples.exampleProject(root), "examples/bases");

    assertThat(codes).contains("yaml-syntax", "invalid-base");
  }

  private static Set<String> mutate(Workspace project, String folder) {
    project.env("PATH", "");
    List<String> files =
        project.files(folder).keySet().stream().map(name -> folder + "/" + name).toList();
    Set<String> codes = new TreeSet<>();
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed * 7919L);
      String file = files.get(random.nextInt(files.size()));
      String valid = project.read(file);
      String mutant = mutate(valid, random);
      Run run =
          project.write(file, mutant).run(seed % 2 == 0 ? "check" : "explain", "--format", "json");
      for (JsonNode diagnostic : run.json().get("diagnostics")) {
        assertThat(
                diagnostic.has("line") || diagnostic.get("code").asText().equals("stale-overlay"))
            .as("seed %d%n%s%n%s", seed, run.err(), mutant)
            .isTrue();
        codes.add(diagnostic.get("code").asText());
      }
      project.write(file, valid);
    }
    return codes;
  }

  private static String mutate(String text, Random random) {
    List<String> lines = new ArrayList<>(text.lines().toList());
    int line = random.nextInt(lines.size());
    switch (random.nextInt(10)) {
      case 0 -> lines.remove(line);
      case 1 -> lines.add(random.nextInt(lines.size()), lines.get(line));
      case 2 ->
          lines.set(
              line,
              random.nextBoolean()
                  ? "  " + lines.get(line)
                  : lines.get(line).replaceFirst("^ {1,2}", ""));
      default -> {
        List<MatchResult> words = WORD.matcher(text).results().toList();
        MatchResult word = words.get(random.nextInt(words.size()));
        String other =
            random.nextBoolean()
                ? words.get(random.nextInt(words.size())).group()
                : ODDITIES.get(random.nextInt(ODDITIES.size()));
        return text.substring(0, word.start()) + other + text.substring(word.end());
      }
    }
    return String.join("\n", lines);
  }
}
