package berth.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher in real shells, and on a real pseudo-terminal. */
class ShellIT {
  private static final String COLOUR = "\033\\[[0-9;]+m";
  private static final String ERASE_LINE = "\r\033[K";

  private static Archive archive;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    archive = Archive.unpackIn(folder);
  }

  private static Programs onTerminal(String command) {
    return archive
        .run("script", "-qec", command, "/dev/null")
        .in(archive.home())
        .env("SHELL", "/bin/sh")
        .env("TERM", "xterm")
        .env("NO_COLOR", null);
  }

  @ParameterizedTest
  @CsvSource({
    "berth che, check",
    "berth init --jup, --jupyterhub-values",
    "berth check --format sa, sarif",
    "berth init --nodes LIC, LICENSE",
    "berth completion z, zsh"
  })
  void bashCompletes(String typed, String offered) {
    String script =
        """
        source <(berth completion bash)
        COMP_LINE=$0; read -ra COMP_WORDS <<<"$0"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        read -r _ _ function _ < <(complete -p berth | grep -o 'complete.*' | sed 's/ -o [a-z]*//g')
        "$function" 2>/dev/null
        echo "${COMPREPLY[@]}"
        """;
    assertThat(archive.run("bash", "-c", script, typed).in(archive.home()).output().strip())
        .isEqualTo(offered);
  }

  @Test
  void zshCompletesAtItsPrompt() {
    String script =
        """
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell 'source <(berth completion zsh); berth() { echo "ran:$*." }; echo ready:$((1+1))'
        zpty -r shell seen '*ready:2*'
        zpty -w shell $'berth ini\\t--jup\\t'
        zpty -r shell seen '*ran:*.*'
        zpty -d shell
        print -r -- $seen
        """;
    assertThat(
            archive
                .run("zsh", "-fc", script)
                .env("HOME", archive.home())
                .env("TERM", "xterm")
                .output())
        .contains("ran:init --jupyterhub-values.");
  }

  @Test
  void onlyATerminalGetsColour() {
    assertThat(onTerminal("berth explain").output()).containsPattern(COLOUR);
    assertThat(onTerminal("berth explain | cat").output())
        .contains("eu-west")
        .doesNotContainPattern(COLOUR);
    assertThat(onTerminal("berth explain").env("NO_COLOR", "1").output())
        .contains("eu-west")
        .doesNotContainPattern(COLOUR);
    assertThat(onTerminal("berth explain nowhere >/dev/null").run().stdout())
        .containsPattern(COLOUR);
  }

  /** The nodes arrive only once the line is on the screen, which script keeps in a file. */
  @Test
  void aLongRunShowsProgressAndErasesIt(@TempDir Path project) {
    String command =
        "(until grep -q 'reading the poo[l]s' screen; do sleep 0.2; done; cat \"$NODES\") | berth"
            + " init --nodes -";
    String screen =
        archive
            .run("script", "-qefc", command, "screen")
            .in(project)
            .env("SHELL", "/bin/sh")
            .env("TERM", "xterm")
            .env("NODES", archive.home().resolve("examples/walkthrough/nodes.yaml"))
            .output();
    assertThat(screen).contains(ERASE_LINE + "berth: reading the pools", ERASE_LINE + "Wrote ");
  }
}
