package berth.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.Constants;

/**
 * A compile of the work tree or of a commit.
 *
 * @param baseFiles the files and links that building its overlays needs
 */
record Compilation(Compiler.Compiled compiled, SortedSet<String> baseFiles) {
  static Compilation ofWorkTree(Publication publication) throws IOException {
    return of(publication, publication.checkout().root(), path -> {});
  }

  /** Exports what it reads into the empty folder {@code copy}. */
  static Compilation ofCommit(Publication publication, Tree tree, Path copy) throws IOException {
    // Laid out as the repository is, because --policies and --out may lie beside the root,
    // and sync objects need the root's path from the top.
    Checkout checkout = publication.checkout();
    Path root = Files.createDirectories(copy.resolve(checkout.pathOf("")));
    Files.createDirectory(copy.resolve(Constants.DOT_GIT));
    Export export = new Export(tree, copy);
    export.fetch(checkout.pathOf(publication.compiler().policies()));
    return of(publication, root, path -> export.fetch(checkout.pathOf(path)));
  }

  private static Compilation of(Publication publication, Path root, Consumer<String> fetch)
      throws IOException {
    Set<String> asked = ConcurrentHashMap.newKeySet();
    Compiler.Compiled compiled = publication.compiler().compile(root, fetch.andThen(asked::add));
    SortedSet<String> files = Links.toBases(root, compiled, asked);
    compiled.bases().forEach(base -> files.addAll(base.files()));
    return new Compilation(compiled, files);
  }
}
