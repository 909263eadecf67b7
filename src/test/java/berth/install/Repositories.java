package berth.install;

import berth.testbed.Programs;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;

/** Git repositories and projects for the tests of an install. */
final class Repositories {
  /** Git with an identity, and none of the machine's settings. */
  static final Map<String, String> GIT =
      Map.of(
          "GIT_CONFIG_GLOBAL", "/dev/null",
          "GIT_CONFIG_NOSYSTEM", "1",
          "GIT_AUTHOR_NAME", "test",
          "GIT_AUTHOR_EMAIL", "test@example.org",
          "GIT_COMMITTER_NAME", "test",
          "GIT_COMMITTER_EMAIL", "test@example.org");

  private Repositories() {}

  static String git(Path folder, String... arguments) {
    return Programs.command(
            java.util.stream.Stream.concat(
                    java.util.stream.Stream.of("git"), java.util.stream.Stream.of(arguments))
                .toList())
        .in(folder)
        .env(GIT)
        .output();
  }

  static void commitAll(Path folder) {
    git(folder, "init", "-q", "-b", "main");
    git(folder, "add", "-A");
    git(folder, "commit", "-qm", "Add everything");
  }

  /** The checkout as its next commit would have it, so that the tests try what is being changed. */
  static String urlOfSource(Path folder) {
    Programs.command(
            "bash",
            "-eo",
            "pipefail",
            "-c",
            "git ls-files -z --cached --others --exclude-standard | tar -c --null"
                + " --ignore-failed-read -T - | tar -x -C \"$0\"",
            folder)
        .output();
    commitAll(folder);
    return "file://" + folder;
  }

  /** The sample project, without its overlays. */
  static Workspace sample(Path folder) {
    return new Workspace(folder)
        .copy(Path.of("policies"), "policies")
        .copy(Path.of("examples/bases"), "examples/bases");
  }

  static Map<String, String> sampleOverlays() {
    return new Workspace(Path.of("").toAbsolutePath()).files("overlays");
  }
}
