package berth.publish;

import static berth.publish.PublishRun.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.git.Sandbox;
import berth.publish.Published.Ending;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PushTest {
  private static final String HUB = "overlays/eu/hub/kustomization.yaml";
  private static final String LIST = "bases/hub/kustomization.yaml";
  private static final String BASE = "bases/hub/app.yaml";

  @TempDir Path folder;
  private Sandbox origin;
  private Sandbox author;
  private Sandbox job;

  @BeforeEach
  void project() throws Exception {
    origin = Sandbox.bare(folder.resolve("origin"));
    Sandbox first = Sandbox.init(folder.resolve("first"));
    first.region("eu", "p1", "hub").base("hub", "web").base("ide", "ide").commit();
    first.git().push().setRemote(origin.root().toString()).add("main").call();
    author = origin.cloneTo(folder.resolve("author"));
    job = origin.cloneTo(folder.resolve("job"));
  }

  @Test
  void pushesAndTheCheckoutFollows() throws Exception {
    Map<String, String> before = Sandbox.read(folder);
    assertThat(new PublishRun(job).dry().push().outcome()).isEqualTo(Ending.PENDING);
    assertThat(Sandbox.read(folder)).isEqualTo(before);

    assertThat(new PublishRun(job).push().commit()).contains(origin.tip("main").name());
    assertThat(job.tip("main")).isEqualTo(origin.tip("main")).isEqualTo(job.tip("origin/main"));
    assertThat(job.git().status().call().isClean()).isTrue();
    assertThat(new PublishRun(job).push().outcome()).isEqualTo(Ending.UNCHANGED);
  }

  @Test
  void refusesABranchThatIsNamedWithItsRemote() {
    PublishRun run = new PublishRun(job).branch("origin/main");
    assertThat(PublishRun.assertRefused(Code.USAGE, folder, run::push).remedy())
        .isEqualTo("Write `main`.");
  }

  @Test
  void recompilesWhenTheRemoteMovesDuringThePush() throws Exception {
    PublishRun run =
        new PublishRun(job).racing(() -> author.region("eu", "p2", "hub").commitAndPush());
    run.push();
    assertThat(origin.patch("main")).contains("p2");
    assertThat(origin.tip("main~1")).isEqualTo(author.tip("main"));
    assertThat(origin.tip("main").getFooterLines("Berth-Source"))
        .containsExactly(author.tip("main").name());
    assertThat(run.warnings()).containsExactly(Code.CHECKOUT_BEHIND);
  }

  @Test
  void keepsUnrelatedCommitsLocalAndRefusesUnpushedPolicies() throws Exception {
    RevCommit own = job.write("diary", "private").commit();
    new PublishRun(job).push();
    assertThat(origin.files("main")).containsKey(HUB).doesNotContainKey("diary");
    assertThat(job.tip("main")).isEqualTo(own);

    job.write(BASE, Sandbox.deployment("web") + "# Edited\n").commit();
    assertRefused(Code.UNPUSHED_SOURCE, folder, new PublishRun(job)::push);
  }

  @Test
  void aFileOfPoolsIsASourceLikeAPolicy() throws Exception {
    String groups =
        "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, nodeGroups: [{name: a, labels:"
            + " {pool: p1}}]}";
    job.write("infra/real.yaml", groups)
        .link("infra/eu.yaml", "real.yaml")
        .write(
            "policies/pools.yaml",
            "{apiVersion: berth/v1, kind: Policy, metadata: {name: pools}, spec: {poolsFrom:"
                + " [infra/eu.yaml]}}")
        .commitAndPush();
    new PublishRun(job).push();

    job.write("infra/real.yaml", groups.replace("name: a", "name: b"));
    assertRefused(Code.UNCOMMITTED_SOURCE, folder, new PublishRun(job)::push);
    job.commit();
    assertRefused(Code.UNPUSHED_SOURCE, folder, new PublishRun(job)::push);
  }

  @Test
  void pushesTheCommitOfAnEarlierLocalPublish() throws Exception {
    Published local = new PublishRun(job).env("GIT_AUTHOR_NAME", "Earlier").commit();
    assertThat(new PublishRun(job).push().commit()).isEqualTo(local.commit());
  }

  @Test
  void refusesUncommittedPoliciesUnlessAllowedAndUncommittedBasesAlways() throws Exception {
    job.region("us", "p2", "hub");
    assertRefused(Code.UNCOMMITTED_SOURCE, folder, new PublishRun(job)::push);
    new PublishRun(job).allow(Permission.UNCOMMITTED).push();
    assertThat(origin.tip("main").getFooterLines("Berth-Uncommitted"))
        .containsExactly("policies/us.yaml");
    job.write(BASE, Sandbox.deployment("web") + "# Edited\n");
    assertRefused(
        Code.UNCOMMITTED_SOURCE, folder, new PublishRun(job).allow(Permission.UNCOMMITTED)::push);
  }

  @Test
  void uncommittedEditsNeverUndoNewerPolicies() throws Exception {
    author.region("eu", "p2", "hub").commitAndPush();
    job.region("us", "p1", "hub");
    assertRefused(Code.UNCOMMITTED_SOURCE, folder, new PublishRun(job)::push);
    assertRefused(
        Code.STALE_SOURCE, folder, new PublishRun(job).allow(Permission.UNCOMMITTED)::push);
  }

  @Test
  void guardsTheRemotesOverlaysThoughTheCheckoutNeverHadThem() throws Exception {
    new PublishRun(author).push();
    author.region("eu", "p1").commitAndPush();
    assertRefused(Code.NEEDS_PRUNE, folder, new PublishRun(job)::push);
  }

  @Test
  void aDetachedHeadPublishesItsOwnBranch() throws Exception {
    author.git().checkout().setCreateBranch(true).setName("staging").call();
    RevCommit staging = author.region("eu", "p2", "hub").commitAndPush();
    job.git().fetch().call();
    job.git().checkout().setName(staging.name()).call();
    new PublishRun(job).push();
    assertThat(origin.patch("staging")).contains("p2");
    assertThat(origin.files("main")).doesNotContainKey(HUB);
  }

  @Test
  void aStaleJobDoesNotRollBackAnotherBranch() throws Exception {
    PublishRun stale = new PublishRun(job).branch("deploy");
    stale.racing(
        () -> {
          author.region("eu", "p2", "hub").commitAndPush();
          return new PublishRun(author).branch("deploy").push();
        });
    assertThat(stale.push().outcome()).isEqualTo(Ending.UNCHANGED);
    assertThat(origin.patch("deploy")).contains("p2");
    assertThat(origin.files("deploy")).containsKey(BASE);
    assertThat(origin.files("main")).doesNotContainKey(HUB);
  }

  @Test
  void theDefaultBranchGetsOnlyWhatItsOwnPoliciesGive() throws Exception {
    job.git().checkout().setCreateBranch(true).setName("feature").call();
    job.region("eu", "p2", "hub").commitAndPush();
    assertRefused(Code.UNPUSHED_SOURCE, folder, new PublishRun(job).branch("main")::push);
  }

  @Test
  void aDetachedHeadDoesNotGuessBetweenTwoBranchesWithPolicies() throws Exception {
    author.git().checkout().setCreateBranch(true).setName("release").call();
    author.region("eu", "p2", "hub").commitAndPush();
    job.git().checkout().setName(job.tip("main").name()).call();
    assertRefused(Code.USAGE, folder, new PublishRun(job).branch("release")::push);
    assertThat(new PublishRun(job).branch("deploy").push().outcome()).isEqualTo(Ending.PUSHED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--depth=1", "--no-tags"})
  void aSlowJobOnADetachedHeadDoesNotTakeAColleaguesBranchForTheSource(String option)
      throws Exception {
    new PublishRun(author).branch("deploy").push();
    author.write("notes", "1").commitAndPush();
    author.run("push", "origin", "main:colleague");
    Sandbox slow = new Sandbox(folder.resolve("slow"), job.git());
    author.region("eu", "p2", "hub").commitAndPush();
    author.run("clone", option, "--branch=colleague", origin.root().toUri(), slow.root());
    slow.run("checkout", "--detach");
    new PublishRun(author).branch("deploy").push();

    assertRefused(Code.STALE_SOURCE, folder, new PublishRun(slow).branch("deploy")::push);

    new PublishRun(slow).branch("deploy").sourceBranch("main").push();
    assertThat(origin.patch("deploy")).contains("p2");
  }

  @Test
  void aShallowDetachedJobFindsTheLastPublishInItsHistory() throws Exception {
    new PublishRun(author).branch("deploy").push();
    for (int i = 0; i < 60; i++) {
      author.write("notes", "" + i).commit();
    }
    author.region("eu", "p2", "hub").commitAndPush();
    Path shallow = folder.resolve("shallow");
    author.run("clone", "--depth=1", origin.root().toUri(), shallow);
    author.run("-C", shallow, "checkout", "--detach");

    new PublishRun(shallow).branch("deploy").push();

    assertThat(origin.patch("deploy")).contains("p2");
  }

  @Nested
  class ToAnotherRepository {
    private Sandbox gitops;

    @BeforeEach
    void target() throws Exception {
      gitops = Sandbox.bare(folder.resolve("gitops"));
    }

    private PublishRun run() {
      return new PublishRun(job).repo(gitops.root());
    }

    @Test
    void carriesTheBasesInUseAndRemovesOnlyItsOwnCopies() throws Exception {
      String odd = "bases/hub/old \"\n.yaml";
      author
          .write(odd, Sandbox.deployment("old"))
          .write(LIST, "resources: [app.yaml, \"old \\\"\\n.yaml\"]")
          .commitAndPush();
      run().push();
      assertThat(gitops.files("main").keySet())
          .filteredOn(path -> !path.startsWith("overlays/eu/"))
          .containsOnly(BASE, LIST, odd, "overlays/.berth-carried");
      gitops.cloneTo(folder.resolve("ops")).write("bases/hub/theirs", "x").commitAndPush();

      author.base("hub", "new").commitAndPush();
      run().push();

      assertThat(gitops.files("main"))
          .containsKeys(HUB, "bases/hub/theirs")
          .doesNotContainKey(odd)
          .containsEntry(BASE, Sandbox.deployment("new"));
      assertThat(run().push().outcome()).isEqualTo(Ending.UNCHANGED);
    }

    @Test
    void neverOverwritesAnEditedCopyOrAForeignFile() throws Exception {
      run().push();
      Sandbox ops = gitops.cloneTo(folder.resolve("ops"));
      ops.write(BASE, "hotfix").commitAndPush();
      assertRefused(Code.NOT_OWNED, folder, run()::push);
      ops.base("hub", "web").write("bases/ide/app.yaml", "theirs").commitAndPush();
      author.region("us", "p1", "ide").commitAndPush();
      assertRefused(Code.NOT_OWNED, folder, run()::push);
    }

    @Test
    void carriesTheLinksThatLeadToABase() throws Exception {
      author.link("bases/new", "next").link("bases/next", "hub").link("bases/unused", "hub");
      author.link("bases/hub/alias.yaml", "app.yaml").region("eu", "p1", "new").commitAndPush();
      run().push();
      Path bases = gitops.cloneTo(folder.resolve("ops")).root().resolve("bases");
      assertThat(bases.resolve("new/alias.yaml"))
          .isSymbolicLink()
          .hasContent(Sandbox.deployment("web"));
      assertThat(bases.toFile().list()).containsOnly("new", "next", "hub");
      assertThat(run().push().outcome()).isEqualTo(Ending.UNCHANGED);
    }

    @Test
    void startsTheBranchThatAnEmptyRepositoryExpects() throws Exception {
      gitops.write("HEAD", "ref: refs/heads/trunk\n");
      assertThat(run().push().branch()).isEqualTo("trunk");
    }

    @Test
    void oneRegionKeepsTheOthersBases() throws Exception {
      author.region("us", "p1", "ide").commitAndPush();
      run().push();
      assertThat(run().region("eu").push().outcome()).isEqualTo(Ending.UNCHANGED);
      author.region("us", "p1").commitAndPush();
      assertRefused(Code.NEEDS_PRUNE, folder, run()::push);
      assertThat(run().allow(Permission.PRUNE).push().removed()).contains("bases/ide/app.yaml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hub", "ide"})
    void oneRegionNeverRenamesWhatAnothersOverlayPatches(String app) throws Exception {
      author
          .write("bases/ide/kustomization.yaml", "resources: [../hub]")
          .region("us", "p1", app)
          .commitAndPush();
      run().push();
      author.base("hub", "renamed").commitAndPush();

      assertThat(assertRefused(Code.SHARED_BASE, folder, run().region("eu")::push).message())
          .contains(BASE)
          .endsWith("us");

      assertThat(run().region("eu", "us").push().written())
          .contains("overlays/us/" + app + "/deployment-renamed.yaml");
    }

    @Test
    void oneRegionNeverChangesABaseOfARegionThatThePoliciesDropped() throws Exception {
      author.region("us", "p1", "hub").commitAndPush();
      run().push();
      Files.delete(author.root().resolve("policies/us.yaml"));
      author.base("hub", "renamed").commitAndPush();

      assertRefused(Code.SHARED_BASE, folder, run().region("eu")::push);
    }

    @Test
    void oneRegionChangesABaseThatOthersAreReadyForOrDoNotUse() throws Exception {
      author.region("us", "p1", "hub").region("asia", "p1", "ide").commitAndPush();
      run().push();
      author
          .write(BASE, Sandbox.deployment("web").replace("first", "second"))
          .region("asia", "p2", "ide")
          .commitAndPush();

      assertThat(run().region("eu").push().written()).containsOnly(BASE, "overlays/.berth-carried");
    }

    @Test
    void refusesASecretOrCarriesIt() throws Exception {
      author
          .write(LIST, "resources: [app.yaml, secret.yaml]")
          .write(
              "bases/hub/secret.yaml",
              "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: b}}")
          .commitAndPush();
      assertRefused(Code.PLAINTEXT_SECRET, folder, run()::push);
      run().allow(Permission.SECRETS).push();
      assertThat(gitops.files("main")).containsKey("bases/hub/secret.yaml");
    }

    @Test
    void aStaleCheckoutWithoutARemoteIsRefused() throws Exception {
      run().push();
      job.git().remoteRemove().setRemoteName("origin").call();
      assertThat(run().push().outcome()).isEqualTo(Ending.UNCHANGED);
      author.region("eu", "p2", "hub").commitAndPush();
      new PublishRun(author).repo(gitops.root()).push();
      assertRefused(Code.STALE_SOURCE, folder, run()::push);
    }
  }
}
