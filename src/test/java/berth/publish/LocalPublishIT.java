package berth.publish;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Local commits, judged by the real git. */
class LocalPublishIT {
  @TempDir Path folder;
  private Clone repo;

  @BeforeEach
  void project() throws Exception {
    repo = Clone.project(folder.resolve("repo"), 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "4"})
  void leavesEveryKindOfOtherWorkAsItWas(String indexVersion) throws Exception {
    repo.write("both", "0").write("gone", "0").write("hidden", "0").write("tool", "0").commit();
    repo.write("both", "1").write("new", "1").git("add", "both", "new");
    repo.write("both", "2").write("later", "1").write("untracked", "1").git("add", "-N", "later");
    repo.git("rm", "-q", "gone");
    repo.write("hidden", "1").git("update-index", "--skip-worktree", "hidden");
    repo.git("update-index", "--chmod=+x", "tool");
    repo.git("update-index", "--index-version", indexVersion);
    String status = repo.git("status", "--porcelain=v2");

    assertThat(repo.berth("publish").output()).contains("Committed", "main");

    assertThat(repo.git("status", "--porcelain=v2")).isEqualTo(status);
    assertThat(repo.git("show", "--format=", "--name-only").lines())
        .isNotEmpty()
        .allMatch(path -> path.startsWith("overlays/"));
    assertThat(repo.git("log", "-1", "--format=%(trailers:key=Berth-Source,valueonly)"))
        .isEqualTo(repo.git("rev-parse", "HEAD@{1}"));
    assertThat(repo.built()).contains("pool: first");
    assertThat(repo.outcome()).isEqualTo("unchanged");
    repo.git("fsck", "--strict");
  }

  @Test
  void worksInALinkedWorkTreeAndOnADetachedHead() throws Exception {
    Clone linked = new Clone(folder.resolve("linked"), repo.environment());
    repo.git("worktree", "add", "-q", "-b", "other", linked.root());
    String main = repo.git("rev-parse", "main");
    assertThat(linked.publish().path("commit").asText()).isEqualTo(repo.git("rev-parse", "other"));
    linked.assertCleanAndSound();
    assertThat(repo.berth("publish", "--branch", "other").run().stderr())
        .contains("checked out in another work tree");

    linked.git("checkout", "-q", "--detach");
    linked.select("second").commit();
    assertThat(linked.publish().path("commit").asText()).isEqualTo(linked.git("rev-parse", "HEAD"));
    linked.assertCleanAndSound();
    repo.assertCleanAndSound();
    assertThat(repo.git("rev-parse", "HEAD")).isEqualTo(main);
  }

  @Test
  void ignoredOverlaysAndCrlfCheckoutsAreNoObstacle() throws Exception {
    repo.write(".gitignore", "overlays/\n").commit().publish();
    Clone crlf = Clone.of(repo.root(), folder.resolve("crlf"), "-c", "core.autocrlf=true");
    assertThat(crlf.root().resolve(Clone.OVERLAY + "/kustomization.yaml"))
        .content()
        .contains("\r\n");
    assertThat(crlf.berth("publish").run())
        .satisfies(result -> assertThat(result.stdout()).contains("Nothing to publish"))
        .satisfies(result -> assertThat(result.stderr()).isEmpty());
    assertThat(crlf.select("second").commit().outcome()).isEqualTo("committed");
    crlf.assertCleanAndSound();
  }

  @Test
  void refusesDuringARebaseAndWithoutPrune() throws Exception {
    repo.publish();
    repo.git("rm", "-q", "policies/r1.yaml");
    Programs.Result refused = repo.commit().berth("publish").run();
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.stderr()).contains("needs-prune", "r1/web");
    repo.assertCleanAndSound();

