package berth.compile.platform;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExampleProjectsTest {
  static Stream<Path> projects() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("examples/platforms").toAbsolutePath())) {
      return folders.sorted().toList().stream();
    }
  }

  static Stream<Path> needingNoProgram() throws IOException {
    return projects().filter(project -> !Files.exists(project.resolve("charts")));
  }

  @ParameterizedTest
  @MethodSource("needingNoProgram")
  void isFreshAndHasNoWarnings(Path project) {
    assertThat(new Workspace(project).run("check").succeeds().codes()).isEmpty();
  }
}
