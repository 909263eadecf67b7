package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.charts.ChartLock.Pin;
import berth.load.charts.ChartSource.Published;
import berth.render.helm.Chart;
import berth.render.helm.Helm;
import berth.render.helm.Versions;
import berth.work.ScratchFolder;
import berth.yaml.TextFiles;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** Gets published charts with the real {@code helm pull}, and so with Helm's own credentials. */
public final class ChartDownloads {
  private static final String ARCHIVE = "chart.tgz";

  /** A chart, and the entry that the lock gets for it. */
  record Download(Chart chart, Pin pin) {}

  private final Helm helm;
  private final DownloadCache cache;
  private final DownloadMemo<Download> done = new DownloadMemo<>();

  public ChartDownloads(Helm helm, DownloadCache cache) {
    this.helm = helm;
    this.cache = cache;
  }

  Download get(Published source, Optional<Pin> pin, Position at) {
    return done.get(
        List.of(source, pin),
        at,
        () -> pin.isPresent() ? pinned(source, pin.get(), at) : anew(source, at));
  }

  private Download anew(Published source, Position at) {
    byte[] archive = pull(source, source.version(), at);
    Chart chart = Chart.unpack(archive, source.toString(), at);
    Pin pin =
        new Pin(
            source.repository(), source.name(), source.version(), chart.version(), digest(archive));
    keep(source, pin, archive);
    return new Download(chart, pin);
  }

  private Download pinned(Published source, Pin pin, Position at) {
    // An edited lock must not have berth prove a version that the cluster would never take.
    if (source.isRange()
        && Versions.best(source.version(), List.of(pin.version()), helm, at).isEmpty()) {
      throw pin.doesNotFit(at);
    }
    byte[] archive =
        cache
            .find(keyOf(source, pin))
            .map(folder -> TextFiles.bytes(folder.resolve(ARCHIVE), source.toString()))
            .orElse(new byte[0]);
    if (!digest(archive).equals(pin.digest())) {
      archive = pull(source, versionOf(source, pin), at);
      if (!digest(archive).equals(pin.digest())) {
        throw new Failure(
            Diagnostic.of(
                    Code.CHART_CHANGED,
                    at,
                    "%s %s in %s is not the chart that %s pins"
                        .formatted(
                            pin.name(), versionOf(source, pin), pin.repository(), ChartLock.FILE),
                    "Find out why it was replaced. To take the new one, run `berth compile"
                        + " --update-charts`.")
                .note("pinned: " + pin.digest())
                .note("found: " + digest(archive)));
      }
      keep(source, pin, archive);
    }
    return new Download(Chart.unpack(archive, source.toString(), at), pin);
  }

  private static String versionOf(Published source, Pin pin) {
    return source.isRange() ? pin.version() : source.version();
  }

  /** More than the digest, so that a lock cannot pick another chart out of the cache. */
  private static List<String> keyOf(Published source, Pin pin) {
    return List.of(source.repository(), source.name(), versionOf(source, pin), pin.digest());
  }

  private void keep(Published source, Pin pin, byte[] archive) {
    cache.add(keyOf(source, pin), folder -> new ScratchFolder(folder).write(ARCHIVE, archive));
  }

  private static String digest(byte[] archive) {
    return "sha256:" + DigestUtils.sha256Hex(archive);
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
          ? pull.fromRegistry(version)
          : pull.fromRepository(version);
    }
  }
}
