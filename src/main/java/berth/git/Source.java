package berth.git;

import java.io.IOException;
import java.util.SortedSet;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * A compile and where it came from.
 *
 * @param commit null on an unborn branch
 * @param uncommitted the files that it read, or missed, that differ from the commit's
 */
record Source(
    @Nullable ObjectId commit,
    Tree tree,
    Compiler.Compiled compiled,
    SortedSet<String> uncommitted) {

  /** Compiles the work tree, whose HEAD is {@code head}. */
  static Source ofWorkTree(Job job, @Nullable ObjectId head) throws IOException {
    Tree tree = job.checkout().treeOf(head);
    Compiler.Compiled compiled = job.compiler().compileWorkTree();
    return new Source(head, tree, compiled, Inputs.of(job, compiled).uncommitted(tree));
  }
}
