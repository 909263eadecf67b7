package berth.git;

import static berth.git.Run.assertRefused;
import static berth.git.ToyCompiler.overlay;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.git.Published.Effect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushTest {
  private static final String HUB = "overlays/eu/hub/kustomization.yaml";
  private static final String BASE = "bases/hub/app.yaml";

  @TempDir Path folder;
  private Sandbox origin;
  private Sandbox author;
  private Sandbox job;

  @BeforeEach
  void project() throws Exception {
    origin = Sandbox.bare(folder.resolve("origin"));
    Sandbox first = Sandbox.init(folder.resolve("first"));
    first.write("policies/eu.yaml", "hub 1").write(BASE, "a").write("bases/ide/x", "x").commit();
    first.git().push().setRemote(origin.root().toString()).add("main").call();
    author = origin.cloneTo(folder.resolve("author"));
    job = origin.cloneTo(folder.resolve("job"));
  }

  @Test
  void pushesAndTheCheckoutFollows() throws Exception {
    Map<String, String> before = Sandbox.read(folder);
    assertThat(new Run(job).dry().push().outcome()).isEqualTo(Effect.PENDING);
    assertThat(Sandbox.read(folder)).isEqualTo(before);

    assertThat(new Run(job).push().commit()).contains(origin.tip("main").name());
    assertThat(job.tip("main")).isEqualTo(origin.tip("main")).isEqualTo(job.tip("origin/main"));
    assertThat(job.git().status().call().isClean()).isTrue();
    assertThat(new Run(job).push().outcome()).isEqualTo(Effect.UNCHANGED);
  }

  @Test
  void refusesABranchThatIsNamedWithItsRemote() {
    Run run = new Run(job).branch("origin/main");
    assertThat(Run.assertRefused(Code.USAGE, folder, run::push).remedy())
        .isEqualTo("Write `main`.");
  }

  @Test
  void recompilesWhenTheRemoteMovesDuringThePush() throws Exception {
    Run run = new Run(job).racing(() -> author.write("policies/eu.yaml", "hub 2").commitAndPush());
    run.push();
    assertThat(origin.files("main")).containsEntry(HUB, overlay("2"));
    assertThat(origin.tip("main~1")).isEqualTo(author.tip("main"));
    assertThat(origin.tip("main").getFooterLines("Berth-Source"))
        .containsExactly(author.tip("main").name());
    assertThat(run.warnings()).containsExactly(Code.CHECKOUT_BEHIND);
  }

  @Test
  void keepsUnrelatedCommitsLocalAndRefusesUnpushedPolicies() throws Exception {
    RevCommit own = job.write("diary", "private").commit();
    new Run(job).push();
    assertThat(origin.files("main")).containsKey(HUB).doesNotContainKey("diary");
    assertThat(job.tip("main")).isEqualTo(own);

    job.write(BASE, "b").commit();
    assertRefused(Code.UNPUSHED_SOURCE, folder, new Run(job)::push);
  }

  @Test
  void pushesTheCommitOfAnEarlierLocalPublish() throws Exception {
    Published local = new Run(job).env("GIT_AUTHOR_NAME", "Earlier").commit();
    assertThat(new Run(job).push().commit()).isEqualTo(local.commit());
  }

  @Test
  void refusesUncommittedPoliciesUnlessAllowedAndUncommittedBasesAlways() throws Exception {
    job.write("policies/us.yaml", "hub 2");
    assertRefused(Code.UNCOMMITTED_SOURCE, folder, new Run(job)::push);
    new Run(job).allow(Permission.UNCOMMITTED).push();
    assertThat(origin.tip("main").getFooterLines("Berth-Uncommitted"))
        .containsExactly("policies/us.yaml");
    job.write(BASE, "b");
    assertRefused(
        Code.UNCOMMITTED_SOURCE, folder, new Run(job).allow(Permission.UNCOMMITTED)::push);
  }

  @Test
  void uncommittedEditsNeverUndoNewerPolicies() throws Exception {
    author.write("policies/eu.yaml", "hub 2").commitAndPush();
    job.write("policies/us.yaml", "hub 1");
    assertRefused(Code.UNCOMMITTED_SOURCE, folder, new Run(job)::push);
    assertRefused(Code.STALE_SOURCE, folder, new Run(job).allow(Permission.UNCOMMITTED)::push);
  }

  @Test
  void guardsTheRemotesOverlaysThoughTheCheckoutNeverHadThem() throws Exception {
    new Run(author).push();
    author.write("policies/eu.yaml", "").commitAndPush();
    assertRefused(Code.NEEDS_PRUNE, folder, new Run(job)::push);
  }

  @Test
  void aDetachedHeadPublishesItsOwnBranch() throws Exception {
    author.git().checkout().setCreateBranch(true).setName("staging").call();
    RevCommit staging = author.write("policies/eu.yaml", "hub 2").commitAndPush();
    job.git().fetch().call();
    job.git().checkout().setName(staging.name()).call();
    new Run(job).push();
    assertThat(origin.files("staging")).containsEntry(HUB, overlay("2"));
    assertThat(origin.files("main")).doesNotContainKey(HUB);
  }

  @Test
  void aStaleJobDoesNotRollBackAnotherBranch() throws Exception {
    Run stale = new Run(job).branch("deploy");
    stale.racing(
        () -> {
          author.write("policies/eu.yaml", "hub 2").commitAndPush();
          return new Run(author).branch("deploy").push();
        });
    assertThat(stale.push().outcome()).isEqualTo(Effect.UNCHANGED);
    assertThat(origin.files("deploy")).containsEntry(HUB, overlay("2")).containsKey(BASE);
    assertThat(origin.files("main")).doesNotContainKey(HUB);
  }

  @Test
  void theDefaultBranchGetsOnlyWhatItsOwnPoliciesGive() throws Exception {
    job.git().checkout().setCreateBranch(true).setName("feature").call();
    job.write("policies/eu.yaml", "hub 2").commitAndPush();
    assertRefused(Code.UNPUSHED_SOURCE, folder, new Run(job).branch("main")::push);
  }

  @Test
  void aDetachedHeadDoesNotGuessBetweenTwoBranchesWithPolicies() throws Exception {
    author.git().checkout().setCreateBranch(true).setName("release").call();
    author.write("policies/eu.yaml", "hub 2").commitAndPush();
    job.git().checkout().setName(job.tip("main").name()).call();
    assertRefused(Code.USAGE, folder, new Run(job).branch("release")::push);
    assertThat(new Run(job).branch("deploy").push().outcome()).isEqualTo(Effect.PUSHED);
  }

  @Nested
  class ToAnotherRepository {
    private Sandbox gitops;

    @BeforeEach
    void target() throws Exception {
      gitops = Sandbox.bare(folder.resolve("gitops"));
    }

    private Run run() {
      return new Run(job).repo(gitops.root());
    }

    @Test
    void carriesTheBasesInUseAndRemovesOnlyItsOwnCopies() throws Exception {
      author.write("bases/hub/old \"\n.yaml", "old").commitAndPush();
      run().push();
      assertThat(gitops.files("main"))
          .containsOnlyKeys(HUB, BASE, "bases/hub/old \"\n.yaml", "overlays/.berth-carried");
      gitops.cloneTo(folder.resolve("ops")).write("bases/hub/theirs", "x").commitAndPush();

      Files.delete(author.root().resolve("bases/hub/old \"\n.yaml"));
      author.write(BASE, "b").commitAndPush();
      run().push();
      assertThat(gitops.files("main"))
          .containsOnlyKeys(HUB, BASE, "bases/hub/theirs", "overlays/.berth-carried")
          .containsEntry(BASE, "b");
      assertThat(run().push().outcome()).isEqualTo(Effect.UNCHANGED);
    }

    @Test
    void neverOverwritesAnEditedCopyOrAForeignFile() throws Exception {
      run().push();
      Sandbox ops = gitops.cloneTo(folder.resolve("ops"));
      ops.write(BASE, "hotfix").commitAndPush();
      assertRefused(Code.NOT_OWNED, folder, run()::push);
      ops.write(BASE, "a").write("bases/ide/x", "theirs").commitAndPush();
      author.write("policies/us.yaml", "ide 1").commitAndPush();
      assertRefused(Code.NOT_OWNED, folder, run()::push);
    }

    @Test
    void carriesTheLinksThatLeadToABase() throws Exception {
      author.link("bases/new", "next").link("bases/next", "hub").link("bases/unused", "hub");
      author
          .link("bases/hub/alias.yaml", "app.yaml")
          .write("policies/eu.yaml", "new 1")
          .commitAndPush();
      run().push();
      Path bases = gitops.cloneTo(folder.resolve("ops")).root().resolve("bases");
      assertThat(bases.resolve("new/alias.yaml")).isSymbolicLink().hasContent("a");
      assertThat(bases.toFile().list()).containsOnly("new", "next", "hub");
      assertThat(run().push().outcome()).isEqualTo(Effect.UNCHANGED);
    }

    @Test
    void startsTheBranchThatAnEmptyRepositoryExpects() throws Exception {
      gitops.write("HEAD", "ref: refs/heads/trunk\n");
      assertThat(run().push().branch()).isEqualTo("trunk");
    }

    @Test
    void oneRegionKeepsTheOthersBases() throws Exception {
      author.write("policies/us.yaml", "ide 1").commitAndPush();
      run().push();
      assertThat(run().region("eu").push().outcome()).isEqualTo(Effect.UNCHANGED);
      author.write("policies/us.yaml", "").commitAndPush();
      assertRefused(Code.NEEDS_PRUNE, folder, run()::push);
      assertThat(run().allow(Permission.PRUNE).push().removed()).contains("bases/ide/x");
    }

    @Test
    void refusesASecretOrCarriesIt() throws Exception {
      author.write("bases/hub/secret.yaml", "kind: Secret").commitAndPush();
      assertRefused(Code.PLAINTEXT_SECRET, folder, run()::push);
      run().allow(Permission.SECRETS).push();
      assertThat(gitops.files("main")).containsKey("bases/hub/secret.yaml");
    }

    @Test
    void aStaleCheckoutWithoutARemoteIsRefused() throws Exception {
      run().push();
      job.git().remoteRemove().setRemoteName("origin").call();
      assertThat(run().push().outcome()).isEqualTo(Effect.UNCHANGED);
      author.write("policies/eu.yaml", "hub 2").commitAndPush();
      new Run(author).repo(gitops.root()).push();
      assertRefused(Code.STALE_SOURCE, folder, run()::push);
    }
  }
}
