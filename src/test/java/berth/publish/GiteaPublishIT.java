package berth.publish;

import static org.assertj.core.api.Assertions.assertThat;

import berth.git.Sandbox;
import berth.testbed.Gitea;
import berth.testbed.Programs;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Pushes and pull requests against a real Gitea, judged by the real git and Kustomize. */
class GiteaPublishIT {
  private static final Object[] PULL_REQUEST = {"--pull-request", "--forge", "gitea"};
  private static Gitea gitea;

  @TempDir Path folder;
  private Gitea.Repository remote;
  private Clone author;
  private Clone job;

  @BeforeAll
  static void start() {
    gitea = Gitea.start();
  }

  @AfterAll
  static void stop() {
    gitea.close();
  }

  /** The job has what CI gives it: one commit, detached, and a URL without credentials. */
  @BeforeEach
  void project(TestInfo test) throws Exception {
    remote = gitea.createRepository(test.getTestMethod().orElseThrow().getName());
    author = Clone.project(folder.resolve("author"), 2).write("notes", "1").commit();
    author.pushTo(remote.authenticatedUrl());
    job = Clone.of(remote.authenticatedUrl(), folder.resolve("job"), "--depth=1");
    job.git("checkout", "-q", "--detach");
    job.git("remote", "set-url", "origin", remote.httpUrl());
    job.env("BERTH_GIT_TOKEN", gitea.token());
  }

  private String refusal(int status, Object... arguments) {
    Programs.Result result = job.berth(arguments).run();
    assertThat(result.status()).as(result.stderr()).isEqualTo(status);
    assertThat(result.stdout() + result.stderr()).doesNotContain(gitea.token());
    return result.stderr();
  }

  @Test
  void pushesWithATokenAndThenFromNewerPolicies() throws Exception {
    assertThat(job.outcome("--push")).isEqualTo("pushed");
    job.assertCleanAndSound();
    assertThat(author.pull().git("rev-parse", "HEAD")).isEqualTo(job.git("rev-parse", "HEAD"));

    author.select("second").commit().push();
    assertThat(job.outcome("--push")).isEqualTo("pushed");
    assertThat(job.outcome("--push")).isEqualTo("unchanged");
    assertThat(author.pull().built()).contains("pool: second");
    author.berth("check").output();
    assertThat(author.git("log", "-p") + Sandbox.read(job.root())).doesNotContain(gitea.token());
  }

  @Test
  void pushesOverHttpsOnlyToAServerThatIsTrusted() throws Exception {
    try (TlsFront tls = new TlsFront(folder, remote.webUrl().getPort())) {
      job.git("remote", "set-url", "origin", tls.address() + remote.webUrl().getPath());
      assertThat(refusal(4, "publish", "--push")).contains("remote-failed");
      job.git("config", "http." + tls.address() + ".sslCAInfo", tls.certificate);
      assertThat(job.outcome("--push")).isEqualTo("pushed");
    }
  }

  @Test
  void gitAndTheApiUseTheProxyAndThePrivateAuthority() throws Exception {
    try (TlsFront proxy = TlsFront.asProxy(folder, remote.webUrl().getPort())) {
      // The proxy's own port speaks no TLS, so only a tunnel gets through.
      String url = proxy.address() + remote.webUrl().getPath();
      job.git("remote", "set-url", "origin", url);
      job.git("config", "http." + url + ".sslCAInfo", proxy.certificate);
      job.env("https_proxy", proxy.address().replace("https", "http"));
      job.env("no_proxy", null).env("NO_PROXY", null);
      assertThat(job.outcome(PULL_REQUEST)).isEqualTo("proposed");
      assertThat(remote.pullRequests("open")).hasSize(1);
    }
  }

  @Test
  void aPullRequestNeverRewritesABranchThatWasPublishedTo() throws Exception {
    String deployed = job.publish("--push", "--branch", "deploy").path("commit").asText();
    assertThat(
            refusal(
                1, "publish", "--pull-request", "--forge=gitea", "--pull-request-branch=deploy"))
        .contains("not-owned");
    assertThat(author.git("ls-remote", "origin", "deploy")).startsWith(deployed);
  }

