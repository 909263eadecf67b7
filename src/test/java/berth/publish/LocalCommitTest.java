package berth.publish;

import static berth.publish.PublishRun.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.diagnostic.Code;
import berth.git.Sandbox;
import berth.publish.Published.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Status;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalCommitTest {
  private static final String HUB = "overlays/eu/hub/kustomization.yaml";

  @TempDir Path folder;
  private Sandbox repo;
  private RevCommit source;

  @BeforeEach
  void project() throws Exception {
    repo = Sandbox.init(folder.resolve("repo"));
    repo.region("eu", "p1", "hub").region("us", "p1", "hub");
    source = repo.base("hub", "web").write("notes", "0").commit();
  }

  @Test
  void commitsOnlyOverlaysAndKeepsOtherWork() throws Exception {
    repo.write("notes", "staged")
        .write("overlays/README", "mine")
        .git()
        .add()
        .addFilepattern(".")
        .call();
    repo.write("notes", "unstaged");

    assertThat(new PublishRun(repo).commit().written()).hasSize(4);
    assertThat(repo.patch("main")).contains("p1");

    assertThat(repo.files("main")).containsEntry("notes", "0").doesNotContainKey("overlays/README");

    assertThat(repo.tip("main").getFooterLines("Berth-Source")).containsExactly(source.name());
    Status status = repo.git().status().call();
    assertThat(status.getUncommittedChanges()).containsOnly("notes", "overlays/README");
    assertThat(status.getChanged()).containsOnly("notes");
    assertThat(status.getModified()).containsOnly("notes");
    assertThat(new PublishRun(repo).commit().outcome()).isEqualTo(Ending.UNCHANGED);
    assertThat(repo.tip("main~1")).isEqualTo(source);
  }

  @Test
  void startsAnUnbornBranchFromASubfolderAndSaysWhatIsUncommitted() throws Exception {
    Sandbox fresh = Sandbox.init(folder.resolve("fresh"));
    new Sandbox(fresh.root().resolve("a/b"), fresh.git())
        .region("eu", "p1", "hub")
        .base("hub", "web");
    PublishRun run = new PublishRun(fresh.root().resolve("a/b"));
    run.commit();
    assertThat(fresh.files("main"))
        .containsOnlyKeys("a/b/" + HUB, "a/b/overlays/eu/hub/deployment-web.yaml");
    assertThat(run.warnings()).containsExactly(Code.FROM_UNCOMMITTED);
    assertThat(fresh.tip("main").getFooterLines("Berth-Uncommitted"))
        .containsExactly("bases/hub/app.yaml", "bases/hub/kustomization.yaml", "policies/eu.yaml");
  }

  @Test
  void noticesDeletedPoliciesAndEditedBasesButNotLineEndings() throws Exception {
    Files.delete(repo.root().resolve("policies/us.yaml"));
    repo.write(".gitattributes", "*.yaml text");
    repo.write(
            "policies/eu.yaml",
            Files.readString(repo.root().resolve("policies/eu.yaml")).replace("\n", "\r\n"))
        .base("hub", "other");
    new PublishRun(repo).commit();
    assertThat(repo.tip("main").getFooterLines("Berth-Uncommitted"))
        .containsExactly("bases/hub/app.yaml", "policies/us.yaml");
  }

  @Test
  void aLinkToABaseIsPartOfIt() throws Exception {
    repo.region("eu", "p1", "ide").commit();
    repo.link("bases/ide", "hub");
    assertThat(new PublishRun(repo).commit().message()).contains("Berth-Uncommitted: bases/ide\n");
    repo.commit();
    PublishRun run = new PublishRun(repo);
    run.commit();
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void removesAnOverlayOnlyWhenAllowed() throws Exception {
    new PublishRun(repo).commit();
    repo.region("eu", "p1").write("overlays/eu/hub/mine.txt", "mine").commit();
    assertRefused(Code.NEEDS_PRUNE, folder, new PublishRun(repo)::commit);
    assertRefused(Code.NEEDS_PRUNE, folder, new PublishRun(repo).dry()::commit);
    assertThat(new PublishRun(repo).region("us").commit().outcome()).isEqualTo(Ending.UNCHANGED);

    assertThat(new PublishRun(repo).allow(Permission.PRUNE).commit().removedOverlays())
        .containsExactly("eu/hub");
    assertThat(repo.files("main")).doesNotContainKey(HUB).containsKey("overlays/eu/hub/mine.txt");
    assertThat(repo.git().status().call().isClean()).isTrue();
  }

  @Test
  void aDryRunWritesNothing() {
    Map<String, String> before = Sandbox.read(folder);
    assertThat(new PublishRun(repo).dry().commit().outcome()).isEqualTo(Ending.PENDING);
    assertThat(Sandbox.read(folder)).isEqualTo(before);
  }

  @Test
  void refusesAForeignFileWhetherStagedOrCommitted() throws Exception {
    repo.write(HUB, "mine").git().add().addFilepattern(".").call();
    assertRefused(Code.NOT_OWNED, folder, new PublishRun(repo)::commit);
    repo.commit();
    assertRefused(Code.NOT_OWNED, folder, new PublishRun(repo)::commit);
  }

  @Test
  void refusesALinkWhereAFolderBelongs() throws Exception {
    repo.link("overlays/eu", "../elsewhere").commit();
    assertRefused(Code.NOT_OWNED, folder, new PublishRun(repo)::commit);
  }

  @Test
  void refusesDuringAMerge() throws Exception {
    repo.write(".git/MERGE_HEAD", source.name() + "\n");
    assertRefused(Code.UNFINISHED_MERGE, folder, new PublishRun(repo)::commit);
  }

  @Test
  void buildsOnACommitThatArrivesMeanwhile() throws Exception {
    new PublishRun(repo).racing(() -> repo.region("eu", "p2", "hub").commit()).commit();
    assertThat(repo.patch("main")).contains("p2");
    assertThat(repo.tip("main~2")).isEqualTo(source);
  }

  @Test
  void commitsToAnotherBranchWithoutTouchingTheCheckout() throws Exception {
    new PublishRun(repo).branch("deploy/prod").commit();
    assertThat(repo.files("deploy/prod")).containsKeys(HUB, "bases/hub/app.yaml");
    assertThat(repo.tip("main")).isEqualTo(source);
    assertThat(repo.root().resolve("overlays")).doesNotExist();
    assertRefused(Code.USAGE, folder, new PublishRun(repo).branch("deploy")::commit);
    assertRefused(Code.USAGE, folder, new PublishRun(repo).branch("a..b")::commit);
  }

  @Test
  void takesTheAuthorFromTheEnvironmentThenIncludedConfigThenItself() throws Exception {
    new PublishRun(repo).commit();
    assertThat(repo.tip("main").getAuthorIdent().getName()).isEqualTo("berth");

    Sandbox home = new Sandbox(folder.resolve("home"), repo.git());
    home.write(
        ".gitconfig",
        """
        [user]
          name = Home
          email = home@example.invalid
        [includeIf "gitdir:repo/"]
          path = work
        [includeIf "gitdir:other/"]
          path = ~/other
        """);
    home.write("work", "[user]\nemail = work@example.invalid").write("other", "[user]\nname = No");
    repo.region("eu", "p2", "hub");
    new PublishRun(repo).env("GIT_AUTHOR_NAME", "Job").commit();
    assertThat(repo.tip("main").getAuthorIdent().toExternalString())
        .startsWith("Job <work@example.invalid>");
    assertThat(repo.tip("main").getCommitterIdent().getName()).isEqualTo("Home");
  }

  @Test
  void neverCommitsUnsignedWhenAskedToSign() {
    PublishRun run =
        new PublishRun(repo)
            .env("GIT_CONFIG_COUNT", "2")
            .env("GIT_CONFIG_KEY_0", "commit.gpgsign")
            .env("GIT_CONFIG_VALUE_0", "true")
            .env("GIT_CONFIG_KEY_1", "gpg.format")
            .env("GIT_CONFIG_VALUE_1", "ssh");
    assertRefused(Code.SIGNING_FAILED, folder, run::commit);
  }

  @Test
  void waitsForGitsLockAndNeverRemovesIt() throws Exception {
    repo.write(".git/index.lock", "");

    assertThatThrownBy(new PublishRun(repo)::commit).hasMessageContaining("index.lock exists");

    assertThat(repo.root().resolve(".git/index.lock")).exists();
    assertThat(repo.root().resolve("overlays")).doesNotExist();
  }

  @Test
  void readsTheConfigInGitsOwnOrderAndSyntax() throws Exception {
    repo.write("../included", "[user] email = included@example.invalid");
    repo.write(
        "../home/.gitconfig",
        "[includeIf \"gitdir:repo/\"] path = ../included\n[user] email = last@example.invalid\n");
    new PublishRun(repo).env("GIT_AUTHOR_NAME", "").commit();
    assertThat(repo.tip("main").getAuthorIdent().toExternalString())
        .startsWith("berth <last@example.invalid>");

    repo.write("../home/.gitconfig", "[gpg] format = ssh\n[commit] gpgSign\n")
        .region("eu", "p2", "hub");
    assertRefused(Code.SIGNING_FAILED, folder, new PublishRun(repo)::commit);
  }

  @Test
  void aSharedRepositoryStaysWritableByItsGroup() throws Exception {
    repo.run("config", "core.sharedRepository", "group");
    Files.setPosixFilePermissions(
        repo.root().resolve(".git/HEAD"), PosixFilePermissions.fromString("rw-rw-r--"));
    Path git = repo.root().resolve(".git");
    Set<Path> before = foldersAndWritableFiles(git);

    new PublishRun(repo).branch("deploy/prod").commit();

    assertThat(foldersAndWritableFiles(git))
        .filteredOn(path -> !before.contains(path))
        .contains(git.resolve("refs/heads/deploy"), git.resolve("berth-turn"))
        .allSatisfy(
            path ->
                assertThat(Files.getPosixFilePermissions(path))
                    .contains(PosixFilePermission.GROUP_WRITE));
  }

  private static Set<Path> foldersAndWritableFiles(Path git) throws IOException {
    try (Stream<Path> all = Files.walk(git)) {
      return all.filter(path -> Files.isDirectory(path) || !path.startsWith(git.resolve("objects")))
          .collect(Collectors.toSet());
    }
  }

  @Test
  void anOlderDetachedHeadDoesNotRollBackAnotherBranch() throws Exception {
    repo.region("eu", "p2", "hub").commit();
    new PublishRun(repo).branch("deploy").commit();
    repo.run("checkout", source.name());

    assertRefused(Code.STALE_SOURCE, folder, new PublishRun(repo).branch("deploy")::commit);
  }

  @Test
  void keepsACommittedCopyOfAGeneratedFile() throws Exception {
    new PublishRun(repo).commit();
    repo.write("overlays/eu/hub/copy.yaml", repo.patch("main")).base("hub", "renamed").commit();

    assertThat(new PublishRun(repo).commit().removed())
        .containsOnly("overlays/eu/hub/deployment-web.yaml", "overlays/us/hub/deployment-web.yaml");

    assertThat(repo.run("status", "--porcelain")).isEmpty();
  }

  @Test
  void runsNoHook() throws Exception {
    for (String hook : List.of("reference-transaction", "post-index-change")) {
      repo.write(".git/hooks/" + hook, "#!/bin/sh\ntouch ran\n")
          .root()
          .resolve(".git/hooks/" + hook)
          .toFile()
          .setExecutable(true);
    }

    new PublishRun(repo).commit();

    assertThat(repo.root().resolve("ran")).doesNotExist();
  }
}
