package berth.publish;

import berth.git.Tree;
import berth.git.TreeEntry;
import berth.overlay.Drift;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.util.FS;

/** Makes the index's generated files those of a change's commit. Other entries stay as they are. */
final class IndexEdit {
  private final DirCache index;
  private final Map<String, DirCacheEntry> added = new HashMap<>();
  private final Set<String> dropped = new HashSet<>();

  private IndexEdit(Publication publication, Changeset change, DirCache index) throws IOException {
    this.index = index;
    String out = publication.out();
    StoredOverlays staged = new StoredOverlays(change.source.overlays());
    for (DirCacheEntry entry : index.getEntriesWithin(out)) {
      String path = entry.getPathString().substring(Tree.join(out, "").length());
      ObjectId id = entry.getObjectId();
      boolean isFile = (entry.getRawMode() & FileMode.TYPE_MASK) == FileMode.TYPE_FILE;
      if (!entry.isIntentToAdd()) {
        staged.add(path, isFile, id, () -> publication.checkout().repository().open(id));
      }
    }
    Drift drift = staged.drift(out, "staged");
    for (String path : drift.leftOver()) {
      dropped.add(Tree.join(out, path));
    }
    for (String file : change.source.overlays().files().keySet()) {
      String path = Tree.join(out, file);
      ObjectId written = change.edit.written().get(path);
      TreeEntry kept = change.parentTree.find(path);
      if (written != null) {
        stage(path, FileMode.REGULAR_FILE, written);
      } else if (kept != null) {
        stage(path, kept.mode, kept.id);
      }
    }
  }

  /** Takes no lock, and fails where {@link #prepare} would refuse. */
  static boolean isNeeded(Publication publication, Changeset change) throws IOException {
    DirCache index = DirCache.read(fileOf(publication).toFile(), FS.DETECTED);
    return !new IndexEdit(publication, change, index).dropped.isEmpty();
  }

  static Path fileOf(Publication publication) {
    return publication.checkout().gitFolder().resolve("index");
  }

  /** Writes the next index to {@code draft}, unless the present one is right. */
  static boolean prepare(Publication publication, Changeset change, Path draft) throws IOException {
    Path file = fileOf(publication);
    if (Files.exists(file)) {
      // Git rereads files as new as the index, often to the second. JGit marks those by this time.
      FileTime written = Files.getLastModifiedTime(file);
      Files.copy(file, draft);
      Files.setLastModifiedTime(
          draft, FileTime.from(written.toInstant().truncatedTo(ChronoUnit.SECONDS)));
    }
    DirCache index = DirCache.lock(draft.toFile(), FS.DETECTED);
    try {
      return new IndexEdit(publication, change, index).write();
    } finally {
      index.unlock();
    }
  }

  private void stage(String path, FileMode mode, ObjectId id) {
    DirCacheEntry staged = index.getEntry(path);
    if (staged == null || !staged.isMerged() || !id.equals(staged.getObjectId())) {
      // Without a size and time, Git reads the file once and fills them in.
      DirCacheEntry entry = new DirCacheEntry(path);
      entry.setFileMode(mode);
      entry.setObjectId(id);
      added.put(path, entry);
      dropped.add(path);
    }
  }

  private boolean write() throws IOException {
    if (dropped.isEmpty()) {
      return false;
    }
    DirCacheBuilder builder = index.builder();
    for (int i = 0; i < index.getEntryCount(); i++) {
      if (!dropped.contains(index.getEntry(i).getPathString())) {
        builder.keep(i, 1);
      }
    }
    added.values().forEach(builder::add);
    if (!builder.commit()) {
      throw new IOException("cannot write the index");
    }
    return true;
  }
}
