package berth.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.revwalk.RevCommit;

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
}
