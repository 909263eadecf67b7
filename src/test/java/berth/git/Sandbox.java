package berth.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;

/** A repository to test in, made with JGit alone. */
record Sandbox(Path root, Git git) {
  static Sandbox init(Path root) throws GitAPIException {
    JGitSetup.install();
    return new Sandbox(
        root, Git.init().setDirectory(root.toFile()).setInitialBranch("main").call());
  }

  Sandbox write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
    return this;
  }

  Sandbox link(String path, String target) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.createSymbolicLink(root.resolve(path), Path.of(target));
    return this;
  }

  RevCommit commit() throws GitAPIException {
    git.add().addFilepattern(".").call();
    git.add().addFilepattern(".").setUpdate(true).call();
    return git.commit().setMessage("Edit").call();
  }

  static Sandbox bare(Path root) throws GitAPIException {
    JGitSetup.install();
    return new Sandbox(
        root, Git.init().setDirectory(root.toFile()).setBare(true).setInitialBranch("main").call());
  }

  Sandbox cloneTo(Path folder) throws GitAPIException {
    return new Sandbox(
        folder, Git.cloneRepository().setURI(root.toString()).setDirectory(folder.toFile()).call());
  }

  RevCommit commitAndPush() throws GitAPIException {
    RevCommit commit = commit();
    git.push().add("HEAD").call();
    return commit;
  }

  RevCommit tip(String revision) throws IOException {
    return git.getRepository().parseCommit(git.getRepository().resolve(revision));
  }

  /** The text of every file of a commit. */
  SortedMap<String, String> files(String revision) throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    try (TreeWalk walk = new TreeWalk(git.getRepository())) {
      walk.addTree(tip(revision).getTree());
      walk.setRecursive(true);
      while (walk.next()) {
        byte[] bytes = git.getRepository().open(walk.getObjectId(0)).getBytes();
        files.put(walk.getPathString(), new String(bytes, ISO_8859_1));
      }
    }
    return files;
  }

  /** Every file under a folder, byte for byte. */
  static SortedMap<String, String> read(Path folder) {
    SortedMap<String, String> files = new TreeMap<>();
    try (Stream<Path> found =
        Files.isDirectory(folder)
            ? Files.walk(folder, FileVisitOption.FOLLOW_LINKS)
            : Stream.empty()) {
      for (Path file : found.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }
}
