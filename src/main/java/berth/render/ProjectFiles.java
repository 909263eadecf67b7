package berth.render;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.yaml.TextFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The only way from a path that a file names to a file: it never leads out of the project. */
public final class ProjectFiles {
  private final Path root;
  private final Consumer<String> fetch;
  private final UnaryOperator<String> shown;

  /**
   * {@code fetch} is told each path from the root before it is read, so that a Git revision can be
   * exported piece by piece. The empty path asks for everything.
   */
  public ProjectFiles(Path root, Consumer<String> fetch) {
    this(root, fetch, name -> name);
  }

  /** For copies of files: {@code shown} gives the name of a copy's original. */
  public ProjectFiles(Path root, Consumer<String> fetch, UnaryOperator<String> shown) {
    this.root = real(root);
    this.fetch = fetch;
    this.shown = shown;
  }

  public Path root() {
    return root;
  }

  /** The path from the root, with {@code /}, as diagnostics and Git name it. */
  public String name(Path path) {
    return (path.startsWith(root) ? root.relativize(path) : path)
        .toString()
        .replace(File.separatorChar, '/');
  }

  /** The name by which the user knows it. */
  public String shown(Path path) {
    return shown.apply(name(path));
  }

  public Source read(Path file) {
    return TextFiles.read(file, shown(file));
  }

  /** The real path of what a reference in a folder leads to, if that exists. */
  public Optional<Path> find(Path folder, String reference, Position at) {
    Optional<Path> lexical = join(folder, reference);
    if (lexical.isEmpty()) {
      return lexical;
    }
    Path path = confine(lexical.get(), reference, at);
    fetch(name(path));
    if (!Files.exists(path)) {
      // A link on the way may lead to something that is not fetched yet.
      fetch("");
    }
    return Files.exists(path) ? Optional.of(confine(real(path), reference, at)) : Optional.empty();
  }

  /** Empty for text that cannot be a path. */
  public static Optional<Path> join(Path folder, String reference) {
    try {
      return Optional.of(folder.resolve(reference).normalize());
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  /** Has a revision export this path from the root, if it has it. */
  public synchronized void fetch(String name) {
    fetch.accept(name);
  }

  public Path confine(Path path, String reference, Position at) {
    if (!contains(path)) {
      throw new Failure(
          Code.OUTSIDE_PROJECT,
          at,
          "`" + reference + "` leads outside the project",
          "Keep it inside the project root, and not behind a link that leaves it. For a wider"
              + " root, run `berth -C ROOT` with `--policies` and `--out`.");
    }
    return path;
  }

  /** Git's own folder is no part of the project: its config can hold a token. */
  public boolean contains(Path path) {
    if (!path.startsWith(root)) {
      return false;
    }
    for (Path segment : root.relativize(path)) {
      if (segment.toString().equalsIgnoreCase(".git")) {
        return false;
      }
    }
    return true;
  }

  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
