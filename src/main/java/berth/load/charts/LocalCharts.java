package berth.load.charts;

import berth.diagnostic.Position;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.render.helm.ValueLayers.ValueFile;
import berth.work.Memo;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads each chart on disk once, however many releases use it. */
final class LocalCharts {
  private record Read(Chart chart, List<String> files) {}

  private final Memo<Path, Read> charts = new Memo<>();
  private final Memo<Path, Node> metadata = new Memo<>();

  /** {@code read} is told each of its files. */
  Chart get(ProjectFiles files, Path path, Consumer<String> read, Position at) {
    Read found =
        charts.get(
            path,
            () -> {
              List<String> names = new ArrayList<>();
              return new Read(Chart.read(files, path, names::add, at), names);
            });
    found.files().forEach(read);
    return found.chart();
  }

  Node metadata(ProjectFiles files, Path path, Position at) {
    return metadata.get(
        path,
        () ->
            Files.isDirectory(path)
                ? ValueFile.read("", files.read(files.find(path, Chart.METADATA, at).orElseThrow()))
                    .values()
                : get(files, path, name -> {}, at).metadata());
  }
}
