package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.render.helm.Helm;
import berth.render.helm.Versions;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** The charts under a project's {@code vendoredCharts}, as folders or archives. */
final class VendoredCharts {
  private final ProjectFiles project;
  private final Helm helm;
  private final LocalCharts charts;

  VendoredCharts(ProjectFiles project, Helm helm, LocalCharts charts) {
    this.project = project;
    this.helm = helm;
    this.charts = charts;
  }

  /** The highest version that fits. */
  Optional<Path> find(Node folder, String name, String version, Position at) {
    Map<String, Path> byVersion = versionsOf(folder, name);
    return Versions.best(
            Versions.isTagOrDigest(version) || version.equals("*") ? "" : version,
            List.copyOf(byVersion.keySet()),
            helm,
            at)
        .map(byVersion::get);
  }

  Map<String, Path> versionsOf(Node folder, String name) {
    Path top =
        project
            .find(project.root(), folder.text(), folder.position())
            .filter(Files::isDirectory)
            .orElseThrow(
                () ->
                    new Failure(
                        Code.MISSING_CHART,
                        folder.position(),
                        "there is no folder `" + folder.text() + "`",
                        "Create it, or correct `vendoredCharts`."));
    Map<String, Path> byVersion = new TreeMap<>();
    for (Path path : entries(top, 2, folder.position())) {
      Node metadata = charts.metadata(project, path, folder.position());
      if (metadata.get("name").text().equals(name)) {
        byVersion.putIfAbsent(metadata.get("version").text(), path);
      }
    }
    return byVersion;
  }

  private List<Path> entries(Path folder, int depth, Position at) {
    List<Path> found = new ArrayList<>();
    for (String name :
        new TreeSet<>(List.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0])))) {
      Optional<Path> path =
          name.startsWith(".") ? Optional.empty() : project.find(folder, name, at);
      if (path.isEmpty()) {
        continue;
      }
      if (name.endsWith(".tgz") || Files.exists(path.get().resolve(Chart.METADATA))) {
        found.add(path.get());
      } else if (depth > 1 && Files.isDirectory(path.get())) {
        found.addAll(entries(path.get(), depth - 1, at));
      }
    }
    return found;
  }
}
