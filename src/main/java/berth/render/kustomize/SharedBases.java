package berth.render.kustomize;

import berth.render.Manifest;
import berth.work.Memo;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Lets the revisions of one run build a base once, where they have the same files for it. */
public final class SharedBases {
  private final Memo<List<Object>, List<Manifest>> built = new Memo<>();

  /** A failure is not kept, because it points into the policies of one revision. */
  List<Manifest> manifests(
      FileSnapshots files, BaseTree tree, Set<String> kinds, Supplier<List<Manifest>> build) {
    // Kustomize may read more of a folder than the files that berth saw named.
    List<String> folders = tree.folders().stream().map(files::digestOfFolder).toList();
    return built.get(List.of(folders, kinds, files.digests(tree)), build);
  }
}
