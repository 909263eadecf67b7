package berth.source;

import berth.git.Tree;
import berth.render.kustomize.BaseTree;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.eclipse.jgit.lib.Constants;

/**
 * Finds the symbolic links that lead to the files of bases. The compiler names those files by their
 * real paths, but an overlay builds only where the links are too.
 */
final class Links {
  private final Path root;
  private final SortedSet<String> files;
  private final SortedSet<String> found = new TreeSet<>();

  private Links(Path root, SortedSet<String> files) {
    this.root = root;
    this.files = files;
  }

  /** Looks on the way to each path that a compile asked for, and in the folders of its bases. */
  static SortedSet<String> toBases(Path root, List<BaseTree> bases, Collection<String> asked)
      throws IOException {
    SortedSet<String> files = new TreeSet<>();
    SortedSet<Path> folders = new TreeSet<>();
    for (BaseTree base : bases) {
      files.addAll(base.files());
      folders.addAll(base.folders());
    }
    Links links = new Links(root, files);
    for (String path : asked) {
      links.consider(root.resolve(path));
    }
    for (Path folder : folders) {
      links.search(folder);
    }
    return links.found;
  }

  private void search(Path folder) throws IOException {
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return inner.endsWith(Constants.DOT_GIT)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (attributes.isSymbolicLink()) {
              consider(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            // Then the compile did not read it either.
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private void consider(Path path) throws IOException {
    if (!Files.exists(path) || path.toRealPath().equals(path)) {
      return;
    }
    String real = Tree.pathOf(root.relativize(path.toRealPath()));
    // '0' follows '/', so this range is all that the folder holds.
    if (files.contains(real) || !files.subSet(real + "/", real + "0").isEmpty()) {
      follow(path);
    }
  }

  private void follow(Path path) throws IOException {
    for (Path step = path; step.getParent() != null; step = step.getParent()) {
      if (Files.isSymbolicLink(step)) {
        Path link = step.getParent().toRealPath().resolve(step.getFileName());
        if (link.startsWith(root) && found.add(Tree.pathOf(root.relativize(link)))) {
          follow(link.resolveSibling(Files.readSymbolicLink(link)));
        }
      }
    }
  }
}
