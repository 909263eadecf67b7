package berth.load;

import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.charts.ChartSource;
import berth.load.charts.GitRevision;
import berth.load.charts.RegionCharts;
import berth.render.Manifest;
import berth.render.PathGlob;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.yaml.Node;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/** Finds the files that an Application's {@code valueFiles} and {@code fileParameters} name. */
record ArgoFiles(
    Manifest application, ChartSource source, Optional<Chart> chart, RegionCharts charts) {

  /** A set of files to look in. */
  private interface Place {
    Optional<Source> read(String path);

    List<String> filesUnder(String folder);
  }

  private record Reference(Optional<Place> place, String path) {}

  /** Hands over each file in Argo CD's order, or nothing in place of one that is out of reach. */
  void forEach(
      List<Node> names,
      UnaryOperator<String> expand,
      boolean mayLack,
      BiConsumer<Node, Optional<Source>> take) {
    Set<String> seen = new HashSet<>();
    Set<String> explicit = new HashSet<>();
    List<Reference> references =
        names.stream().map(name -> locate(expand.apply(name.text()), name.position())).toList();
    references.forEach(reference -> explicit.add(reference.path()));
    for (int i = 0; i < names.size(); i++) {
      Node name = names.get(i);
      Reference reference = references.get(i);
      if (reference.place().isEmpty()) {
        take.accept(name, Optional.empty());
        continue;
      }
      Place place = reference.place().get();
      boolean glob = PathGlob.isGlob(reference.path());
      List<String> paths = glob ? matches(place, reference.path()) : List.of(reference.path());
      boolean any = false;
      for (String path : paths) {
        Optional<Source> file = place.read(path);
        any |= file.isPresent();
        String origin =
            name.text().startsWith("$") ? StringUtils.substringBefore(name.text(), '/') : "";
        if (file.isPresent() && !(glob && explicit.contains(path)) && seen.add(origin + path)) {
          take.accept(name, file);
        }
      }
      if (!any && !mayLack) {
        throw ValueFiles.missing(name);
      }
    }
  }

  private static List<String> matches(Place place, String glob) {
    return place.filesUnder(PathGlob.folderOf(glob)).stream().filter(PathGlob.of(glob)).toList();
  }

  private Reference locate(String name, Position at) {
    if (name.contains("://")) {
      return new Reference(Optional.empty(), name);
    }
    if (name.startsWith("$")) {
      String ref = StringUtils.substringBefore(name.substring(1), '/');
      Optional<Place> place =
          application.node().get("spec", "sources").items().stream()
              .filter(other -> other.get("ref").text().equals(ref))
              .findFirst()
              .flatMap(
                  other ->
                      inGit(
                          GitRevision.guess(
                              other.get("repoURL").text(), other.get("targetRevision").text()),
                          at));
      return new Reference(place, normalized(StringUtils.substringAfter(name, '/')));
    }
    if (source instanceof ChartSource.InGit git && chart.isPresent()) {
      Optional<Place> place = inGit(git.revision(), at);
      if (place.isPresent()) {
        return new Reference(
            place, normalized(name.startsWith("/") ? name : git.path() + "/" + name));
      }
    }
    String path = normalized(name);
    return new Reference(
        path.startsWith("../") ? Optional.empty() : chart.map(ArgoFiles::inChart), path);
  }

  private static String normalized(String path) {
    return ProjectFiles.join(Path.of(""), StringUtils.stripStart(path, "/"))
        .map(Path::toString)
        .orElse("");
  }

  /** A release that is not rendered downloads nothing. */
  private Optional<Place> inGit(GitRevision revision, Position at) {
    return (chart.isPresent() ? charts.tree(revision, at) : charts.localTree(revision, at))
        .map(
            tree ->
                new Place() {
                  @Override
                  public Optional<Source> read(String path) {
                    return tree.source(path, at);
                  }

                  @Override
                  public List<String> filesUnder(String folder) {
                    return tree.filesUnder(folder, at);
                  }
                });
  }

  private static Place inChart(Chart chart) {
    return new Place() {
      @Override
      public Optional<Source> read(String path) {
        return chart.text(path).map(text -> Source.derivedFrom(chart.name() + "/" + path, text));
      }

      @Override
      public List<String> filesUnder(String folder) {
        return List.copyOf(chart.paths());
      }
    };
  }
}
