package berth.publish;

import static berth.publish.PublishRun.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.git.GitHost;
import berth.git.Sandbox;
import berth.render.GeneratedText;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reviewers at work on the pull request's branch, and jobs with shallow clones. */
class PullRequestBranchTest {
  private static final String BRANCH = "berth/main/overlays";
  private static final String PATCH = "overlays/eu/hub/deployment-web.yaml";

  @TempDir Path folder;
  @AutoClose private GitHost host;
  private Sandbox origin;
  private Sandbox author;
  private Sandbox reviewer;
  private int jobs;

  @BeforeEach
  void propose() throws Exception {
    origin = Sandbox.bare(folder.resolve("origin"));
    host = new GitHost(origin.root());
    author = Sandbox.init(folder.resolve("author")).region("eu", "p1", "hub").base("hub", "web");
    author.run("remote", "add", "origin", origin.root());
    author.commitAndPush();
    job().propose();
    author.write("notes", "1").commitAndPush();
    reviewer = origin.cloneTo(folder.resolve("reviewer"));
    reviewer.run("checkout", BRANCH);
  }

  private PublishRun job() {
    Path root = folder.resolve("job" + jobs++);
    author.run("clone", "--depth=1", origin.root().toUri(), root);
    author.run("-C", root, "remote", "set-url", "origin", host.url());
    return new PublishRun(root).env("BERTH_GIT_TOKEN", GitHost.TOKEN);
  }

  /** Runs Git commands, after which the reviewer pushes; `edit FILE` stages an edit. */
  private void review(String script) throws Exception {
    for (String command : script.split("; ", -1)) {
      if (command.startsWith("edit ")) {
        String file = command.equals("edit patch") ? PATCH : "mine";
        reviewer.write(file, GeneratedText.HEADER + ", and edited\n").run("add", file);
      } else {
        reviewer.run((Object[]) command.split(" ", -1));
      }
    }
    reviewer.run("push", "--force", "origin", "HEAD:" + BRANCH);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "edit mine; commit -m Mine",
        "edit mine; commit --amend --no-edit",
        "edit patch; commit --amend --no-edit",
        "commit --amend --no-edit --signoff",
        "checkout -b side main; edit mine; commit -m Mine; checkout -; merge --no-edit side",
        "merge --no-commit main; edit mine; commit --no-edit",
        "merge --no-commit main; edit patch; commit --no-edit",
        "merge --no-commit main; rm -f " + PATCH + "; commit --no-edit",
        "checkout -b side main; edit mine; commit -m Mine; checkout -; rebase side"
      })
  void neverOverwritesAReviewersWork(String script) throws Exception {
    review(script);
    author.region("eu", "p2", "hub").commitAndPush();

    assertRefused(Code.NOT_OWNED, origin.root(), job()::propose);
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "merge --no-edit main", "rebase main"})
  void replacesItsOwnCommitAfterTheBranchWasUpdated(String script) throws Exception {
    review(script);
    assertThat(job().propose().outcome()).isEqualTo(Published.Ending.ALREADY_PROPOSED);
    author.region("eu", "p2", "hub").commitAndPush();

    assertThat(job().propose().outcome()).isEqualTo(Published.Ending.PROPOSED);

    assertThat(origin.patch(BRANCH)).contains("p2");
  }

  @ParameterizedTest
  @CsvSource({"status, false", "edit mine; commit -m Mine, true"})
  void closesANeedlessPullRequestUnlessItHoldsAReviewersWork(String script, boolean staysOpen)
      throws Exception {
    review(script);
    new PublishRun(author).push();

    job().propose();

    assertThat(host.hasOpenPullRequest()).isEqualTo(staysOpen);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "60, false"})
  void judgesAProposalWithoutADigestByItsTimes(int secondsLater, boolean replaced)
      throws Exception {
    RevCommit proposal = reviewer.tip("HEAD");
    PersonIdent first = proposal.getAuthorIdent();
    reviewer
        .git()
        .commit()
        .setAmend(true)
        .setMessage(proposal.getFullMessage().replaceFirst("Berth-Digest: .*\n", ""))
        .setCommitter(new PersonIdent(first, first.getWhenAsInstant().plusSeconds(secondsLater)))
        .call();
    review("status");
    author.region("eu", "p2", "hub").commitAndPush();

    if (replaced) {
      assertThat(job().propose().outcome()).isEqualTo(Published.Ending.PROPOSED);
    } else {
      assertRefused(Code.NOT_OWNED, origin.root(), job()::propose);
    }
  }

  @Test
  void aSlowJobOnADetachedHeadKeepsANewerProposal() throws Exception {
    job().branch("deploy").push();
    author.region("eu", "p2", "hub").commitAndPush();
    author.run("push", "origin", "main:colleague");
    author.region("eu", "p3", "hub").commitAndPush();
    job().branch("deploy").propose();
    Sandbox slow = origin.cloneTo(folder.resolve("slow"));
    slow.run("checkout", "--detach", "origin/colleague");
    slow.run("remote", "set-url", "origin", host.url());

    assertRefused(
        Code.STALE_SOURCE,
        origin.root(),
        new PublishRun(slow).env("BERTH_GIT_TOKEN", GitHost.TOKEN).branch("deploy")::propose);
  }

  @Test
  void aCredentialHelperServesGitAndTheForge() throws Exception {
    author.region("eu", "p2", "hub").commitAndPush();
    assertRefused(Code.REMOTE_FAILED, origin.root(), job().env("BERTH_GIT_TOKEN", "")::push);
    author
        .write("../home/.gitconfig", "")
        .run(
            "config",
            "--global",
            "credential." + host.url() + ".helper",
            "!f() { echo username=x-access-token; echo password=" + GitHost.TOKEN + "; }; f");

    job().env("BERTH_GIT_TOKEN", "").propose();
    job().env("BERTH_GIT_TOKEN", "").push();

    assertThat(List.of(origin.patch(BRANCH), origin.patch("main")))
        .allMatch(patch -> patch.contains("p2"));
    assertRefused(Code.REMOTE_FAILED, origin.root(), job().env("BERTH_GIT_TOKEN", "wrong")::push);
  }
}
