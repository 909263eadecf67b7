package berth.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A compile of the work tree or of a commit.
 *
 * @param baseFiles the files and links that building its overlays needs
 */
record Compilation(Compiler.Compiled compiled, SortedSet<String> baseFiles) {
  static Compilation ofWorkTree(Job job) throws IOException {
    return of(job, job.checkout().root(), path -> {});
  }

  static Compilation ofCommit(Job job, Tree tree) throws IOException {
    try (TemporaryFolder copy = TemporaryFolder.create()) {
      Export export = new Export(tree.folder(job.checkout().pathOf("")), copy.path());
      return of(job, copy.path(), export::fetch);
    }
  }

  private static Compilation of(Job job, Path root, Consumer<String> fetch) throws IOException {
    Set<String> asked = ConcurrentHashMap.newKeySet();
    Compiler.Compiled compiled = job.compiler().compile(root, fetch.andThen(asked::add));
    SortedSet<String> files = Links.toBases(root, compiled, asked);
    compiled.bases().forEach(base -> files.addAll(base.files()));
    return new Compilation(compiled, files);
  }
}
