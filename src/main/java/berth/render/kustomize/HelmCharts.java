package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps Kustomize's {@code helmCharts} to rendering. Kustomize hands their fields to Helm's command
 * line, where a pull request could use them to run a program or read any chart on the machine.
 */
final class HelmCharts {
  private static final String DEFAULT_HOME = "charts";

  private HelmCharts() {}

  /** Checks one {@code helm...} field of a kustomization, and returns the local charts' files. */
  static List<String> files(ProjectFiles project, Path folder, String field, Node value) {
    if (field.equals("helmchartinflationgenerator")) {
      throw unsafe(value, "`helmChartInflationGenerator` can name the program to run");
    }
    List<String> files = new ArrayList<>(filesUnder(project, folder, DEFAULT_HOME, value));
    Nodes.walk(
        value,
        (path, node) -> {
          String key =
              path.size() > 1 && field.equals("helmcharts")
                  ? path.get(1)
                  : path.isEmpty() ? "" : path.get(0);
          key = key.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
          if (!key.equals("valuesinline") && node instanceof Node.Scalar) {
            check(key, node);
            if (key.equals("charthome")) {
              files.addAll(filesUnder(project, folder, node.text(), node));
            }
          }
        });
    return files;
  }

  private static void check(String key, Node value) {
    String text = value.text();
    if (key.equals("confighome")) {
      throw unsafe(value, "`configHome` lets Helm load plugins from the repository");
    }
    if (text.startsWith("-")) {
      throw unsafe(value, "Helm would take this value for an option");
    }
    boolean namesChart = key.equals("name") || key.equals("version");
    if (text.startsWith("/")
        || text.toLowerCase(Locale.ROOT).contains("file://")
        || (namesChart && text.contains(".."))) {
      throw unsafe(value, "this value can reach files outside the project");
    }
  }

  private static List<String> filesUnder(ProjectFiles project, Path folder, String home, Node at) {
    boolean absentDefault = home.equals(DEFAULT_HOME) && !Files.exists(folder.resolve(home));
    Optional<Path> charts =
        absentDefault ? Optional.empty() : project.find(folder, home, at.position());
    List<String> files = new ArrayList<>();
    if (charts.isEmpty()) {
      return files;
    }
    try (Stream<Path> all = Files.walk(charts.get(), FileVisitOption.FOLLOW_LINKS)) {
      all.filter(Files::exists)
          .forEach(
              path -> {
                project.confine(ProjectFiles.real(path), project.name(path), at.position());
                if (Files.isRegularFile(path)) {
                  files.add(project.name(path));
                }
              });
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies the base, because Kustomize downloads charts into it. Returns the copy's folder. */
  static Path stage(ProjectFiles project, BaseTree tree, Path copy) throws IOException {
    for (String name : tree.files()) {
      Path file = project.root().resolve(name);
      if (tree.usesHelm() && name.matches("(?i).*(\\.ya?ml|\\.json|Kustomization)")) {
        refuseGeneratorConfig(project.read(file));
      }
      Files.createDirectories(copy.resolve(name).resolveSibling("."));
      Files.copy(file, copy.resolve(name));
    }
    return copy.resolve(project.name(tree.folder()));
  }

  private static void refuseGeneratorConfig(Source source) {
    if (source.text().contains("HelmChartInflationGenerator")) {
      throw unsafe(
          new Node.Missing(source.start()), "a HelmChartInflationGenerator escapes these checks");
    }
  }

  static Failure unsafe(Node at, String reason) {
    return new Failure(
        Code.UNSAFE_BASE,
        at.position(),
        "berth will not build this: " + reason,
        "Use a path inside the project, or a plain `helmCharts` entry.");
  }
}
