package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.eclipse.jgit.lib.ObjectId;

/**
 * Finds the clear text of a commit's filtered files (git-crypt, Git LFS) in the work tree. Running
 * the filter backwards instead could download files, and write to the repository.
 */
public final class ClearCopies {
  private final GitProgram git;
  private final Set<String> filtered;
  private final Set<String> lacking = new ConcurrentSkipListSet<>();

  public ClearCopies(GitProgram git) {
    this.git = git;
    this.filtered = filteredFiles(git);
  }

  private static Set<String> filteredFiles(GitProgram git) {
    try {
      GitProgram.Completed listed =
          git.run("ls-files", "-z", "--", ":(exclude,attr:!filter)", ":(exclude,attr:-filter)");
      return Set.copyOf(GitProgram.records(listed.succeeded()));
    } catch (Failure failure) {
      if (failure.is(Code.MISSING_PROGRAM)) {
        // Only publishing needs Git.
        return Set.of();
      }
      throw failure;
    }
  }

  /** The work tree's file at this path, if it is filtered and Git would store it as this blob. */
  Optional<Path> of(String path, ObjectId blob) {
    if (!filtered.contains(path)) {
      return Optional.empty();
    }
    Path file = git.workTree().resolve(path);
    if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && blob.name().equals(new PathRules(git).storedIds(List.of(path)).get(path))) {
      return Optional.of(file);
    }
    lacking.add(path);
    return Optional.empty();
  }

  /** The filtered files that were asked for in a version that the work tree does not have. */
  public Set<String> lacking() {
    return lacking;
  }
}
