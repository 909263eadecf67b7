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
record Source(
    @Nullable ObjectId commit, Tree tree, Compilation compilation, SortedSet<String> uncommitted) {

  /** Compiles the work tree, whose HEAD is {@code head}. */
  static Source ofWorkTree(Job job, @Nullable ObjectId head) throws IOException {
    Tree tree = job.checkout().treeOf(head);
    Compilation compilation = Compilation.ofWorkTree(job);
    return new Source(head, tree, compilation, Inputs.of(job, compilation).uncommitted(tree));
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
