package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Charts and value files in another Git repository. */
class GitChartsIT {
  @AutoClose private static final Gitea gitea = Gitea.start();

  @TempDir Path folder;
  private ReleaseProject project;
  private Workspace other;
  private Gitea.Repository repository;
  private String url;
  private String firstCommit;

  @BeforeEach
  void start() {
    project = new ReleaseProject(folder);
    other = new Workspace(folder.resolve("other"));
    repository = gitea.createRepository("charts-" + UUID.randomUUID());
    url = repository.httpUrl();
    new Workspace(project.user.home())
        .write(".git-credentials", repository.authenticatedUrl() + "\n");
    configure("credential.helper", "store");
    firstCommit = release("v1.0.0", "api");
  }

  private void configure(String key, String value) {
    project.git(folder, "config", "--global", key, value);
  }

  private String release(String tag, String... pods) {
    HelmUser.writeChart(other.root().resolve("web"), "web", "1.0.0", pods);
    String commit = project.commit(other.root());
    project.git(other.root(), "tag", "--annotate", "--message=Release", tag);
    project.git(other.root(), "push", "--tags", url, "main");
    return commit;
  }

  private Workspace argo(String revision) {
    return project.argo(
        "repoURL: '%s', path: web, helm: {}, targetRevision: '%s'".formatted(url, revision));
  }

  private void places(String... pods) {
    project.places(project.user.pack("web", "1.0.0", pods), pods);
  }

  @Test
  void eachSortOfRevisionIsFound() {
    String second = release("v1.1.0", "api", "worker");
    project.git(other.root(), "push", url, "main:refs/heads/20270101", "main:refs/tags/v1.2.0-01");
    String third = release("v2.0.0", "api", "worker", "third");

    Map.of(
            "",
            third,
            "main",
            third,
            "v1.0.0",
            firstCommit,
            "1.*",
            second,
            "20270101",
            second,
            firstCommit,
            firstCommit,
            second.substring(0, 8),
            second)
        .forEach(
            (revision, commit) -> {
              argo(revision).compile().succeeds();
              assertThat(project.pinned()).as(revision).containsExactly(commit);
            });
    Map.of(
            "branch: main",
            third,
            "tag: v1.0.0",
            firstCommit,
            "commit: " + second,
            second,
            "name: refs/heads/main",
            third,
            "semver: <2.0.0",
            second)
        .forEach(
            (ref, commit) -> {
              String fields = "url: '%s', ref: {%s}".formatted(url, ref);
              project.flux("GitRepository", "charts", fields, "chart: ./web").compile().succeeds();
              assertThat(project.pinned()).as(ref).containsExactly(commit);
            });
    assertThat(argo("absent").compile().codes()).containsExactly("download-failed");
    argo("3.*").compile().isRefused("missing-chart");
  }

  @Test
  void aBranchStaysPinnedUntilAnUpdateAndThenNeedsNoServer() {
    argo("main").compile().succeeds();
    release("v1.1.0", "api", "worker");
    project.emptyCache();
    project.files.run("check").succeeds();

    project.files.run("compile", "--update-charts").succeeds();
    gitea.api().send("DELETE", repository.apiPath(), null).json();
    places("api", "worker");
  }

  @Test
  void aDamagedCopyIsFetchedAgain() {
    argo("main").compile().succeeds();
    FileUtils.listFiles(project.cache().toFile(), null, true).stream()
        .filter(file -> file.getName().equals("api.yaml"))
        .findFirst()
        .ifPresentOrElse(FileUtils::deleteQuietly, () -> fail("nothing is cached"));
    project.files.run("check").succeeds();
  }

  @Test
  void withoutGitsLoginItIsAnError() {
    configure("credential.helper", "");
    assertThat(argo("main").compile().says("could not read Username").codes())
        .containsExactly("download-failed");
  }

  @Test
  void valueFilesComeFromThereToo() {
    other.write("web/own.yaml", "api: {tolerations: [{key: own, operator: Exists}]}");
    other.write("config/shared.yaml", "worker: {tolerations: [{key: shared, operator: Exists}]}");
    release("v1.1.0", "api", "worker");
    project.argo(
        "repoURL: '%s', path: web, helm: {valueFiles: [own.yaml, $values/config/shared.yaml]}"
            .formatted(url),
        "repoURL: '%s', targetRevision: v1.1.0, ref: values".formatted(url));
    places("api", "worker");
    assertThat(project.values(project.files.root()).findValuesAsText("key"))
        .containsExactly("own", "code", "shared", "code");

    String chart = "chart: web, valuesFiles: [web/values.yaml, config/shared.yaml]";
    project.flux("GitRepository", "charts", "url: '" + url + "', ref: {branch: main}", chart);
    places("api", "worker");
    assertThat(project.values(project.files.root()).findValuesAsText("key"))
        .containsExactly("code", "shared", "code");
  }

  @Test
  void aTagOfItsOwnRepositoryIsDownloaded() {
    argo("v1.0.0");
    HelmUser.writeChart(project.files.root().resolve("web"), "web", "1.0.0", "newer");
    project.commit(project.files.root());
    project.git(project.files.root(), "remote", "add", "origin", url);
    places("api");
  }

  @Test
  void aLocalRepositoryIsRefused() {
    for (String local :
        List.of(
            other.root().toString(),
            "file://" + other.root(),
            "../other",
            "ext::true",
            "--upload-pack=true")) {
      url = local;
      argo("main").compile().isRefused("missing-chart");
    }
  }

  @Test
  void noFilterOrHookRuns() {
    other.write(".gitattributes", "* filter=mark\n");
    release("v1.1.0", "api");
    Path mark = folder.resolve("mark");
    Workspace hooks = new Workspace(folder.resolve("hooks"));
    for (String hook : List.of("post-checkout", "post-index-change", "reference-transaction")) {
      hooks.write(hook, "#!/bin/sh\ntouch " + mark + "\n");
    }
    Programs.command("chmod", "-R", "+x", hooks.root()).output();
    configure("core.hooksPath", hooks.root().toString());
    configure("filter.mark.smudge", "touch " + mark + "; cat");

    argo("main");
    places("api");
    assertThat(mark).doesNotExist();

    project.git(folder, "clone", url, "plain");
    assertThat(mark).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"web/templates/link.yaml", "web/linked.yaml", "linked.yaml"})
  void aLinkCannotLeadOut(String link) throws IOException {
    Path outside = Files.writeString(folder.resolve("private.yaml"), "password: hunter2\n");
    Files.createSymbolicLink(other.root().resolve(link), outside);
    release("v1.1.0", "api");
    project.argo("repoURL: '%s', path: web, helm: {valueFiles: [/%s]}".formatted(url, link));

    assertThat(project.files.compile().isRefused("outside-project").err())
        .doesNotContain("hunter2");
  }

  @Test
  void anEditedLockCannotReplaceACommitOrNameAFolder() {
    String second = release("v1.1.0", "api", "worker");
    argo(firstCommit).compile().succeeds();
    String lock = project.files.read(ReleaseProject.LOCK);
    for (String version : List.of(second, other.root().toString())) {
      project.files.write(
          ReleaseProject.LOCK, lock.replaceFirst("version: .*", "version: " + version));
      project.files.compile().isRefused("invalid-value");
    }
  }
}
