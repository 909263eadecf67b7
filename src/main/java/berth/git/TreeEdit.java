package berth.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectChecker;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.util.Paths;
import org.jspecify.annotations.Nullable;

/** Files to write to a commit's tree or to remove from it. Other folders are not even read. */
public final class TreeEdit {
  @SuppressWarnings("ArrayRecordComponent")
  private record Row(byte[] name, FileMode mode, ObjectId id) {
    int compareAsGit(Row other) {
      return Paths.compare(
          name,
          0,
          name.length,
          mode.getBits(),
          other.name,
          0,
          other.name.length,
          other.mode.getBits());
    }
  }

  private static final class Folder {
    final Map<String, Folder> folders = new HashMap<>();
    final Map<String, FileMode> files = new HashMap<>();
  }

  private final NewObjects objects = new NewObjects();
  private final ObjectChecker checker = new ObjectChecker();
  private final Folder top = new Folder();
  private final SortedMap<String, ObjectId> written = new TreeMap<>();
  private final SortedSet<String> removed = new TreeSet<>();

  public void write(String path, FileMode mode, byte[] content) {
    ObjectId id = objects.add(Constants.OBJ_BLOB, content);
    written.put(path, id);
    put(path, mode);
  }

  public void remove(String path) {
    removed.add(path);
    put(path, FileMode.MISSING);
  }

  private void put(String path, FileMode mode) {
    String[] names = path.split("/", -1);
    Folder folder = top;
    for (int i = 0; i < names.length - 1; i++) {
      folder = folder.folders.computeIfAbsent(names[i], name -> new Folder());
    }
    folder.files.put(names[names.length - 1], mode);
  }

  public NewObjects objects() {
    return objects;
  }

  public SortedMap<String, ObjectId> written() {
    return written;
  }

  public SortedSet<String> removed() {
    return removed;
  }

  public boolean isEmpty() {
    return written.isEmpty() && removed.isEmpty();
  }

  /** Adds the edited trees to {@link #objects} and returns the top one. */
  public ObjectId applyTo(Tree tree) throws IOException {
    return store(rows(top, tree, ""));
  }

  private List<Row> rows(Folder edits, @Nullable Tree old, String path) throws IOException {
    List<Row> rows = new ArrayList<>();
    for (TreeEntry entry : old == null ? List.<TreeEntry>of() : old.entries()) {
      String name = entry.name();
      boolean asFolder = edits.folders.containsKey(name);
      if (!asFolder && !edits.files.containsKey(name)) {
        rows.add(new Row(entry.rawName, entry.mode, entry.id));
      } else if (!isReplaceable(entry, asFolder, Tree.join(path, name), old)) {
        throw new Failure(
            Code.NOT_OWNED,
            Words.printable(Tree.join(path, name))
                + " is in the way on the branch, and berth did not put it there",
            "Move or remove it in a commit of your own, or choose another --out.");
      }
    }
    for (Map.Entry<String, Folder> folder : edits.folders.entrySet()) {
      String name = folder.getKey();
      Tree child = old == null ? null : old.folder(name);
      List<Row> inside = rows(folder.getValue(), child, Tree.join(path, name));
      if (!inside.isEmpty()) {
        rows.add(row(name, FileMode.TREE, store(inside)));
      }
    }
    for (Map.Entry<String, FileMode> file : edits.files.entrySet()) {
      ObjectId id = written.get(Tree.join(path, file.getKey()));
      if (id != null) {
        rows.add(row(file.getKey(), file.getValue(), id));
      }
    }
    return rows;
  }

  /**
   * A file may become a folder, or a folder a file, only if the edit removes all of the old one.
   */
  private boolean isReplaceable(
      TreeEntry entry, boolean asFolder, String path, @Nullable Tree parent) throws IOException {
    if (entry.mode != FileMode.TREE) {
      return entry.mode != FileMode.GITLINK && (!asFolder || removed.contains(path));
    }
    return !written.containsKey(path)
        || (parent != null
            && parent.filesIn(entry.name()).keySet().stream()
                .allMatch(file -> removed.contains(Tree.join(path, file))));
  }

  private Row row(String name, FileMode mode, ObjectId id) throws IOException {
    byte[] raw = name.getBytes(UTF_8);
    checker.checkPathSegment(raw, 0, raw.length);
    return new Row(raw, mode, id);
  }

  private ObjectId store(List<Row> rows) {
    rows.sort(Row::compareAsGit);
    TreeFormatter tree = new TreeFormatter(rows.size() * 64 + 1);
    for (Row row : rows) {
      tree.append(row.name(), row.mode(), row.id());
    }
    return objects.add(Constants.OBJ_TREE, tree.toByteArray());
  }

  /** The new id of each path that is written or removed; zero for the latter. */
  public SortedMap<String, ObjectId> changes() {
    SortedMap<String, ObjectId> changes = new TreeMap<>(written);
    removed.forEach(path -> changes.put(path, ObjectId.zeroId()));
    return changes;
  }
}
