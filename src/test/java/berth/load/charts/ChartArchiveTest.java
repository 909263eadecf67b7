package berth.load.charts;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.testing.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.input.NullInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Archives that are refused before Helm sees them. */
class ChartArchiveTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"web/../../out", "../out", "/web/out", "web\\..\\..\\out"})
  void aPathThatLeavesTheChart(String name) throws IOException {
    compile(new TarArchiveEntry(name, true)).isRefused("missing-chart").says("leaves the chart");
  }

  @ParameterizedTest
  @ValueSource(bytes = {TarConstants.LF_SYMLINK, TarConstants.LF_LINK})
  void aLink(byte sort) throws IOException {
    TarArchiveEntry link = new TarArchiveEntry("web/values.yaml", sort);
    link.setLinkName("../../private");
    compile(link).isRefused("missing-chart").says("holds a link");
  }

  @ParameterizedTest
  @CsvSource({"web/large, 0", "beside, 0", "././@LongLink, L"})
  void aHugeExpansion(String name, char sort) throws IOException {
    TarArchiveEntry large = new TarArchiveEntry(name, (byte) sort);
    large.setSize(101 << 20);
    compile(large).isRefused("limit-exceeded");
  }

  @Test
  void aFileBelowAFile() throws IOException {
    compile(new TarArchiveEntry("web/Chart.yaml/below")).isRefused("missing-chart");
  }

  private Workspace.Run compile(TarArchiveEntry entry) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(archive))) {
      byte[] metadata = "{apiVersion: v2, name: web, version: 1.0.0}".getBytes(UTF_8);
      TarArchiveEntry first = new TarArchiveEntry("web/Chart.yaml");
      first.setSize(metadata.length);
      tar.putArchiveEntry(first);
      tar.write(metadata);
      tar.closeArchiveEntry();
      tar.putArchiveEntry(entry);
      new NullInputStream(entry.getSize()).transferTo(tar);
      tar.closeArchiveEntry();
    }
    return new ReleaseProject(folder)
        .chartApp("chart: web.tgz")
        .write("web.tgz", archive.toByteArray())
        .compile();
  }
}
