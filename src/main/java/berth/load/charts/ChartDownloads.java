package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.charts.ChartLock.Pin;
import berth.load.charts.ChartSource.Published;
import berth.render.helm.Chart;
import berth.render.helm.Helm;
import berth.work.Memo;
import berth.work.ScratchFolder;
import berth.yaml.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/** Gets published charts with the real {@code helm pull}, and so with Helm's own credentials. */
public final class ChartDownloads {
  private static final String ARCHIVE = "chart.tgz";

  /** A chart, and the entry that the lock gets for it. */
  record Download(Chart chart, Pin pin) {}

  private final Helm helm;
  private final DownloadCache cache;
  private final Memo<List<Object>, Download> done = new Memo<>();

  public ChartDownloads(Helm helm, DownloadCache cache) {
    this.helm = helm;
    this.cache = cache;
  }

  Download get(Published source, Optional<Pin> pin, Position at) {
    return done.get(
        List.of(source, pin),
        () -> pin.isPresent() ? pinned(source, pin.get(), at) : anew(source, at));
  }

  private Download anew(Published source, Position at) {
    byte[] archive = pull(source, source.version(), at);
    Chart chart = Chart.unpack(archive, source.toString(), at);
    Pin pin =
        new Pin(
            source.repository(), source.name(), source.version(), chart.version(), digest(archive));
    keep(pin, archive);
    return new Download(chart, pin);
  }

  private Download pinned(Published source, Pin pin, Position at) {
    Path file = cache.placeOf(pin.repository(), pin.digest()).resolve(ARCHIVE);
    byte[] archive =
        Files.isRegularFile(file) ? TextFiles.bytes(file, source.toString()) : new byte[0];
    if (!digest(archive).equals(pin.digest())) {
      archive = pull(source, isDigest(source.version()) ? source.version() : pin.version(), at);
      if (!digest(archive).equals(pin.digest())) {
        throw new Failure(
            Diagnostic.of(
                    Code.CHART_CHANGED,
                    at,
                    "%s %s in %s is not the chart that %s pins"
                        .formatted(pin.name(), pin.version(), pin.repository(), ChartLock.FILE),
                    "Find out why it was replaced. To take the new one, run `berth compile"
                        + " --update-charts`.")
                .note("pinned: " + pin.digest())
                .note("found: " + digest(archive)));
      }
      keep(pin, archive);
    }
    return new Download(Chart.unpack(archive, source.toString(), at), pin);
  }

  private void keep(Pin pin, byte[] archive) {
    Path place = cache.placeOf(pin.repository(), pin.digest());
    Path file = place.resolve(ARCHIVE);
    if (Files.exists(file) && !Arrays.equals(archive, TextFiles.bytes(file, pin.name()))) {
      FileUtils.deleteQuietly(place.toFile());
    }
    cache.add(place, folder -> new ScratchFolder(folder).write(ARCHIVE, archive));
  }

  private static String digest(byte[] archive) {
    return "sha256:" + DigestUtils.sha256Hex(archive);
  }

  private static boolean isDigest(String version) {
    return version.startsWith("sha256:");
  }

  private byte[] pull(Published source, String version, Position at) {
    // Any other scheme would pick one of Helm's plugins to run.
    if (!source.repository().matches("(https?://|oci://|@|alias:)\\S+")
        || !source.name().matches("\\w[\\w./-]*")) {
      throw new Failure(
          Code.MISSING_CHART,
          at,
          "berth cannot download " + source + ": it takes only https, http and oci addresses",
          "Put the chart under `vendoredCharts`.");
    }
    try (ScratchFolder scratch = ScratchFolder.create()) {
      HelmPull pull = new HelmPull(helm.program(at), scratch, source, at);
      return source.repository().startsWith("oci://")
          ? pull.fromRegistry(
              isDigest(version) ? "@" + version : "", isDigest(version) ? "" : version)
          : pull.fromRepository(version);
    }
  }
}
