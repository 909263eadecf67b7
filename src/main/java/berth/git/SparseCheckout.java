package berth.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.lib.FileMode;

/** Finds the files that a sparse checkout leaves out, without running {@code git}. */
public final class SparseCheckout {
  private SparseCheckout() {}

  /** Those at any depth in a folder of a work tree, by their path from it, and which are links. */
  public static SortedMap<String, Boolean> hiddenIn(Path workTree, Path folder) {
    try (Checkout checkout = Checkout.holding(workTree)) {
      String path = Tree.pathOf(workTree.relativize(folder));
      SortedMap<String, Boolean> hidden = skipped(checkout, path);
      hidden.keySet().removeIf(file -> Files.exists(folder.resolve(file), NOFOLLOW_LINKS));
      return hidden;
    } catch (IOException e) {
      throw Checkout.failure(e);
    }
  }

  private static SortedMap<String, Boolean> skipped(Checkout checkout, String folder)
      throws IOException {
    SortedMap<String, Boolean> skipped = new TreeMap<>();
    try {
      for (DirCacheEntry entry : checkout.repository().readDirCache().getEntriesWithin(folder)) {
        if (entry.isSkipWorkTree()) {
          skipped.put(
              entry.getPathString().substring(Tree.join(folder, "").length()),
              entry.getFileMode() == FileMode.SYMLINK);
        }
      }
    } catch (CorruptObjectException sparseIndex) {
      // JGit cannot read a sparse index. That is for cone mode, which leaves out whole folders.
      Path top = checkout.workTree().resolve(folder);
      checkout
          .treeOf(checkout.head().getObjectId())
          .filesIn(folder)
          .forEach(
              (path, entry) -> {
                if (!Files.exists(top.resolve(path).resolveSibling(""))) {
                  skipped.put(path, entry.mode == FileMode.SYMLINK);
                }
              });
    }
    return skipped;
  }
}
