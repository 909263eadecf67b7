package berth.pipeline;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.SparseCheckout;
import berth.render.RepositoryPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Refuses a sparse checkout that lacks policies: overlays made without them would lose placement.
 */
final class HiddenPolicies {

  private HiddenPolicies() {}

  /** Looks at any depth in a folder of policies. Only a sparse checkout pays for loading JGit. */
  static void refuseIn(Path folder, Project project) {
    Optional<Path> top = RepositoryPaths.topAbove(folder);
    if (top.isEmpty() || !hasSparsePatterns(top.get())) {
      return;
    }
    List<String> hidden = new ArrayList<>();
    SparseCheckout.hiddenIn(top.get(), folder)
        .forEach(
            (path, isLink) -> {
              Path file = folder.resolve(path);
              // A link of any name may lead to a folder of policies.
              if (PolicyNames.isPolicy(isLink ? path + ".yaml" : path)
                  && !file.startsWith(project.out())) {
                hidden.add(project.files().name(file));
              }
            });
    if (!hidden.isEmpty()) {
      throw new Failure(
          Code.STALE_SOURCE,
          "the sparse checkout leaves out policies: " + Words.printable(Words.some(hidden, 5)),
          "Check them out with `git sparse-checkout add`, or `git sparse-checkout disable`.");
    }
  }

  private static boolean hasSparsePatterns(Path top) {
    Path git = top.resolve(".git");
    try {
      // In a linked work tree or a submodule, it is a file that names the folder.
      Path folder =
          Files.isRegularFile(git)
              ? top.resolve(Files.readString(git).strip().replaceFirst("^gitdir: ", ""))
              : git;
      return Files.exists(folder.resolve("info/sparse-checkout"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
