package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.charts.ChartLock.Pin;
import berth.render.ProjectFiles;
import berth.render.helm.Helm;
import berth.render.helm.Versions;
import berth.work.Program;
import berth.work.ScratchFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Gets the files of other Git repositories with the real {@code git}, and so with its credentials.
 */
public final class GitDownloads {
  /** The files of a commit, and the entry that the lock gets for it. */
  record Download(ProjectFiles files, Pin pin) {}

  private final Map<String, String> environment;
  private final Helm helm;
  private final DownloadCache cache;
  private final DownloadMemo<Download> done = new DownloadMemo<>();

  public GitDownloads(Map<String, String> environment, Helm helm, DownloadCache cache) {
    this.environment = environment;
    this.helm = helm;
    this.cache = cache;
  }

  Download get(GitRevision revision, Optional<Pin> pin, Position at) {
    return done.get(
        List.of(revision, pin),
        at,
        () -> {
          requireServer(revision, at);
          if (pin.isPresent()
              && revision.name().matches("[0-9a-f]{40,64}")
              && !revision.name().equals(pin.get().version())) {
            throw pin.get().doesNotFit(at);
          }
          return pin.map(Pin::version)
              .flatMap(
                  commit ->
                      cache
                          .find(List.of(revision.url(), commit))
                          .map(folder -> download(revision, commit, folder)))
              .orElseGet(() -> fetch(revision, pin, at));
        });
  }

  private static void requireServer(GitRevision revision, Position at) {
    if (!revision.url().matches("(https?|ssh|git)://\\S+|\\w[\\w.@-]*:(?!:|//)\\S+")) {
      throw new Failure(
          Code.MISSING_CHART,
          at,
          "berth cannot download "
              + revision
              + ": it takes only https, http, ssh and git addresses",
          "Name a copy in the project under `repositories`.");
    }
  }

  private static Download download(GitRevision revision, String commit, Path folder) {
    return new Download(
        new ProjectFiles(folder, path -> {}),
        new Pin(revision.url(), "", revision.name(), commit, ""));
  }

  private Download fetch(GitRevision revision, Optional<Pin> pin, Position at) {
    Program git =
        Program.find("git", environment, Helm.TIMEOUT_VARIABLE)
            .orElseThrow(
                () ->
                    new Failure(
                        Code.MISSING_PROGRAM,
                        at,
                        "berth needs git to download " + revision + ", and it is not on PATH",
                        "Install it, or name a copy in the project under `repositories`."));
    try (ScratchFolder scratch = ScratchFolder.create()) {
      Fetch fetch = new Fetch(git, scratch, revision, at);
      fetch.run("init", "--quiet", "--template=");
      // The repository's own attributes could name a filter to run.
      scratch.write("git/info/attributes", "* -filter -text -ident -working-tree-encoding\n");
      String wanted = pin.map(Pin::version).orElseGet(() -> refOf(revision, fetch, at));
      boolean abbreviated = wanted.matches("[0-9a-f]{7,39}");
      if (abbreviated) {
        // It may also be the name of a branch or a tag, which `rev-parse` finds in these places.
        fetch.run(
            "fetch", "--quiet", "--tags", "--", revision.url(), "+refs/heads/*:refs/remotes/*");
      } else {
        fetch.run("fetch", "--quiet", "--depth=1", "--", revision.url(), wanted);
      }
      String commit =
          fetch.run("rev-parse", (abbreviated ? wanted : "FETCH_HEAD") + "^{commit}").strip();
      Path files =
          cache.add(
              List.of(revision.url(), commit),
              folder ->
                  fetch.run(
                      "--work-tree=" + folder,
                      "read-tree",
                      "--no-recurse-submodules",
                      "--reset",
                      "-u",
                      commit));
      return download(revision, commit, files);
    }
  }

  private String refOf(GitRevision revision, Fetch fetch, Position at) {
    if (revision.sort() != GitRevision.Sort.RANGE_OF_TAGS) {
      return revision.name();
    }
    List<String> tags =
        fetch
            .run("ls-remote", "--tags", "--refs", "--", revision.url())
            .lines()
            .map(line -> StringUtils.substringAfter(line, "refs/tags/"))
            .toList();
    return "refs/tags/"
        + Versions.best(revision.name(), tags, helm, at)
            .orElseThrow(
                () ->
                    new Failure(
                        Code.MISSING_CHART, at, "no tag fits " + revision, "Correct the range."));
  }

  private record Fetch(Program git, ScratchFolder scratch, GitRevision revision, Position at) {
    String run(String... arguments) {
      List<String> all =
          new ArrayList<>(List.of("-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor="));
      all.addAll(List.of(arguments));
      // A hook that runs berth has set these for the user's own repository.
      Map<String, String> own =
          Map.of(
              "GIT_DIR", scratch.path().resolve("git").toString(),
              "GIT_WORK_TREE", scratch.path().toString(),
              "GIT_INDEX_FILE", scratch.path().resolve("index").toString());
      Program.Result result = git.run(all, own, scratch.path(), "download " + revision, at);
      if (result.status() != 0) {
        throw DownloadErrors.of(
            revision.toString(),
            result.errors(),
            "Check that `git fetch` can read it. To work offline, name a copy in the project under"
                + " `repositories`.",
            at);
      }
      return result.output();
    }
  }
}