  @Test
  void aFreshShallowCloneDescribesTheChangeAfterASquash() throws Exception {
    Gitea.Repository gitops = gitea.createRepository("squashed");
    job.publish("--repo", gitops.httpUrl());
    Clone synced = Clone.of(gitops.authenticatedUrl(), folder.resolve("synced"));
    synced.git("commit", "--amend", "-m", "No trailers");
    synced.git("push", "--force");
    author.berth("compile").output();
    author.commit().select("second").commit().write("notes", "2").commit().push();

    job = Clone.of(remote.authenticatedUrl(), folder.resolve("fresh"), "--depth=1");
    job.publish(PULL_REQUEST);
    job.publish("--repo", gitops.authenticatedUrl(), "--pull-request", "--forge=gitea");
    for (Gitea.Repository target : List.of(remote, gitops)) {
      assertThat(target.pullRequests("open"))
          .singleElement()
          .asString()
          .contains("loses nodeSelector `pool=first`", "gains nodeSelector `pool=second`");
    }
    assertThat(job.git("rev-list", "--count", "HEAD")).isEqualTo("1");
  }

  @Test
  void explainsAWrongTokenAndOneThatMayOnlyRead() {
    job.env("BERTH_GIT_TOKEN", "wrong");
    assertThat(refusal(4, "publish", "--push")).contains("remote-failed", "BERTH_GIT_TOKEN");
    job.env("BERTH_GIT_TOKEN", gitea.newToken("reader", "read:repository"));
    assertThat(refusal(4, "publish", "--push")).contains("push-rejected");
    job.assertCleanAndSound();
  }

  @Test
  void pushesOverSshOnlyToAKnownHost() throws Exception {
    job.git("remote", "set-url", "origin", remote.sshUrl());
    job.env("BERTH_GIT_TOKEN", null).env("BERTH_SSH_KEY", gitea.sshKey());
    job.write("../home/.ssh/config", "StrictHostKeyChecking no\n");
    assertThat(refusal(4, "publish", "--push")).contains("remote-failed", "known_hosts");
    String host = Files.readString(gitea.knownHosts()).split(" ", 2)[0];
    String otherKey = Files.readString(Path.of(gitea.sshKey() + ".pub"));
    job.write("../home/.ssh/known_hosts", host + " " + otherKey);
    assertThat(refusal(4, "publish", "--push")).contains("remote-failed");

    job.env("BERTH_SSH_KNOWN_HOSTS", gitea.knownHosts());
    assertThat(job.outcome("--push")).isEqualTo("pushed");
    assertThat(author.pull().built()).contains("pool: first");
  }

  @Test
  void pushesThroughTheUsersSshCommand() throws Exception {
    job.git("remote", "set-url", "origin", remote.sshUrl());
    job.env("GIT_SSH_COMMAND", "ssh -F none -oIdentitiesOnly=yes -i " + gitea.sshKey());
    job.write("../none", "").env("BERTH_SSH_KNOWN_HOSTS", folder.resolve("none"));
    assertThat(refusal(4, "publish", "--push")).contains("remote-failed");
    author.select("second").commit().push();
    job.env("BERTH_SSH_KNOWN_HOSTS", gitea.knownHosts());
    assertThat(job.outcome("--push")).isEqualTo("pushed");
    assertThat(author.pull().built()).contains("pool: second");
  }

  @Test
  void anotherRepositoryBuildsOnItsOwn() throws Exception {
    Gitea.Repository gitops = gitea.createRepository("gitops");
    JsonNode first = job.publish("--repo", gitops.authenticatedUrl());
    assertThat(first.path("repository").asText()).isEqualTo(gitops.httpUrl());
    author.write("bases/web/kustomization.yaml", "resources: [web.yaml]\nnamePrefix: my-\n");
    author.commit().push();
    job.publish("--repo", gitops.httpUrl());
    Clone synced = Clone.of(gitops.authenticatedUrl(), folder.resolve("synced"));
    assertThat(synced.built()).contains("pool: first", "name: my-web");
    synced.assertCleanAndSound();

    author.write(
        "bases/web/kustomization.yaml",
        "resources: [web.yaml]\nsecretGenerator: [{name: login, literals: [password=hunter2]}]\n");
    author.commit().push();
    assertThat(refusal(1, "publish", "--repo", gitops.httpUrl()))
        .contains("plaintext-secret")
        .doesNotContain("hunter2");
    assertThat(synced.pull().built()).doesNotContain("Secret");
  }