    repo.program("git", "rebase", "--exec", "false", "HEAD~1").run();
    assertThat(repo.berth("publish", "--prune").run().stderr()).contains("unfinished-merge");
    repo.git("rebase", "--abort");
    assertThat(repo.publish("--prune").path("removedOverlays")).hasToString("[\"r1/web\"]");
    repo.assertCleanAndSound();
  }

  @Test
  void commitsToAReftableRepository() throws Exception {
    Clone table = Clone.of(repo.root(), folder.resolve("table"), "--ref-format=reftable");
    assertThat(table.publish().path("commit").asText()).isEqualTo(table.git("rev-parse", "HEAD"));
    table.assertCleanAndSound();
  }

  @Test
  void otherCommandsLoadNoClassOfJGit() {
    assertThat(repo.berth("compile").env("JAVA_TOOL_OPTIONS", "-verbose:class").output())
        .contains("berth.cli.PublishCommand")
        .doesNotContain("org.eclipse.jgit");
  }

  @Test
  void aBaseInASubmoduleCountsAsCommittedAndIsCarried() throws Exception {
    Clone bases = Clone.of(repo.root(), folder.resolve("bases"));
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", bases.root(), "vendor");
    Path policy = repo.root().resolve("policies/r0.yaml");
    Files.writeString(policy, Files.readString(policy).replace("bases/", "vendor/bases/"));
    assertThat(repo.commit().publish("--branch", "deploy").path("message").asText())
        .doesNotContain("Uncommitted");
    assertThat(Clone.of(repo.root(), folder.resolve("deploy"), "-b", "deploy").built())
        .contains("pool: first");
  }

  @ParameterizedTest
  @CsvSource({"ed25519, ''", "rsa, open sesame"})
  void signsWithAnSshKey(String type, String passphrase) throws Exception {
    newSshKey(type, passphrase);
    repo.git("config", "user.signingKey", "~/key.pub");
    assertSigns(passphrase);
  }

  @Test
  void signsWithAKeyThatOnlyAnAgentHas() throws Exception {
    Path key = newSshKey("ed25519", "");
    Path socket = folder.resolve("agent");
    Process agent = repo.program("ssh-agent", "-D", "-a", socket).builder().start();
    try {
      Await.until("the agent", () -> Files.exists(socket), Boolean::booleanValue);
      repo.env("SSH_AUTH_SOCK", socket).program("ssh-add", key).output();
      Files.delete(key);
      repo.git(
          "config", "user.signingKey", "key::" + Files.readString(Path.of(key + ".pub")).strip());
      assertSigns("");
    } finally {
      agent.destroy();
    }
  }

  private Path newSshKey(String type, String passphrase) throws Exception {
    Path key = folder.resolve("home/key");
    repo.program("ssh-keygen", "-q", "-t", type, "-N", passphrase, "-f", key).output();
    repo.write("../signers", "tester@example.invalid " + Files.readString(Path.of(key + ".pub")));
    repo.git("config", "gpg.ssh.allowedSignersFile", folder.resolve("signers"));
    repo.git("config", "gpg.format", "ssh");
    return key;
  }

  @ParameterizedTest
  @CsvSource({"ed25519, ''", "rsa2048, open sesame"})
  void signsWithAnOpenPgpKey(String type, String passphrase) throws Exception {
    Path keys = Files.createDirectory(folder.resolve("home/.gnupg"));
    Files.setPosixFilePermissions(keys, PosixFilePermissions.fromString("rwx------"));
    repo.env("GNUPGHOME", keys);
    try {
      repo.program(
              "gpg",
              "--batch",
              "--pinentry-mode=loopback",
              "--passphrase",
              passphrase,
              "--quick-generate-key",
              "Tester <tester@example.invalid>",
              type,
              "sign")
          .output();
      repo.program("gpgconf", "--kill", "all").output();
      repo.write("../home/.gnupg/gpg-agent.conf", "pinentry-program /bin/false\n");
      assertSigns(passphrase);
    } finally {
      repo.program("gpgconf", "--kill", "all").output();
    }
  }

  private void assertSigns(String passphrase) throws Exception {
    repo.git("config", "commit.gpgSign", "true");
    if (!passphrase.isEmpty()) {
      assertThat(repo.berth("publish").run().stderr()).contains("signing-failed");
      assertThat(repo.env("BERTH_SIGNING_PASSPHRASE", "wrong").berth("publish").run().stderr())
          .contains("signing-failed");
      repo.assertCleanAndSound();
    }
    assertThat(repo.env("BERTH_SIGNING_PASSPHRASE", passphrase).outcome()).isEqualTo("committed");
    repo.git("verify-commit", "HEAD");
  }

  @Test
  void onlyPublishingNeedsGit() {
    repo.git("sparse-checkout", "set", "bases", "policies", "overlays");
    repo.env("PATH", folder);

    for (String command : List.of("compile", "check", "explain")) {
      repo.berth(command).output();
    }

    assertThat(repo.berth("publish").run().stderr()).contains("missing-program", "`git`");
  }
}
