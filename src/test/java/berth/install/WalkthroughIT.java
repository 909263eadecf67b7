package berth.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the commands of docs/walkthrough.md into one shell, and expects what the page shows. */
class WalkthroughIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```$");

  /** A line after a prompt, with the here-document that it opens. */
  private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*<<'EOF'\n(?s:.*?)^EOF|.*)\n");

  @Test
  void thePageShowsWhatItsCommandsPrint(@TempDir Path folder) throws IOException {
    Archive archive = Archive.unpackIn(folder);
    StringBuilder shown = new StringBuilder();
    BLOCK
        .matcher(Files.readString(Path.of("docs/walkthrough.md")))
        .results()
        .forEach(block -> shown.append(block.group(1)));
    StringBuilder script = new StringBuilder("exec 2>&1\n");
    for (Matcher command = COMMAND.matcher(shown); command.find(); ) {
      script.append(
          "status=$?; cat <<'TYPED'\n"
              + command.group()
              + "TYPED\n(exit $status)\n"
              + command.group(1)
              + "\n");
    }
    String printed =
        archive
            .run("bash", "-c", script)
            .in(archive.home())
            .env(Repositories.GIT)
            .env("HOME", folder)
            .env("LC_ALL", "C.UTF-8")
            .limit(Duration.ofMinutes(10))
            .output();
    assertThat(withoutCommitIds(printed))
        .contains("$ berth publish")
        .isEqualTo(withoutCommitIds(shown.toString()));
  }

  private static String withoutCommitIds(String text) {
    return text.replaceAll("\\b[0-9a-f]{7,40}\\b", "COMMIT");
  }
}
