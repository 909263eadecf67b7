package berth.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each file in mistakes/ is the spec of a Region, a line of equals signs, and what berth says. */
class MistakesTest {
  private static final String RULER = "======\n";

  static List<Path> mistakes() throws IOException {
    try (Stream<Path> files =
        Files.list(Path.of("src/test/resources/berth/model/policy/mistakes"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void isRefusedInTheseWords(Path file, @TempDir Path root) throws IOException {
    String[] parts = Files.readString(file).split(RULER, -1);
    Workspace project = Samples.withExampleBases(root).region("eu", parts[0]);

    Run run = project.compile();

    if (Boolean.getBoolean("berth.rewriteGolden")) {
      Files.writeString(file, parts[0] + RULER + run.err());
    }
    assertThat(run.err()).isEqualTo(parts[1]);
    assertThat(run.status()).isEqualTo(1);
    assertThat(root.resolve("overlays")).doesNotExist();
  }
}
