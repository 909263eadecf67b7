package berth.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;

/**
 * The files that decide a compile: every policy, and the given files of bases. Only these are ever
 * compared, however large the repository. Paths are from the project root.
 */
record Inputs(Job job, Set<String> files) {
  static Inputs policiesOf(Job job) {
    return new Inputs(job, Set.of());
  }

  static Inputs of(Job job, Compiler.Compiled compiled) {
    Set<String> files = baseFiles(compiled);
    files.addAll(compiled.policyFiles());
    return new Inputs(job, files);
  }

  static SortedSet<String> baseFiles(Compiler.Compiled compiled) {
    SortedSet<String> files = new TreeSet<>();
    compiled.bases().forEach(base -> files.addAll(base.files()));
    return files;
  }

  /** Those that are edited, new or deleted in the work tree, whether staged, ignored or neither. */
  SortedSet<String> uncommitted(Tree head) throws IOException {
    SortedSet<String> all = policiesIn(head);
    all.addAll(files);
    all.addAll(policiesOnDisk());
    SortedSet<String> uncommitted = new TreeSet<>();
    ObjectInserter.Formatter hasher = new ObjectInserter.Formatter();
    for (String path : all) {
      Tree.Entry committed = head.fileAt(job.checkout().pathOf(path));
      Path file = job.checkout().root().resolve(path);
      boolean exists = Files.isRegularFile(file);
      if (committed == null ? exists : !exists || !holds(file, committed, hasher)) {
        uncommitted.add(path);
      }
    }
    return uncommitted;
  }

  private static boolean holds(Path file, Tree.Entry committed, ObjectInserter.Formatter hasher)
      throws IOException {
    byte[] bytes = Files.readAllBytes(file);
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
    all.addAll(files);
    SortedSet<String> different = new TreeSet<>();
    for (String path : all) {
      String inRepository = job.checkout().pathOf(path);
      if (!Objects.equals(
          Tree.idOf(one.fileAt(inRepository)), Tree.idOf(other.fileAt(inRepository)))) {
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
