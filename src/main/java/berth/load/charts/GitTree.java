package berth.load.charts;

import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;

/**
 * The files of a Git repository that a release names.
 *
 * @param locate turns a path from the repository's top into one from the root of {@code files}
 * @param read is told each file that is read, by its path from that root
 */
public record GitTree(ProjectFiles files, UnaryOperator<String> locate, Consumer<String> read) {
  public Optional<Path> find(String path, Position at) {
    return files.find(files.root(), locate.apply(path), at);
  }

  /** Whether the file exists. One outside the project does not count. */
  public boolean holds(String path, Position at) {
    return ProjectFiles.join(files.root(), locate.apply(path)).filter(files::contains).isPresent()
        && find(path, at).isPresent();
  }

  public Optional<Source> source(String path, Position at) {
    // A file that is missing decides the result too.
    ProjectFiles.join(files.root(), locate.apply(path))
        .filter(file -> files.contains(file) && Files.notExists(file))
        .ifPresent(file -> read.accept(files.name(file)));
    return find(path, at)
        .filter(Files::isRegularFile)
        .map(
            file -> {
              read.accept(files.name(file));
              return files.read(file);
            });
  }

  /** The files below a folder, by their paths from the repository's top. */
  public List<String> filesUnder(String folder, Position at) {
    return find(folder, at).filter(Files::isDirectory).stream()
        .flatMap(
            top ->
                FileUtils.listFiles(top.toFile(), null, true).stream()
                    .map(File::toPath)
                    .filter(files::contains)
                    .map(file -> Path.of(folder).resolve(top.relativize(file)).toString()))
        .sorted()
        .toList();
  }
}
