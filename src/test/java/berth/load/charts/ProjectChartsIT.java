package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ChartServer;
import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Charts and value files that are in the project, and their dependencies. */
class ProjectChartsIT {
  private static final String ELSEWHERE = "https://git.example.invalid/team/fleet.git";

  @TempDir Path folder;
  private ReleaseProject project;
  private Workspace files;
  private Path chart;

  @BeforeEach
  void start() {
    project = new ReleaseProject(folder);
    files = project.files;
    chart = files.root().resolve("charts/web");
    HelmUser.writeChart(chart, "web", "1.0.0", "api");
  }

  @ParameterizedTest
  @CsvSource({"false, 1.1.0, 'api,db,queue,replica'", "true, 1.0.0, 'api,db,queue'"})
  void dependenciesAreThoseThatHelmBuilds(boolean locked, String version, String pods) {
    try (ChartServer server = new ChartServer()) {
      server.add(project.user.pack("store", "1.0.0", "db"));
      project.user.helm("repo", "add", "team", server.url()).output();
      HelmUser.writeChart(files.root().resolve("charts/bus"), "bus", "0.1.0", "queue");
      files.edit(
          "charts/web/Chart.yaml",
          "name:",
          """
          dependencies:
            - {name: store, version: 1.x, repository: '%s'}
            - {name: bus, version: 0.1.0, repository: 'file://../bus', alias: events}
          name:\
          """
              .formatted(server.url()));
      if (locked) {
        project.user.helm("dependency", "update", chart).output();
        Programs.command("rm", "-r", chart.resolve("charts")).output();
      }
      server.add(project.user.pack("store", "1.1.0", "db", "replica"));

      project.chartApp("chart: charts/web").compile().succeeds();

      assertThat(project.pinned()).containsExactly(version);
      project.user.helm("dependency", "build", chart).output();
      project.assertPlaced(files.root(), chart, pods.split(",", -1));
    }
  }

  @ParameterizedTest
  @CsvSource({"1.x, 1.10.0", "~1.2, 1.2.0", "'', 1.10.0", ">=2.0.0-0, 2.0.0-rc.1"})
  void aVendoredArchiveIsChosenByRange(String range, String chosen) throws IOException {
    for (String version : List.of("1.2.0", "1.10.0", "2.0.0-rc.1")) {
      Path archive = project.user.pack("web", version, "pod" + version.replaceAll("\\W", ""));
      FileUtils.copyFileToDirectory(archive.toFile(), files.root().resolve("vendor").toFile());
    }
    project
        .with("vendoredCharts: vendor")
        .flux(
            "HelmRepository",
            "team",
            "url: 'https://charts.example.invalid'",
            "chart: web, version: '" + range + "'");

    project.places(
        files.root().resolve("vendor/web-" + chosen + ".tgz"),
        "pod" + chosen.replaceAll("\\W", ""));
    assertThat(files.root().resolve(ReleaseProject.LOCK)).doesNotExist();
  }

  @Test
  void anotherRepositoryIsReadFromItsCopy() {
    project.with("repositories: {'" + ELSEWHERE + "': charts}");
    project.argo("repoURL: '" + ELSEWHERE + "', path: web, targetRevision: v1.0.0");
    project.places(chart, "api");
  }

  @ParameterizedTest
  @CsvSource({"argo, ''", "argo, sub/", "flux, ''", "flux, sub/"})
  void itsOwnRepositoryIsTheCheckout(String tool, String below) {
    ReleaseProject inner = new ReleaseProject(folder, "top/" + below);
    Path own = inner.files.root().resolve("charts/web");
    HelmUser.writeChart(own, "web", "1.0.0", "api");
    if (tool.equals("argo")) {
      inner.argo("repoURL: '%s', path: %scharts/web".formatted(ELSEWHERE, below));
    } else {
      String url = "url: 'ssh://git@mirror.example.invalid/fleet', ref: {branch: main}";
      inner.flux("GitRepository", "flux-system", url, "chart: ./" + below + "charts/web");
    }
    Path top = folder.resolve("top");
    inner.commit(top);
    inner.git(top, "remote", "add", "origin", "git@git.example.invalid:team/fleet");
    HelmUser.writeChart(own, "web", "1.0.0", "api", "worker");

    inner.places(own, "api", "worker");
    assertThat(inner.files.run("diff", "--from", "HEAD").succeeds().out()).contains("web-worker");
  }

  @ParameterizedTest
  @CsvSource({
    "edit, config/web.yaml",
    "edit, charts/web/values.yaml",
    "edit, charts/web/templates/new.yaml",
    "delete, charts/web/templates/api.yaml"
  })
  void anUncommittedFileStopsAPush(String change, String path) throws IOException {
    HelmUser.writeChart(chart, "web", "1.0.0", "api", "worker");
    files.write("config/web.yaml", "a: b\n");
    project.chartApp("chart: charts/web, values: [config/web.yaml]");
    Path remote = project.pushToNewRemote();
    if (change.equals("delete")) {
      Files.delete(files.root().resolve(path));
    } else {
      Files.writeString(
          files.root().resolve(path),
          "# Edited\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }

    files.run("publish", "--push").isRefused("uncommitted-source").says(path);
    files
        .run("publish", "--push", "--allow-uncommitted")
        .isRefused("uncommitted-source")
        .says(path);
    assertThat(project.git(remote, "rev-list", "--count", "main")).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"--branch, deploy, origin.git, deploy", "--repo, ../home/other.git, other.git, main"})
  void valueFilesAreNotCopied(String option, String value, String target, String branch) {
    files.write("charts/web/secrets.yaml", "password: hunter2\n");
    project.with("repositories: {'" + ELSEWHERE + "': charts}");
    project.argo("repoURL: '" + ELSEWHERE + "', path: web, helm: {valueFiles: [secrets.yaml]}");
    project.pushToNewRemote();
    project.bareRepository("other.git");

    files.run("publish", "--push", option, value).succeeds();

    Path clone = project.cloneOf(project.user.home().resolve(target), branch);
    project.assertPlaced(clone, chart, "api");
    assertThat(project.git(clone, "log", "--patch")).doesNotContain("hunter2");
  }
}
