package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way to name a published chart, against Gitea's Helm repository and OCI registry. */
class PrivateChartsIT {
  @AutoClose private static final Gitea gitea = Gitea.start();
  @TempDir static Path shared;
  private static Gitea.Charts charts;
  private static HelmUser author;
  private static Path first;
  private static Path second;
  private static String firstDigest;

  @TempDir Path folder;
  private ReleaseProject project;

  @BeforeAll
  static void publish() throws IOException {
    charts = gitea.createCharts("team");
    author = new HelmUser(shared);
    logIn(author);
    first = author.pack("web", "1.0.0", "api");
    second = author.pack("web", "1.1.0+build", "api", "worker");
    charts.upload(first);
    charts.upload(second);
    firstDigest = push(first, charts.ociUrl());
    push(second, charts.ociUrl());
    push(author.pack("web", "2.0.0", "other"), charts.ociUrl());
    push(first, charts.ociUrl() + "/tags");
    charts.tag("tags/web", "1.0.0", "v1.0.0");
  }

  private static String push(Path archive, String to) {
    Programs.Result pushed = author.helm("push", "--plain-http", archive, to).run();
    assertThat(pushed.status()).as(pushed.stderr()).isZero();
    return (pushed.stdout() + pushed.stderr()).replaceFirst("(?s).*(sha256:\\w+).*", "$1");
  }

  private static void logIn(HelmUser user) {
    String name = "--username=" + Gitea.USER;
    String password = "--password=" + gitea.token();
    user.helm("repo", "add", "team", charts.httpUrl() + "/", name, password).output();
    user.helm("registry", "login", "--plain-http", charts.registry(), name, password).output();
  }

  @BeforeEach
  void start() {
    project = new ReleaseProject(folder);
  }

  private void deploy(String way, String version) {
    String url = way.endsWith("oci") ? charts.ociUrl() : charts.httpUrl();
    switch (way) {
      case "flux-http", "flux-oci" ->
          project.flux(
              "HelmRepository",
              "team",
              "url: '%s', type: %s".formatted(url, way.endsWith("oci") ? "oci" : "default"),
              "chart: web, version: '" + version + "'");
      case "argo-http", "argo-oci" ->
          project.argo(
              "repoURL: '%s', chart: web, targetRevision: '%s'"
                  .formatted(url.replace("oci://", ""), version));
      default -> project.chartApp(url, version);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flux-http", "flux-oci", "argo-http", "argo-oci", "app-http", "app-oci"})
  void aRangeIsDownloadedWithHelmsLoginAndNotWithout(String way) {
    deploy(way, "1.x");
    Workspace.Run refused = project.files.compile().says("helm registry login", "the cause: ");
    assertThat(refused.codes()).containsExactly("download-failed");
    assertThat(project.files.files("overlays")).isEmpty();

    logIn(project.user);
    project.places(second, "api", "worker");
    assertThat(project.pinned()).containsExactly("1.1.0+build");

    project.emptyCache();
    project.files.run("check").succeeds();
  }

  @ParameterizedTest
  @CsvSource({
    "web, tag: 1.0.0",
    "web, semver: <1.1.0",
    "web, digest: DIGEST",
    "tags/web, tag: v1.0.0"
  })
  void anOciRepositoryNamesItsChart(String path, String ref) {
    logIn(project.user);
    String fields = "url: '%s/%s', ref: {%s}".formatted(charts.ociUrl(), path, ref);
    project.flux("OCIRepository", "web", fields.replace("DIGEST", firstDigest), "");
    project.places(first, "api");

    project.emptyCache();
    project.files.run("check").succeeds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tag: latest", ""})
  void aTagThatIsNoVersionIsNotGuessed(String ref) {
    String fields = "url: '%s/web', ref: {%s}".formatted(charts.ociUrl(), ref);
    project
        .flux("OCIRepository", "web", fields, "")
        .compile()
        .isRefused("missing-chart")
        .says("web latest");
  }

  @Test
  void aTagThatIsPushedAgainIsRefusedUntilAnUpdate() {
    logIn(project.user);
    String url = charts.ociUrl() + "/moving";
    push(first, url);
    project.chartApp(url, "1.0.0").compile().succeeds();
    Path replaced = author.pack("web", "1.0.0", "api", "extra");
    push(replaced, url);
    project.emptyCache();

    project.files.compile().isRefused("chart-changed");
    project.files.run("compile", "--update-charts").succeeds();
    project.places(replaced, "api", "extra");
  }

  @Test
  void aLoginInTheAddressReachesNeitherTheLockNorAMessage() {
    String url = charts.httpUrl().replace("://", "://" + Gitea.USER + ":" + gitea.token() + "@");
    Workspace.Run refused = project.chartApp(url, "1.0.0").run("check", "--format", "json");
    assertThat(refused.out()).contains("download-failed").doesNotContain(gitea.token());

    logIn(project.user);
    project.places(first, "api");
    assertThat(project.files.files("overlays").toString()).doesNotContain(gitea.token());
  }
}
