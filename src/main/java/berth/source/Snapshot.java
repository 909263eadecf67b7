package berth.source;

import berth.emit.Overlays;
import berth.git.Tree;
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
public record Snapshot(
    @Nullable ObjectId commit, Tree tree, Compilation compilation, SortedSet<String> uncommitted) {

  /** Compiles the work tree, whose HEAD is {@code head}. */
  public static Snapshot ofWorkTree(TrackedProject project, @Nullable ObjectId head)
      throws IOException {
    Tree tree = project.checkout().treeOf(head);
    Compilation compilation = Compilation.ofWorkTree(project);
    return new Snapshot(
        head, tree, compilation, InputFiles.of(project, compilation).uncommitted(tree));
  }

  public Overlays overlays() {
    return compilation.overlays();
  }

  public SortedSet<String> uncommittedBases() {
    SortedSet<String> files = new TreeSet<>(uncommitted);
    files.retainAll(compilation.baseFiles());
    return files;
  }
}
