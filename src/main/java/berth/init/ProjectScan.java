package berth.init;

import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.inventory.input.ImportedFiles;
import berth.pipeline.Project;
import berth.render.GeneratedText;
import berth.render.helm.Chart;
import berth.render.kustomize.BaseReader;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** What there is under the project root that could be deployed, from one walk. */
final class ProjectScan extends SimpleFileVisitor<Path> {
  private static final Set<String> NOT_OURS = Set.of("node_modules", "vendor", "target");
  private static final Pattern MANIFEST =
      Pattern.compile("(?m)(^|[{,] ?)apiVersion: *[\"']?(?!berth/|kustomize\\.config)\\w");

  private final Project project;
  private final BaseReader reader;
  private final Set<Path> kustomizations = new TreeSet<>();
  private final Set<Path> components = new TreeSet<>();
  private final Set<Path> charts = new TreeSet<>();
  private final Set<Path> unsearched = new TreeSet<>();
  private final Set<Path> manifests = new TreeSet<>();
  private final Set<Path> generated = new TreeSet<>();
  private final Map<Path, Set<Path>> sources = new HashMap<>();

  private ProjectScan(Project project, BaseReader reader) {
    this.project = project;
    this.reader = reader;
  }

  static ProjectScan of(Project project, BaseReader reader) {
    project.progress().accept("searching the project");
    ProjectScan scan = new ProjectScan(project, reader);
    try {
      Files.walkFileTree(project.root(), scan);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return scan;
  }

  /** The kustomizations that no other includes, but for any around the output folder. */
  List<Path> bases() {
    return outermost(
        kustomizations.stream().filter(folder -> !project.out().startsWith(folder)).toList());
  }

  /** The kustomizations that no other includes. */
  List<Path> outermost() {
    return outermost(kustomizations);
  }

  private List<Path> outermost(Collection<Path> folders) {
    Set<Path> included = new HashSet<>();
    for (Path folder : folders) {
      sourcesOf(folder).stream()
          .filter(ProjectScan::isKustomization)
          .map(ProjectScan::folderOf)
          .filter(part -> !part.equals(folder))
          .forEach(included::add);
    }
    return folders.stream().filter(folder -> !included.contains(folder)).toList();
  }

  Set<Path> charts() {
    return charts;
  }

  Set<Path> components() {
    return components;
  }

  Set<Path> unsearched() {
    return unsearched;
  }

  /** The YAML files with objects, outside charts. */
  Set<Path> manifests() {
    return manifests;
  }

  boolean isKustomized(Path folder) {
    return kustomizations.contains(folder) || components.contains(folder);
  }

  /** Whether berth has written overlays for listed apps, which sync objects may then point at. */
  boolean hasAppOverlays() {
    return generated.stream().anyMatch(folder -> !Layout.folders(name(folder)).contains("_entry"));
  }

  /**
   * The files that a sync of a folder deploys, with its own and those of the kustomizations that it
   * includes. A chart is its {@code Chart.yaml}.
   */
  Set<Path> filesOf(Path folder, boolean recursively) {
    if (isKustomized(folder)) {
      return sourcesOf(folder);
    }
    if (charts.contains(folder)) {
      return Set.of(folder.resolve(Chart.METADATA));
    }
    List<Path> inside =
        kustomizations.stream().filter(one -> recursively && one.startsWith(folder)).toList();
    Set<Path> files = new HashSet<>();
    outermost(inside).forEach(one -> files.addAll(sourcesOf(one)));
    manifests.stream()
        .filter(file -> recursively ? file.startsWith(folder) : folderOf(file).equals(folder))
        .filter(file -> inside.stream().noneMatch(file::startsWith))
        .forEach(files::add);
    return files;
  }

  /** Whether a folder with a kustomization or a chart is a part of these files. */
  static boolean isAmong(Path folder, Set<Path> files) {
    return files.contains(folder.resolve(Chart.METADATA))
        || BaseReader.KUSTOMIZATIONS.stream().map(folder::resolve).anyMatch(files::contains);
  }

  private Set<Path> sourcesOf(Path folder) {
    return sources.computeIfAbsent(folder, this::readSources);
  }

  private Set<Path> readSources(Path folder) {
    Set<Path> files = new HashSet<>();
    BaseReader.KUSTOMIZATIONS.stream()
        .map(folder::resolve)
        .filter(Files::exists)
        .forEach(files::add);
    try {
      reader.tree(name(folder), ImportedFiles.at(name(folder), 1, 1)).files().stream()
          .map(project.root()::resolve)
          .forEach(files::add);
    } catch (Failure broken) {
      // The check of the new policy says what is wrong with it.
      manifests.stream().filter(file -> file.startsWith(folder)).forEach(files::add);
    }
    return files;
  }

  /** From the project root. */
  String name(Path path) {
    return path.equals(project.root()) ? "." : project.files().name(path);
  }

  static Path folderOf(Path file) {
    return file.resolve("..").normalize();
  }

  private static boolean isKustomization(Path file) {
    return BaseReader.KUSTOMIZATIONS.contains(String.valueOf(file.getFileName()));
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    String name = String.valueOf(folder.getFileName());
    boolean root = folder.equals(project.root());
    if (!root && (name.equals(".git") || folder.equals(project.policies()))) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    if (!root && (name.startsWith(".") || NOT_OURS.contains(name))) {
      unsearched.add(folder);
      return FileVisitResult.SKIP_SUBTREE;
    }
    if (Files.exists(folder.resolve(Chart.METADATA))) {
      charts.add(folder);
      return root ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    if (isKustomization(file)) {
      (attributes.isRegularFile() ? sortOf(file) : kustomizations).add(folderOf(file));
    } else if (attributes.isRegularFile()
        && FilenameUtils.isExtension(file.toString(), "yaml", "yml")
        && holdsObjects(file)) {
      manifests.add(file);
    }
    return FileVisitResult.CONTINUE;
  }

  /** A folder that may not be listed is no part of a checkout. */
  @Override
  public FileVisitResult visitFileFailed(Path file, IOException e) {
    return FileVisitResult.CONTINUE;
  }

  private Set<Path> sortOf(Path kustomization) {
    try {
      Source source = project.files().read(kustomization);
      if (GeneratedText.isGenerated(source.text())) {
        return generated;
      }
      Node kind = YamlReader.document(TextFiles.withoutTabsOrEscapedSlashes(source)).get("kind");
      return kind.text().equals("Component") ? components : kustomizations;
    } catch (Failure broken) {
      return kustomizations;
    }
  }

  private boolean holdsObjects(Path file) {
    try {
      String text = project.files().read(file).text();
      return !GeneratedText.isGenerated(text) && MANIFEST.matcher(text).find();
    } catch (Failure notText) {
      return false;
    }
  }
}