  @Test
  void keepsOnePullRequestForAProtectedBranch() throws Exception {
    remote.protect("main");
    assertThat(refusal(4, "publish", "--push")).contains("push-rejected", "--pull-request");
    gitea.api().send("DELETE", remote.apiPath() + "/branch_protections/main", Map.of());

    JsonNode opened = job.publish(PULL_REQUEST);
    assertThat(opened.path("outcome").asText()).isEqualTo("proposed");
    author.write("notes", "2").commit().push();
    JsonNode again = job.publish(PULL_REQUEST);
    assertThat(again.path("outcome").asText()).isEqualTo("already-proposed");
    assertThat(again.path("commit")).isEqualTo(opened.path("commit"));

    author.select("second").commit().push();
    assertThat(job.outcome(PULL_REQUEST)).isEqualTo("proposed");
    assertThat(remote.pullRequests("all")).singleElement().asString().contains("second");
    assertThat(author.pull().root().resolve("overlays")).doesNotExist();
    remote.merge(opened.at("/pullRequest/number").asLong());
    assertThat(author.pull().built()).contains("pool: second");
    assertThat(job.outcome(PULL_REQUEST)).isEqualTo("unchanged");

    author.select("third").commit().push();
    assertThat(job.outcome(PULL_REQUEST)).isEqualTo("proposed");
    author.select("second").commit().push();
    assertThat(job.outcome(PULL_REQUEST)).isEqualTo("withdrawn");
    assertThat(remote.pullRequests("closed")).hasSize(2);
  }

  @Test
  void aPullRequestsTextIsTheDiffSinceTheLastPublish() throws Exception {
    job.publish("--push");
    String published = job.git("rev-parse", "HEAD~1").substring(0, 10);
    author.pull().select("second").commit().push();
    job.publish(PULL_REQUEST);
    assertThat(remote.pullRequests("open"))
        .singleElement()
        .asString()
        .contains(
            "Placement since `" + published,
            "loses nodeSelector `pool=first`",
            "gains nodeSelector `pool=second`");

    // The trailer no longer says what the branch has.
    author.berth("compile").output();
    author.commit().select("third").commit().push();
    job.publish(PULL_REQUEST);
    assertThat(remote.pullRequests("open"))
        .singleElement()
        .asString()
        .contains("loses nodeSelector `pool=second`", "gains nodeSelector `pool=third`")
        .doesNotContain("pool=first");
  }

  @Test
  void theDiffStartsBehindAMergeInAnotherRepository() throws Exception {
    Gitea.Repository gitops = gitea.createRepository("described");
    Object[] options = {"--repo", gitops.httpUrl(), "--pull-request", "--forge", "gitea"};
    job.publish("--repo", gitops.httpUrl());
    author.select("second").commit().push();
    gitops.merge(job.publish(options).at("/pullRequest/number").asLong());
    author.select("third").commit().push();
    job.publish(options);

    assertThat(gitops.pullRequests("open"))
        .singleElement()
        .asString()
        .contains("loses nodeSelector `pool=second`", "gains nodeSelector `pool=third`");
  }

  @Test
  void aPullRequestInAnotherRepositoryKeepsAReviewersCommit() throws Exception {
    Gitea.Repository gitops = gitea.createRepository("reviewed");
    Object[] options = {"--repo", gitops.httpUrl(), "--pull-request", "--forge", "gitea"};
    job.publish("--repo", gitops.httpUrl());
    author.select("second").commit().push();
    String branch = job.publish(options).path("branch").asText();
    assertThat(job.outcome(options)).isEqualTo("already-proposed");

    Clone reviewer = Clone.of(gitops.authenticatedUrl(), folder.resolve("reviewer"), "-b", branch);
    String theirs = reviewer.write("fix", "1").commit().push().git("rev-parse", "HEAD");
    author.select("third").commit().push();
    assertThat(refusal(1, "publish", "--repo", gitops.httpUrl(), "--pull-request", "--forge=gitea"))
        .contains("not-owned");
    assertThat(reviewer.git("ls-remote", "origin", branch)).startsWith(theirs);
  }
}
