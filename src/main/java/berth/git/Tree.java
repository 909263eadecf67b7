package berth.git;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.jspecify.annotations.Nullable;

/** A folder of a commit. It reads only the folders that are asked for, each once. */
public final class Tree {
  /** Finds the files of a submodule, where the checkout has them. */
  public interface Submodules {
    @Nullable Tree at(String path, ObjectId commit) throws IOException;
  }

  private final ObjectReader reader;
  private final Submodules submodules;
  private final @Nullable ClearCopies clearCopies;
  private final String prefix;
  private final @Nullable ObjectId id;
  private final List<TreeEntry> entries = new ArrayList<>();
  private final Map<String, TreeEntry> byName = new HashMap<>();
  private final Map<String, Tree> folders = new HashMap<>();

  private Tree(
      ObjectReader reader,
      Submodules submodules,
      @Nullable ClearCopies clearCopies,
      String prefix,
      @Nullable ObjectId id)
      throws IOException {
    this.reader = reader;
    this.submodules = submodules;
    this.clearCopies = clearCopies;
    this.prefix = prefix;
    this.id = id;
    if (id == null) {
      return;
    }
    for (var parser = new CanonicalTreeParser(null, reader, id); !parser.eof(); parser.next(1)) {
      byte[] name = new byte[parser.getNameLength()];
      parser.getName(name, 0);
      TreeEntry entry =
          new TreeEntry(name, parser.getEntryFileMode(), parser.getEntryObjectId(), reader);
      entries.add(entry);
      byName.put(entry.name(), entry);
    }
  }

  public static Tree of(ObjectReader reader, @Nullable ObjectId commit, Submodules submodules)
      throws IOException {
    try (RevWalk walk = new RevWalk(reader)) {
      ObjectId id = commit == null ? null : walk.parseCommit(commit).getTree();
      return new Tree(reader, submodules, null, "", id);
    }
  }

  /** The same folder, whose filtered files {@link #copy} takes from the work tree where it can. */
  public Tree with(ClearCopies copies) throws IOException {
    return new Tree(reader, submodules, copies, prefix, id);
  }

  /** Writes the content of one of this folder's own files. */
  public void copy(TreeEntry file, OutputStream out) throws IOException {
    Optional<Path> clear =
        clearCopies == null ? Optional.empty() : clearCopies.of(join(prefix, file.name()), file.id);
    if (clear.isPresent()) {
      Files.copy(clear.get(), out);
    } else {
      file.open().copyTo(out);
    }
  }

  /** A relative path as Git writes it. */
  public static String pathOf(Path relative) {
    return relative.toString().replace(File.separatorChar, '/');
  }

  public static @Nullable ObjectId idOf(@Nullable TreeEntry entry) {
    return entry == null ? null : entry.id;
  }

  public static String join(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }

  public List<TreeEntry> entries() {
    return entries;
  }

  public @Nullable TreeEntry find(String path) throws IOException {
    int slash = path.lastIndexOf('/');
    Tree parent = slash < 0 ? this : folder(path.substring(0, slash));
    return parent == null ? null : parent.byName.get(path.substring(slash + 1));
  }

  public @Nullable Tree folder(String path) throws IOException {
    if (path.isEmpty()) {
      return this;
    }
    int slash = path.indexOf('/');
    Tree child = child(slash < 0 ? path : path.substring(0, slash));
    return child == null || slash < 0 ? child : child.folder(path.substring(slash + 1));
  }

  private @Nullable Tree child(String name) throws IOException {
    Tree child = folders.get(name);
    TreeEntry entry = byName.get(name);
    if (child != null || entry == null) {
      return child;
    }
    if (entry.mode == FileMode.TREE) {
      child = new Tree(reader, submodules, clearCopies, join(prefix, name), entry.id);
    } else if (entry.mode == FileMode.GITLINK) {
      child = submodules.at(join(prefix, name), entry.id);
    }
    if (child != null) {
      folders.put(name, child);
    }
    return child;
  }

  /** The files and links at any depth in a folder, by their path from it. */
  public SortedMap<String, TreeEntry> filesIn(String path) throws IOException {
    SortedMap<String, TreeEntry> files = new TreeMap<>();
    Tree folder = folder(path);
    if (folder != null) {
      folder.collect("", files);
    }
    return files;
  }

  private void collect(String path, Map<String, TreeEntry> files) throws IOException {
    for (TreeEntry entry : entries) {
      String name = entry.name();
      Tree child = child(name);
      if (child == null) {
        files.put(join(path, name), entry);
      } else {
        child.collect(join(path, name), files);
      }
    }
  }

  /** The store that the commit is in. */
  public ObjectReader reader() {
    return reader;
  }
}
