package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ChartServer;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs with a server that is down or changed, and with a cache that is damaged. */
class ChartCacheIT {
  @AutoClose private final ChartServer server = new ChartServer();
  @TempDir Path folder;
  private ReleaseProject project;
  private Path chart;

  @BeforeEach
  void start() {
    project = new ReleaseProject(folder);
    chart = server.add(project.user.pack("web", "1.0.0", "api"));
    project.chartApp(server.url(), "1.x");
  }

  @Test
  void aSecondRunNeedsNoServer() {
    project.places(chart, "api");
    server.stop();

    project.files.run("check").succeeds();
    assertThat(project.files.run("compile", "--update-charts").codes())
        .containsExactly("download-failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "oci"})
  void aDeadServerIsAnError(String scheme) {
    server.stop();
    Workspace.Run run = project.chartApp(server.url().replace("http", scheme), "1.x").compile();
    assertThat(run.says("connection refused").codes()).containsExactly("download-failed");
    assertThat(run.status()).isNotZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "oci"})
  void aHangingServerIsGivenUpOnOnceForAllReleases(String scheme) {
    server.hang();
    String app = "chart: {repo: '%s', name: web}".formatted(server.url().replace("http", scheme));
    project.chartApp(app + "}, two: {" + app + "}, three: {" + app).env("BERTH_HELM_TIMEOUT", "3");

    assertThat(project.files.compile().says("BERTH_HELM_TIMEOUT").codes())
        .containsOnly("timed-out");
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aReplacedArchiveIsRefusedUntilAnUpdate() {
    project.files.compile().succeeds();
    Path replaced = server.add(project.user.pack("web", "1.0.0", "api", "extra"));
    project.emptyCache();

    project.files.compile().isRefused("chart-changed").says("pinned: sha256:");
    project.files.run("compile", "--update-charts").succeeds();
    project.places(replaced, "api", "extra");
  }

  @Test
  void aDamagedEntryIsDownloadedAgain() throws IOException {
    project.files.compile().succeeds();
    Path cached =
        FileUtils.listFiles(project.cache().toFile(), new String[] {"tgz"}, true)
            .iterator()
            .next()
            .toPath();
    Files.writeString(cached, "damaged");

    project.files.run("check").succeeds();
    assertThat(cached).hasSameBinaryContentAs(chart);
  }

  @Test
  void aReadOnlyCacheIsReadAndStopsNoDownload() {
    project.files.compile().succeeds();
    Path next = server.add(project.user.pack("web", "1.1.0", "api", "worker"));
    Programs.command("chmod", "-R", "a-w", project.user.home()).output();
    try {
      server.requests().clear();
      withoutRootsRights("check");
      assertThat(server.requests()).isEmpty();

      withoutRootsRights("compile", "--update-charts");
      assertThat(project.cache().toFile().list()).hasSize(1);
    } finally {
      Programs.command("chmod", "-R", "u+w", project.user.home()).output();
    }
    project.assertPlaced(project.files.root(), next, "api", "worker");
  }

  /** Root may write to a read-only folder. */
  private void withoutRootsRights(String... arguments) {
    List<Object> command = new ArrayList<>();
    if (Programs.isRoot()) {
      command.addAll(List.of("setpriv", "--bounding-set=-dac_override"));
    }
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "berth.cli.Main"));
    command.addAll(List.of("-C", project.files.root()));
    command.addAll(List.of(arguments));
    Programs.command(command)
        .env(project.user.environment())
        .env("CLASSPATH", System.getProperty("java.class.path"))
        .output();
  }
}
