package berth.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
record InputFiles(Publication publication, Set<String> read) {
  static InputFiles policiesOf(Publication publication) {
    return new InputFiles(publication, Set.of());
  }

  static InputFiles of(Publication publication, Compilation compilation) {
    Set<String> read = new TreeSet<>(compilation.baseFiles());
    read.addAll(compilation.compiled().policyFiles());
    return new InputFiles(publication, read);
  }

  /** What Git would store: a file's bytes, or where a link leads. */
  static byte[] content(Path file) throws IOException {
    return Files.isSymbolicLink(file)
        ? Tree.pathOf(Files.readSymbolicLink(file)).getBytes(UTF_8)
        : Files.readAllBytes(file);
  }

  /** Those that are edited, new or deleted in the work tree, whether staged, ignored or neither. */
  SortedSet<String> uncommitted(Tree head) throws IOException {
    SortedSet<String> uncommitted = new TreeSet<>();
    ObjectInserter.Formatter hasher = new ObjectInserter.Formatter();
    for (String path : all(policiesIn(head), policiesOnDisk())) {
      ObjectId committed = idIn(head, path);
      Path file = publication.checkout().root().resolve(path);
      boolean exists = Files.isRegularFile(file) || Files.isSymbolicLink(file);
      if (committed == null ? exists : !exists || !matches(committed, content(file), hasher)) {
        uncommitted.add(path);
      }
    }
    return uncommitted;
  }

  private static boolean matches(ObjectId committed, byte[] bytes, ObjectInserter hasher) {
    if (committed.equals(hasher.idFor(Constants.OBJ_BLOB, bytes))) {
      return true;
    }
    // Git may have checked it out with CRLF.
    byte[] converted = new String(bytes, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1);
    return committed.equals(hasher.idFor(Constants.OBJ_BLOB, converted));
  }

  SortedSet<String> differences(Tree one, Tree other) throws IOException {
    SortedSet<String> different = new TreeSet<>();
    for (String path : all(policiesIn(one), policiesIn(other))) {
      if (!Objects.equals(idIn(one, path), idIn(other, path))) {
        different.add(path);
      }
    }
    return different;
  }

  private Set<String> all(Set<String> policies, Set<String> morePolicies) {
    Set<String> all = new TreeSet<>(read);
    all.addAll(policies);
    all.addAll(morePolicies);
    return all;
  }

  private @Nullable ObjectId idIn(Tree tree, String path) throws IOException {
    TreeEntry entry = tree.find(publication.checkout().pathOf(path));
    return entry != null && (entry.isFile() || entry.mode == FileMode.SYMLINK) ? entry.id : null;
  }

  Set<String> policiesIn(Tree tree) throws IOException {
    Set<String> policies = new TreeSet<>();
    String folder = publication.checkout().pathOf(publication.compiler().policies());
    for (Map.Entry<String, TreeEntry> file : tree.filesIn(folder).entrySet()) {
      addIfPolicy(file.getKey(), file.getValue().mode == FileMode.SYMLINK, policies);
    }
    return policies;
  }

  private Set<String> policiesOnDisk() throws IOException {
    Set<String> policies = new TreeSet<>();
    Path folder = publication.checkout().root().resolve(publication.compiler().policies());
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
    if (publication.compiler().isPolicy(isLink ? inFolder + ".yaml" : inFolder)) {
      policies.add(Tree.join(publication.compiler().policies(), inFolder));
    }
  }
}
