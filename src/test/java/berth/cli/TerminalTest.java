package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTest {
  private static final String COLOUR = "\033\\[[0-9;]+m";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final CountDownLatch written = new CountDownLatch(1);
  private final ByteArrayOutputStream err =
      new ByteArrayOutputStream() {
        @Override
        public void flush() {
          written.countDown();
        }
      };

  private Console console(
      boolean outIsTerminal, boolean errIsTerminal, Map<String, String> environment) {
    return new Console(
        new PrintStream(out, true, UTF_8),
        new PrintStream(err, true, UTF_8),
        outIsTerminal,
        errIsTerminal,
        environment);
  }

  @ParameterizedTest
  @CsvSource({
    "true,  true,  TERM,     xterm, true,  true",
    "true,  false, TERM,     xterm, true,  false",
    "false, true,  TERM,     xterm, false, true",
    "true,  true,  NO_COLOR, 1,     false, false",
    "true,  true,  NO_COLOR, '',    true,  true",
    "true,  true,  TERM,     dumb,  false, false"
  })
  void eachStreamHasColourOnlyOnATerminalThatWantsIt(
      boolean outIsTerminal,
      boolean errIsTerminal,
      String name,
      String value,
      boolean inOut,
      boolean inErr,
      @TempDir Path root) {
    Workspace project = new Workspace(root).copy(Path.of("examples/bases/vscode"), "ide");
    project.region(
        "eu", "apps: {ide: {base: ide}}\npools: {p: {taints: [{key: k, effect: NoSchedule}]}}");
    new Cli(root, console(outIsTerminal, errIsTerminal, Map.of(name, value))).run("explain");
    Workspace.Run plain = project.run("explain");
    assertColour(out.toString(UTF_8), plain.out(), inOut);
    assertColour(err.toString(UTF_8).replaceAll("(?s)^.*\r\033\\[K", ""), plain.err(), inErr);
  }

  private static void assertColour(String shown, String plain, boolean coloured) {
    assertThat(shown.replaceAll(COLOUR, "")).isNotEmpty().isEqualTo(plain);
    assertThat(!shown.equals(plain)).isEqualTo(coloured);
  }

  @Test
  void jsonNeverHasColour() {
    new Cli(Path.of("").toAbsolutePath(), console(true, true, Map.of()))
        .run("explain", "--format", "json");
    assertThat(out.toString(UTF_8)).startsWith("{").doesNotContain("\033", "\\u001");
  }

  @Test
  void progressIsOneHarmlessLineThatIsErasedAtTheEnd() throws InterruptedException {
    try (Progress progress = new Progress(console(false, true, Map.of()))) {
      progress.accept("reading a\nb\033[2J");
      assertThat(written.await(1, TimeUnit.MINUTES)).isTrue();
    }
    assertThat(err.toString(UTF_8))
        .startsWith("\r\033[Kberth: reading a")
        .endsWith("\r\033[K")
        .doesNotContain("\n", "\033[2J");
    assertThat(out.size()).isZero();
  }

  @Test
  void progressNeedsATerminalThatCanErase() {
    assertThat(console(true, false, Map.of()).showsProgress()).isFalse();
    assertThat(console(true, true, Map.of("TERM", "dumb")).showsProgress()).isFalse();
    assertThat(console(false, true, Map.of("NO_COLOR", "1")).showsProgress()).isTrue();
  }
}
