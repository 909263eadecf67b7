package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ChartServer;
import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A range stays at its version, whatever the command, until {@code --update-charts}. */
class ChartLockIT {
  @AutoClose private final ChartServer server = new ChartServer();
  @TempDir Path folder;
  private ReleaseProject project;
  private Workspace files;
  private Path first;

  @BeforeEach
  void start() {
    project = new ReleaseProject(folder);
    first = server.add(project.user.pack("web", "1.0.0", "api"));
    files = deploy("1.x");
  }

  private Workspace deploy(String version) {
    return project.flux(
        "HelmRepository", "team", "url: '" + server.url() + "'", "chart: web, version: " + version);
  }

  private Path releaseNext() {
    project.emptyCache();
    return server.add(project.user.pack("web", "1.1.0", "api", "worker"));
  }

  @Test
  void everyCommandObeysItAndDiffShowsTheUpdate() {
    files.compile().succeeds();
    project.commit(files.root());
    Path next = releaseNext();

    files.run("check").succeeds();
    assertThat(files.run("explain", "test", "web").succeeds().out())
        .contains("web-api")
        .doesNotContain("worker");
    assertThat(files.run("diff", "--from", "HEAD").succeeds().out()).doesNotContain("worker");
    project.places(first, "api");
    assertThat(project.git(files.root(), "status", "--porcelain")).isEmpty();

    files.run("compile", "--update-charts").succeeds();
    project.places(next, "api", "worker");
    assertThat(files.run("diff", "--from", "HEAD").succeeds().out()).contains("web-worker");
  }

  @ParameterizedTest
  @CsvSource({
    "publish, project, main",
    "publish --branch deploy, project, deploy",
    "publish --push, home/origin.git, main",
    "publish --push --branch deploy, home/origin.git, deploy",
    "publish --push --repo ../home/other.git, home/other.git, main"
  })
  void publishObeysTheTargetsLock(String command, String target, String branch) {
    // The source's own lock stays behind where the overlays go elsewhere.
    if (!command.equals("publish --branch deploy")) {
      files.compile().succeeds();
    }
    project.pushToNewRemote();
    project.bareRepository("other.git");
    Path repository = folder.resolve(target);
    files.run(command.split(" ")).succeeds();
    String before = project.git(repository, "rev-parse", branch);
    Path next = releaseNext();

    files.run(command.split(" ")).succeeds();
    assertThat(project.git(repository, "rev-parse", branch)).isEqualTo(before);

    files.run((command + " --update-charts").split(" ")).succeeds();
    server.add(project.user.pack("web", "1.2.0", "third"));
    files.run(command.split(" ")).succeeds();
    project.assertPlaced(project.cloneOf(repository, branch), next, "api", "worker");
    assertThat(project.git(repository, "rev-parse", branch + "~1")).isEqualTo(before);
  }

  @Test
  void aPullRequestProposesTheUpdate() {
    try (Gitea gitea = Gitea.start()) {
      Gitea.Repository repository = gitea.createRepository("fleet");
      files.env("BERTH_GIT_TOKEN", gitea.token()).compile().succeeds();
      project.commit(files.root());
      project.git(files.root(), "push", repository.authenticatedUrl(), "main");
      project.git(files.root(), "remote", "add", "origin", repository.httpUrl());
      Await.until(
          "Gitea to see the push",
          () -> gitea.api().get(repository.apiPath()),
          found -> !found.get("empty").asBoolean());
      releaseNext();
      String command = "publish --push --pull-request --forge gitea";

      files.run(command.split(" ")).succeeds();
      assertThat(repository.pullRequests("all")).isEmpty();

      files.run((command + " --update-charts").split(" ")).succeeds();
      repository.merge(repository.pullRequests("open").get(0).get("number").asLong());
      project.git(files.root(), "pull", repository.authenticatedUrl(), "main");
      assertThat(project.pinned()).containsExactly("1.1.0");
    }
  }

  @Test
  void aPushFromAnOldCheckoutObeysTheRemotesLock() {
    files.compile().succeeds();
    Path remote = project.pushToNewRemote();
    Path old = project.cloneOf(remote, "main");
    Path next = releaseNext();
    files.run("publish", "--push", "--update-charts").succeeds();
    server.add(project.user.pack("web", "1.2.0", "third"));

    files.run("-C", old.toString(), "publish", "--push").succeeds();
    project.assertPlaced(project.cloneOf(remote, "main"), next, "api", "worker");
  }

  @Test
  void anEditedRangeIsResolvedAnewAndAnUnusedLockGoes() {
    files.compile().succeeds();
    releaseNext();
    deploy("^1.0.0").compile().succeeds();
    assertThat(project.pinned()).containsExactly("1.1.0");

    HelmUser.writeChart(files.root().resolve("vendor/web"), "web", "1.0.0", "api");
    project.with("vendoredCharts: vendor");
    deploy("1.x").compile().succeeds();
    assertThat(files.root().resolve(ReleaseProject.LOCK)).doesNotExist();
  }

  @Test
  void anEditedLockCannotPinWhatTheReleaseDoesNotAllow() {
    server.add(project.user.pack("web", "2.0.0", "other"));
    deploy("2.x").compile().succeeds();
    files.edit(ReleaseProject.LOCK, "2.x", "1.x");
    deploy("1.x").compile().isRefused("invalid-value").says("`2.0.0`");

    files.edit(ReleaseProject.LOCK, "1.x", "1.0.0");
    deploy("1.0.0").compile().isRefused("chart-changed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"digest: sha256:", "version: "})
  void anEditedLockCannotNameAFile(String field) {
    files.compile().succeeds();
    String lock = files.read(ReleaseProject.LOCK).replace("\"", "");
    files.write(
        ReleaseProject.LOCK, lock.replaceFirst(field + ".*", field + "../../../.." + first));
    files.compile().isRefused("invalid-value");
    files.run("compile", "--update-charts").succeeds();
  }

  @Test
  void aLockThatIsALinkIsNeitherReadNorWrittenThrough() throws IOException {
    files.compile().succeeds();
    Path outside = Files.writeString(folder.resolve("private"), "charts: [hunter2]");
    Path lock = files.root().resolve(ReleaseProject.LOCK);
    Files.delete(lock);
    Files.createSymbolicLink(lock, outside);

    Workspace.Run run = files.compile();
    assertThat(run.err() + run.out()).doesNotContain("hunter2");
    assertThat(outside).hasContent("charts: [hunter2]");
  }
}
