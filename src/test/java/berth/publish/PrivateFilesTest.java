package berth.publish;

import static berth.publish.PublishRun.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.git.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrivateFilesTest {
  private static final String PRIVATE = "bases/hub/private.yaml";
  private static final String CLEAR =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: canary}}\n";

  @TempDir Path folder;
  private Sandbox origin;
  private Sandbox gitops;
  private Sandbox repo;

  @BeforeEach
  void project() throws Exception {
    origin = Sandbox.bare(folder.resolve("origin"));
    gitops = Sandbox.bare(folder.resolve("gitops"));
    repo = Sandbox.init(folder.resolve("repo")).region("eu", "p1", "hub").base("hub", "web");
    repo.write("bases/hub/kustomization.yaml", "resources: [app.yaml, private.yaml]")
        .write(PRIVATE, CLEAR);
    repo.run("remote", "add", "origin", origin.root());
    repo.run("config", "filter.hide.clean", "tr a-z n-za-m");
    repo.run("config", "filter.hide.smudge", "tr a-z n-za-m");
  }

  private void commitAndPush() {
    repo.run("add", "-A");
    repo.run("commit", "-m", "Edit");
    repo.run("push", "origin", "main");
  }

  private void assertNoRouteCopies() {
    for (boolean allowed : List.of(false, true)) {
      Supplier<PublishRun> run =
          () ->
              allowed
                  ? new PublishRun(repo).allow(Permission.UNCOMMITTED).allow(Permission.SECRETS)
                  : new PublishRun(repo);
      assertRefused(Code.PRIVATE_FILE, folder, run.get().branch("deploy")::commit);
      assertRefused(Code.PRIVATE_FILE, folder, run.get().branch("deploy")::push);
      assertRefused(Code.PRIVATE_FILE, folder, run.get().repo(gitops.root())::push);
      assertRefused(Code.PRIVATE_FILE, folder, run.get().branch("deploy").dry()::propose);
    }
  }

  @ParameterizedTest
  @CsvSource({
    ".gitignore, private.*",
    "bases/.gitignore, hub/p*",
    ".git/info/exclude, private.yaml",
    "../home/.config/git/ignore, private.yaml",
    ".gitattributes, private.yaml filter=hide",
    ".git/info/attributes, private.yaml filter=hide",
    ".gitattributes, private.yaml filter=unconfigured"
  })
  void noRouteCopiesAnIgnoredOrFilteredFile(String file, String rule) throws Exception {
    repo.write(file, rule + "\n");
    commitAndPush();

    assertNoRouteCopies();
  }

  @ParameterizedTest
  @CsvSource({"bases/.gitignore, private.yaml", ".gitignore, bases/"})
  void norOneInANestedRepository(String file, String rule) throws Exception {
    Sandbox nested = Sandbox.init(folder.resolve("repo/bases"));
    repo.write(file, rule + "\n");
    nested.commit();
    commitAndPush();

    assertNoRouteCopies();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--skip-worktree", "--assume-unchanged"})
  void norAnEditThatGitIsToldToIgnore(String flag) throws Exception {
    commitAndPush();
    repo.run("update-index", flag, PRIVATE);
    new PublishRun(repo).branch("deploy").push();

    repo.write(PRIVATE, CLEAR.replace("canary", "password"));

    assertNoRouteCopies();
  }

  @Test
  void norAFileWhoseFilterOnlyTheWorkTreeHasLost() throws Exception {
    repo.write(".gitattributes", "private.yaml filter=hide\n");
    commitAndPush();

    repo.write(".gitattributes", "");

    assertNoRouteCopies();
  }

  @Test
  void aPushToTheBasesOwnBranchDoesNotAskForAnIgnoredFile() throws Exception {
    repo.write(".gitignore", "private.yaml\n");
    commitAndPush();

    for (PublishRun run :
        List.of(new PublishRun(repo), new PublishRun(repo).allow(Permission.UNCOMMITTED))) {
      assertThat(assertRefused(Code.UNCOMMITTED_SOURCE, folder, run::push).message())
          .contains("Git ignores", PRIVATE);
    }
  }

  @Test
  void aTrackedFileIsCopiedThoughARuleMatchesIt() throws Exception {
    repo.write(".gitignore", "private.yaml\n").run("add", "--force", PRIVATE);
    commitAndPush();

    new PublishRun(repo).branch("deploy").push();

    assertThat(origin.files("deploy")).containsEntry(PRIVATE, CLEAR);
  }

  @Test
  void aFilteredBaseCountsAsCommittedOnItsOwnBranch() throws Exception {
    repo.write(".gitattributes", "private.yaml filter=hide\n");
    commitAndPush();
    PublishRun run = new PublishRun(repo);

    run.push();

    assertThat(run.warnings()).isEmpty();
    assertThat(origin.patch("main")).contains("p1");
    assertThat(origin.files("main").values()).noneMatch(text -> text.contains("canary"));
  }

  @Test
  void aFilteredBaseIsReadInClearWhenTheCheckoutIsAheadOrBehind() throws Exception {
    repo.write(".gitattributes", "app.yaml filter=hide\n");
    commitAndPush();
    new PublishRun(repo).commit();
    new PublishRun(repo).push();
    assertThat(origin.patch("main")).contains("p1");

    origin.cloneTo(folder.resolve("other")).region("eu", "p2", "hub").commitAndPush();
    new PublishRun(repo).push();

    assertThat(origin.patch("main")).contains("p2");
    assertThat(origin.files("main").get("bases/hub/app.yaml")).doesNotContain("container");
  }

  /** The second filter stores text that compiles. */
  @ParameterizedTest
  @ValueSource(strings = {"tr a-z n-za-m", "sed s/canary/sealed/"})
  void aFilteredBaseThatOnlyTheRemoteHasNeedsAPull(String filter) throws Exception {
    repo.run("config", "filter.hide.clean", filter);
    repo.write(".gitattributes", "private.yaml filter=hide\n");
    commitAndPush();
    Sandbox other = origin.cloneTo(folder.resolve("other"));
    other.write(PRIVATE, other.files("main").get(PRIVATE) + "# More\n").commitAndPush();

    assertThat(assertRefused(Code.STALE_SOURCE, folder, new PublishRun(repo)::push).message())
        .contains(PRIVATE);
  }

  @Test
  void anOverlayNeverBypassesAFilter() throws Exception {
    repo.write(".gitattributes", "overlays/** filter=hide\n");
    commitAndPush();

    assertRefused(Code.PRIVATE_FILE, folder, new PublishRun(repo)::commit);
    assertRefused(Code.PRIVATE_FILE, folder, new PublishRun(repo)::push);

    repo.write("overlays/.gitattributes", "* -filter\n");
    commitAndPush();
    assertThat(new PublishRun(repo).push().written()).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    ".gitignore, private.yaml",
    "bases/.gitattributes, private.yaml filter=git-crypt",
    ".gitattributes, overlays/** filter=lfs"
  })
  void theTargetsOwnRulesHoldToo(String file, String rule) throws Exception {
    commitAndPush();
    Sandbox ops = Sandbox.init(folder.resolve("ops")).write(file, rule + "\n");
    ops.commit();
    ops.run("push", gitops.root(), "main");

    assertRefused(Code.PRIVATE_FILE, folder, new PublishRun(repo).repo(gitops.root())::push);
  }
}
