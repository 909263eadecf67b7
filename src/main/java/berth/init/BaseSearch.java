package berth.init;

import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.pipeline.Project;
import berth.render.GeneratedText;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds the kustomizations under the root that no other includes: those that get deployed. */
final class BaseSearch extends SimpleFileVisitor<Path> {
  private static final Set<String> NOT_OURS = Set.of("node_modules", "vendor", "target");

  private final Project project;
  private final SortedSet<Path> found = new TreeSet<>();

  private BaseSearch(Project project) {
    this.project = project;
  }

  /** From the project root. */
  static List<String> run(Project project, BaseReader reader) {
    BaseSearch search = new BaseSearch(project);
    try {
      Files.walkFileTree(project.root(), search);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Set<Path> included = new HashSet<>();
    for (Path folder : search.found) {
      String name = project.files().name(folder);
      try {
        reader.tree(name, InitInputs.at(name, 1, 1)).folders().stream()
            .filter(part -> !part.equals(folder))
            .forEach(included::add);
      } catch (Failure broken) {
        // It stays an app, so that the check of the new policy says what is wrong with it.
      }
    }
    search.found.removeAll(included);
    return search.found.stream().map(project.files()::name).toList();
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    String name = String.valueOf(folder.getFileName());
    boolean skipped =
        name.startsWith(".")
            || NOT_OURS.contains(name)
            || Files.exists(folder.resolve("Chart.yaml"));
    return skipped && !folder.equals(project.root())
        ? FileVisitResult.SKIP_SUBTREE
        : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    Path folder = file.resolve("..").normalize();
    // A kustomization around the overlays cannot be their base, but what it lists can.
    if (BaseReader.KUSTOMIZATIONS.contains(String.valueOf(file.getFileName()))
        && !project.out().startsWith(folder)
        && (!attributes.isRegularFile() || canBeBase(file))) {
      found.add(folder);
    }
    return FileVisitResult.CONTINUE;
  }

  /** A folder that may not be listed is no part of a checkout. */
  @Override
  public FileVisitResult visitFileFailed(Path file, IOException e) {
    return FileVisitResult.CONTINUE;
  }

  private boolean canBeBase(Path file) {
    try {
      Source source = project.files().read(file);
      Node kustomization = YamlReader.document(TextFiles.withoutTabsOrEscapedSlashes(source));
      return !GeneratedText.isGenerated(source.text())
          && !kustomization.get("kind").text().equals("Component");
    } catch (Failure broken) {
      return true;
    }
  }
}
