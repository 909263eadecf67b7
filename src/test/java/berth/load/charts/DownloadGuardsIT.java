package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ChartServer;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a base or a repository's index cannot make Helm do. */
class DownloadGuardsIT {
  @AutoClose private final ChartServer server = new ChartServer();
  @TempDir Path folder;
  private ReleaseProject project;
  private Path chart;

  @BeforeEach
  void start() {
    project = new ReleaseProject(folder);
    chart = server.add(project.user.pack("web", "1.0.0", "api"));
  }

  @ParameterizedTest
  @CsvSource({"index, 127.0.0.1", "index, 127.0.0.2", "redirect, 127.0.0.2", "base, 127.0.0.1"})
  void aLoginGoesOnlyToItsOwnServer(String namedBy, String address) {
    project
        .user
        .helm("repo", "add", "team", server.url(), "--username=me", "--password=secret")
        .output();
    server.requests().clear();
    try (ChartServer second = new ChartServer(address)) {
      second.add(chart);
      switch (namedBy) {
        case "index" -> server.add(chart, second.url());
        case "redirect" -> server.redirectArchivesTo(second);
        default -> project.chartApp(server.url(), "1.0.0").compile().succeeds();
      }
      project.chartApp(namedBy.equals("base") ? second.url() : server.url(), "1.0.0");
      project.places(chart, "api");

      assertThat(server.requests()).isNotEmpty().allMatch(ChartServer.Request::hasLogin);
      assertThat(second.requests()).isNotEmpty().noneMatch(ChartServer.Request::hasLogin);
    }
  }

  @Test
  void noPluginRuns() {
    Path mark = folder.resolve("mark");
    Workspace plugin = new Workspace(project.user.home().resolve("plugins/mark"));
    plugin.write("get", "#!/bin/sh\ntouch " + mark + "\n");
    plugin.write(
        "plugin.yaml",
        "{name: mark, version: 1.0.0, downloaders: [{command: get, protocols: [mark]}]}");
    Programs.command("chmod", "+x", plugin.root().resolve("get")).output();

    for (String url : List.of("mark://charts", "MARK://charts", "file://" + chart.getParent())) {
      project.chartApp(url, "1.0.0").compile().isRefused("missing-chart");
    }
    server.add(chart, "mark://charts");
    assertThat(project.chartApp(server.url(), "1.0.0").compile().codes())
        .containsExactly("download-failed");
    assertThat(mark).doesNotExist();

    project.user.helm("pull", "--repo", server.url(), "web").in(folder).run();
    assertThat(mark).exists();
  }
}
