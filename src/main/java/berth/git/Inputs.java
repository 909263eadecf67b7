package berth.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;
import org.jspecify.annotations.Nullable;

/**
 * The files that decide a compile: every policy, and the given files of bases. Only these are ever
 * compared, however large the repository. Paths are from the project root.
 */
record Inputs(Job job, List<String> policyFiles, Set<String> baseFiles) {
  static Inputs policiesOf(Job job) {
    return new Inputs(job, List.of(), Set.of());
  }

  static Inputs of(Job job, Compilation compilation) {
    return new Inputs(job, compilation.compiled().policyFiles(), compilation.baseFiles());
  }

  /** A file of a base as Git would store it: its bytes, or for a link, where that leads. */
  static byte[] content(Path file) throws IOException {
    return Files.isSymbolicLink(file)
        ? Tree.pathOf(Files.readSymbolicLink(file)).getBytes(UTF_8)
        : Files.readAllBytes(file);
  }

  /** The links among a base's files are listed themselves. Those to policies are followed. */
  private Tree.@Nullable Entry entry(Tree tree, String path) throws IOException {
    String inRepository = job.checkout().pathOf(path);
    return baseFiles.contains(path) ? tree.find(inRepository) : tree.fileAt(inRepository);
  }

  private byte @Nullable [] onDisk(String path) throws IOException {
    Path file = job.checkout().root().resolve(path);
    if (baseFiles.contains(path) && Files.isSymbolicLink(file)) {
      return content(file);
    }
    return Files.isRegularFile(file) ? Files.readAllBytes(file) : null;
  }

  /** Those that are edited, new or deleted in the work tree, whether staged, ignored or neither. */
  SortedSet<String> uncommitted(Tree head) throws IOException {
    SortedSet<String> all = policiesIn(head);
    all.addAll(policyFiles);
    all.addAll(baseFiles);
    all.addAll(policiesOnDisk());
    SortedSet<String> uncommitted = new TreeSet<>();
    ObjectInserter.Formatter hasher = new ObjectInserter.Formatter();
    for (String path : all) {
      Tree.Entry committed = entry(head, path);
      byte[] bytes = onDisk(path);
      if (committed == null ? bytes != null : bytes == null || !holds(committed, bytes, hasher)) {
        uncommitted.add(path);
      }
    }
    return uncommitted;
  }

  private static boolean holds(
      Tree.Entry committed, byte[] bytes, ObjectInserter.Formatter hasher) {
    if (committed.id.equals(hasher.idFor(Constants.OBJ_BLOB, bytes))) {
      return true;
    }
    // Git may have checked it out with CRLF.
    byte[] converted = new String(bytes, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1);
    return committed.id.equals(hasher.idFor(Constants.OBJ_BLOB, converted));
  }

  SortedSet<String> differences(Tree one, Tree other) throws IOException {
    SortedSet<String> all = policiesIn(one);
    all.addAll(policiesIn(other));
    all.addAll(policyFiles);
    all.addAll(baseFiles);
    SortedSet<String> different = new TreeSet<>();
    for (String path : all) {
      if (!Objects.equals(Tree.idOf(entry(one, path)), Tree.idOf(entry(other, path)))) {
        different.add(path);
      }
    }
    return different;
  }

  SortedSet<String> policiesIn(Tree tree) throws IOException {
    String folder = tree.realPath(job.checkout().pathOf(job.compiler().policies()));
    return policies(folder == null ? Stream.empty() : tree.filesIn(folder).keySet().stream());
  }

  private SortedSet<String> policiesOnDisk() throws IOException {
    Path given = job.checkout().root().resolve(job.compiler().policies());
    if (!Files.isDirectory(given)) {
      return new TreeSet<>();
    }
    Path folder = given.toRealPath();
    try (Stream<Path> found = Files.walk(folder)) {
      return policies(found.map(file -> Tree.pathOf(folder.relativize(file))));
    }
  }

  private SortedSet<String> policies(Stream<String> inFolder) {
    SortedSet<String> policies = new TreeSet<>();
    Path folder = Path.of(job.compiler().policies());
    inFolder
        .filter(job.compiler()::isPolicy)
        .forEach(path -> policies.add(Tree.pathOf(folder.resolve(path).normalize())));
    return policies;
  }
}
