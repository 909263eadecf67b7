package berth.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import berth.git.PathRules;
import berth.git.Tree;
import berth.git.TreeEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.jspecify.annotations.Nullable;

/**
 * The files and links that decide a compile: those that it read, and whatever else is in the folder
 * of policies. Only these are compared, however large the repository. Paths are from the project
 * root, and links are not followed.
 */
public record InputFiles(TrackedProject project, Set<String> read) {
  public static InputFiles policiesOf(TrackedProject project) {
    return new InputFiles(project, Set.of());
  }

  public static InputFiles of(TrackedProject project, Compilation compilation) {
    Set<String> read = new TreeSet<>(compilation.baseFiles());
    read.addAll(compilation.policyFiles());
    read.addAll(compilation.build().chartFiles());
    read.addAll(compilation.build().poolFiles());
    return new InputFiles(project, read);
  }

  /** What Git would store: a file's bytes, or where a link leads. */
  public static byte[] content(Path file) throws IOException {
    return Files.isSymbolicLink(file)
        ? Tree.pathOf(Files.readSymbolicLink(file)).getBytes(UTF_8)
        : Files.readAllBytes(file);
  }

  /** Those that are edited, new or deleted in the work tree, whether staged, ignored or neither. */
  public SortedSet<String> uncommitted(Tree head) throws IOException {
    SortedSet<String> uncommitted = new TreeSet<>();
    ObjectInserter.Formatter hasher = new ObjectInserter.Formatter();
    Map<String, String> toConvert = new HashMap<>();
    for (String path : all(listedIn(head), policiesOnDisk())) {
      ObjectId committed = idIn(head, path);
      Path file = project.checkout().root().resolve(path);
      boolean exists = Files.isRegularFile(file) || Files.isSymbolicLink(file);
      if (committed == null
          ? exists
          : !exists || !committed.equals(hasher.idFor(Constants.OBJ_BLOB, content(file)))) {
        uncommitted.add(path);
        if (committed != null && Files.isRegularFile(file, NOFOLLOW_LINKS)) {
          toConvert.put(project.checkout().pathOf(path), committed.name());
        }
      }
    }
    // Git may have checked them out with CRLF, or through a filter.
    Map<String, String> converted = new PathRules(project.git()).storedIds(toConvert.keySet());
    toConvert.entrySet().retainAll(converted.entrySet());
    uncommitted.removeIf(path -> toConvert.containsKey(project.checkout().pathOf(path)));
    return uncommitted;
  }

  public SortedSet<String> differences(Tree one, Tree other) throws IOException {
    SortedSet<String> different = new TreeSet<>();
    for (String path : all(listedIn(one), listedIn(other))) {
      if (!Objects.equals(idIn(one, path), idIn(other, path))) {
        different.add(path);
      }
    }
    return different;
  }

  /** The policies, and the files of folders that are read whole, as a chart's is. */
  private Set<String> listedIn(Tree tree) throws IOException {
    Set<String> listed = policiesIn(tree);
    for (String path : read) {
      tree.filesIn(project.checkout().pathOf(path))
          .keySet()
          .forEach(file -> listed.add(Tree.join(path, file)));
    }
    return listed;
  }

  private Set<String> all(Set<String> policies, Set<String> morePolicies) {
    Set<String> all = new TreeSet<>(read);
    all.addAll(policies);
    all.addAll(morePolicies);
    return all;
  }

  private @Nullable ObjectId idIn(Tree tree, String path) throws IOException {
    TreeEntry entry = tree.find(project.checkout().pathOf(path));
    return entry != null && (entry.isFile() || entry.mode == FileMode.SYMLINK) ? entry.id : null;
  }

  public Set<String> policiesIn(Tree tree) throws IOException {
    Set<String> policies = new TreeSet<>();
    String folder = project.checkout().pathOf(project.policies());
    for (Map.Entry<String, TreeEntry> file : tree.filesIn(folder).entrySet()) {
      addIfPolicy(file.getKey(), file.getValue().mode == FileMode.SYMLINK, policies);
    }
    return policies;
  }

  private Set<String> policiesOnDisk() throws IOException {
    Set<String> policies = new TreeSet<>();
    Path folder = project.checkout().root().resolve(project.policies());
    try (Stream<Path> found = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
      found.forEach(
          file ->
              addIfPolicy(
                  Tree.pathOf(folder.relativize(file)), Files.isSymbolicLink(file), policies));
    }
    return policies;
  }

  /** A link of any name may lead to a folder of policies. */
  private void addIfPolicy(String inFolder, boolean isLink, Set<String> policies) {
    if (project.isPolicy(isLink ? inFolder + ".yaml" : inFolder)) {
      policies.add(Tree.join(project.policies(), inFolder));
    }
  }
}
