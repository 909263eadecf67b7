package berth.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.eclipse.jgit.lib.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JGitSetupTest {
  @Test
  void noRepositoryIsCollectedInTheBackground(@TempDir Path root) throws Exception {
    Config config = Sandbox.bare(root).git().getRepository().getConfig();

    assertThat(config.getBoolean("receive", "autogc", true)).isFalse();
    assertThat(config.getBoolean("gc", "autoDetach", true)).isFalse();
    assertThat(config.getInt("gc", "auto", 1)).isZero();
  }
}
