package berth.load.charts;

import berth.render.helm.Helm;
import java.nio.file.Path;
import java.util.Map;

/** What gets and renders charts. The revisions of one run share it, and so their renders. */
public final class ChartTools implements AutoCloseable {
  private final Helm helm;
  private final DownloadCache cache;
  final ChartDownloads charts;
  final GitDownloads repositories;
  final OwnRepository own;
  final LocalCharts local = new LocalCharts();

  /** {@code root} is the project root in the user's checkout. */
  public ChartTools(Path root, Map<String, String> environment) {
    this.helm = new Helm(environment);
    this.cache = new DownloadCache(environment);
    this.charts = new ChartDownloads(helm, cache);
    this.repositories = new GitDownloads(environment, helm, cache);
    this.own = new OwnRepository(root, environment);
  }

  public Helm helm() {
    return helm;
  }

  @Override
  public void close() {
    helm.close();
    cache.close();
  }
}
