package berth.publish;

import berth.git.StagedFile;
import berth.git.Tree;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;

/** Makes the index's generated files those of a change's commit. Other entries stay as they are. */
final class IndexEdit {
  private IndexEdit() {}

  /** The entries to replace. Fails where a staged file of the user's is in the way. */
  static Map<String, StagedFile> of(Publication publication, Changeset change) throws IOException {
    String out = publication.out();
    Map<String, StagedFile> index = StagedFile.in(publication.git(), out);
    StoredOverlays staged = new StoredOverlays(change.source.overlays());
    for (Map.Entry<String, StagedFile> entry : index.entrySet()) {
      StagedFile file = entry.getValue();
      // `git add --intent-to-add` stages an empty file.
      if (!file.id().equals(Constants.EMPTY_BLOB_ID)) {
        staged.add(
            entry.getKey().substring(Tree.join(out, "").length()),
            file.isFile(),
            file.id(),
            () -> publication.checkout().repository().open(file.id()));
      }
    }
    Map<String, StagedFile> edits = new LinkedHashMap<>();
    for (String path : staged.drift(out, "staged").leftOver()) {
      edits.put(Tree.join(out, path), StagedFile.NONE);
    }
    for (String path : change.edit.removed()) {
      edits.put(path, StagedFile.NONE);
    }
    for (String file : change.source.overlays().files().keySet()) {
      String path = Tree.join(out, file);
      ObjectId id =
          change.edit.written().getOrDefault(path, Tree.idOf(change.parentTree.find(path)));
      StagedFile now = index.get(path);
      if (id != null && (now == null || now.isConflicted() || !id.equals(now.id()))) {
        edits.put(path, new StagedFile(FileMode.REGULAR_FILE.getBits(), id, false));
      }
    }
    return edits;
  }
}
