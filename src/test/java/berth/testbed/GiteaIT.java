package berth.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What other tests take for granted about the server. */
class GiteaIT {
  @TempDir Path clone;

  @Test
  void takesPushesByTokenAndKeyUntilTheBranchIsProtected() {
    try (Gitea gitea = Gitea.start()) {
      Gitea.Repository repository = gitea.createRepository("fleet");
      git("init", "-b", "main").output();
      commit();
      git("push", repository.authenticatedUrl(), "main").output();
      commit();
      git("push", repository.sshUrl(), "main")
          .env(
              "GIT_SSH_COMMAND",
              "ssh -F none -o StrictHostKeyChecking=yes -o UserKnownHostsFile=%s -i %s"
                  .formatted(gitea.knownHosts(), gitea.sshKey()))
          .output();
      repository.protect("main");
      commit();

      assertThat(git("push", repository.authenticatedUrl(), "main").run().stderr())
          .contains("protected branch");
    }
  }

  private void commit() {
    git(
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.invalid",
            "commit",
            "--allow-empty",
            "-m",
            "Edit")
        .output();
  }

  private Programs git(Object... arguments) {
    return Programs.command("git", arguments).in(clone).env("GIT_CONFIG_GLOBAL", "/dev/null");
  }
}
