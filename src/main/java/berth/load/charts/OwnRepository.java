package berth.load.charts;

import berth.diagnostic.Position;
import berth.render.ProjectFiles;
import berth.render.RepositoryPaths;
import berth.render.helm.Helm;
import berth.work.Program;
import berth.work.ScratchFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The Git repository that the project is in. Nothing is asked of it until a release names one. */
public final class OwnRepository {
  private final Path root;
  private final Map<String, String> environment;
  private @Nullable List<String> remotes;

  /** {@code root} is the project root in the user's checkout, even when a copy is compiled. */
  public OwnRepository(Path root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
  }

  public synchronized boolean hasRemote(String url, Position at) {
    if (remotes == null) {
      try (ScratchFolder scratch = ScratchFolder.create()) {
        List<String> query =
            List.of("-C", root.toString(), "config", "--get-regexp", "^remote\\..*\\.url$");
        remotes =
            Program.find("git", environment, Helm.TIMEOUT_VARIABLE).stream()
                .flatMap(
                    git ->
                        git.run(query, Map.of(), scratch.path(), "list the remotes", at)
                            .output()
                            .lines())
                .map(line -> StringUtils.substringAfter(line, ' '))
                .toList();
      }
    }
    return remotes.stream().anyMatch(remote -> RepositoryUrls.nameOneRepository(remote, url));
  }

  /** The path from the project root to the top of the repository. */
  public String top() {
    String below = RepositoryPaths.of(root, "");
    return below.isEmpty() ? "" : "../".repeat(Path.of(below).getNameCount());
  }

  /** For a path from the top, the one from the project root. */
  public String fromProjectRoot(String path) {
    Path top = root.resolve(top()).normalize();
    return ProjectFiles.join(top, StringUtils.stripStart(path, "/"))
        .map(found -> root.relativize(found).toString())
        .orElse(path);
  }

  String fromTop(String path) {
    return RepositoryPaths.of(root, path);
  }
}
