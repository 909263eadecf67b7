package berth.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types the commands of a guide into one shell, and expects what the page shows. */
class WalkthroughIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```$");

  /** A line after a prompt, with the here-document that it opens. */
  private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*<<'EOF'\n(?s:.*?)^EOF|.*)\n");

  private static final String END_OF_BLOCK = "END-OF-BLOCK\n";

  @ParameterizedTest
  @ValueSource(strings = {"docs/walkthrough.md", "docs/flux.md", "docs/argocd.md"})
  void thePageShowsWhatItsCommandsPrint(Path file, @TempDir Path folder) throws IOException {
    String page = Files.readString(file);
    Archive archive = Archive.unpackIn(folder);

    String printed =
        archive
            .run("bash", "-c", script(page))
            .in(archive.home())
            .env(Repositories.GIT)
            .env("HOME", folder)
            .env("LC_ALL", "C.UTF-8")
            .limit(Duration.ofMinutes(10))
            .output();

    assertThat(printed).contains("berth publish");
    Iterator<String> blocks = List.of(printed.split(END_OF_BLOCK, -1)).iterator();
    String refilled =
        BLOCK
            .matcher(page)
            .replaceAll(block -> Matcher.quoteReplacement("```console\n" + blocks.next() + "```"));
    if (Boolean.getBoolean("berth.rewriteGolden")
        && !withoutCommitIds(refilled).equals(withoutCommitIds(page))) {
      Files.writeString(file, refilled);
    }
    assertThat(withoutCommitIds(refilled)).isEqualTo(withoutCommitIds(page));
  }

  /** Echoes each command before it runs it, and marks where each block ends. */
  private static String script(String page) {
    StringBuilder script = new StringBuilder("exec 2>&1\n");
    for (Matcher block = BLOCK.matcher(page); block.find(); ) {
      for (Matcher command = COMMAND.matcher(block.group(1)); command.find(); ) {
        script.append(
            "status=$?; cat <<'TYPED'\n"
                + command.group()
                + "TYPED\n(exit $status)\n"
                + command.group(1)
                + "\n");
      }
      script.append("echo " + END_OF_BLOCK);
    }
    return script.toString();
  }

  private static String withoutCommitIds(String text) {
    return text.replaceAll("\\b[0-9a-f]{7,40}\\b", "COMMIT");
  }
}
