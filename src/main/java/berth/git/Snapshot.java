package berth.git;

import java.io.IOException;
import java.util.SortedSet;
import java.util.TreeSet;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * A compile and where it came from.
 *
 * @param commit null on an unborn branch
 * @param uncommitted the files that it read, or missed, that differ from the commit's
 */
record Snapshot(
    @Nullable ObjectId commit, Tree tree, Compilation compilation, SortedSet<String> uncommitted) {

  /** Compiles the work tree, whose HEAD is {@code head}. */
  static Snapshot ofWorkTree(Publication publication, @Nullable ObjectId head) throws IOException {
    Tree tree = publication.checkout().treeOf(head);
    Compilation compilation = Compilation.ofWorkTree(publication);
    return new Snapshot(
        head, tree, compilation, InputFiles.of(publication, compilation).uncommitted(tree));
  }

  Compiler.Compiled compiled() {
    return compilation.compiled();
  }

  SortedSet<String> uncommittedBases() {
    SortedSet<String> files = new TreeSet<>(uncommitted);
    files.retainAll(compilation.baseFiles());
    return files;
  }
}
