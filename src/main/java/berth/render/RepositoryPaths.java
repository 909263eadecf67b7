package berth.render;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Names files from the top of their Git repository, as forges and syncs do, without JGit. */
public final class RepositoryPaths {
  private RepositoryPaths() {}

  /** For a path from the project root. Outside a repository, the root stands for the top. */
  public static String of(Path projectRoot, String path) {
    Path root = Files.isDirectory(projectRoot) ? ProjectFiles.real(projectRoot) : projectRoot;
    return topAbove(root)
        .orElse(root)
        .relativize(ProjectFiles.join(root, path).orElse(root))
        .toString()
        .replace(File.separatorChar, '/');
  }

  /** The top of the work tree that holds a folder. */
  public static Optional<Path> topAbove(Path folder) {
    Path top = folder;
    while (top != null && !Files.exists(top.resolve(".git"))) {
      top = top.getParent();
    }
    return Optional.ofNullable(top);
  }
}
