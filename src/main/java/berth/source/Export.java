package berth.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Checkout;
import berth.git.Tree;
import berth.git.TreeEntry;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectChecker;
import org.jspecify.annotations.Nullable;

/**
 * Copies parts of a committed project into a folder. It descends one name at a time and only into
 * real folders, so that it never writes through a link or outside the target.
 */
final class Export {
  private final @Nullable Tree project;
  private final Path target;
  private final Set<Path> requested = new HashSet<>();
  private final Set<Path> following = new HashSet<>();
  private final ObjectChecker checker =
      new ObjectChecker().setSafeForWindows(File.separatorChar == '\\');

  Export(@Nullable Tree project, Path target) {
    this.project = project;
    this.target = target;
  }

  /** Writes a folder or file, if the commit has it, and what the links in it lead to. */
  synchronized void fetch(String path) {
    try {
      Files.createDirectories(target);
      fetch(Path.of(path));
    } catch (IOException e) {
      throw Checkout.failure(e);
    }
  }

  private void fetch(Path path) throws IOException {
    Path inside = path.normalize();
    boolean escapes = inside.isAbsolute() || inside.startsWith("..");
    if (project != null && !escapes && requested.add(inside)) {
      String names = Tree.pathOf(inside);
      descend(project, target, names.isEmpty() ? List.of() : List.of(names.split("/", -1)));
    }
  }

  private void descend(Tree tree, Path folder, List<String> names) throws IOException {
    if (names.isEmpty()) {
      for (TreeEntry entry : tree.entries()) {
        write(tree, entry, folder, names);
      }
      return;
    }
    TreeEntry entry = tree.find(names.get(0));
    if (entry == null) {
      return;
    }
    if (entry.mode == FileMode.GITLINK && tree.folder(entry.name()) == null) {
      throw new Failure(
          Code.UNKNOWN_REVISION,
          "the submodule " + Words.printable(entry.name()) + " lacks the commit " + entry.id.name(),
          "Run `git submodule update --init`, and `git fetch` in the submodule.");
    }
    write(tree, entry, folder, names.subList(1, names.size()));
  }

  private void write(Tree tree, TreeEntry entry, Path folder, List<String> below)
      throws IOException {
    checker.checkPathSegment(entry.rawName, 0, entry.rawName.length);
    Path path = folder.resolve(entry.name());
    boolean exists = Files.exists(path, NOFOLLOW_LINKS);
    Tree child = tree.folder(entry.name());
    if (child != null) {
      if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
        Files.createDirectory(path);
      }
      descend(child, path, below);
    } else if (entry.mode == FileMode.SYMLINK) {
      Path leadsTo = Path.of(entry.text());
      if (!exists) {
        Files.createSymbolicLink(path, leadsTo);
      }
      followUnlessLooping(path, target.relativize(folder).resolve(leadsTo), below);
    } else if (entry.isFile() && !exists) {
      try (OutputStream out = Files.newOutputStream(path, CREATE_NEW)) {
        tree.copy(entry, out);
      }
      if (entry.mode == FileMode.EXECUTABLE_FILE) {
        path.toFile().setExecutable(true);
      }
    }
  }

  private void followUnlessLooping(Path link, Path leadsTo, List<String> below) throws IOException {
    if (following.add(link)) {
      fetch(leadsTo.resolve(String.join("/", below)));
      following.remove(link);
    }
  }
}
