package berth.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Publishes {@link Warmup}'s project, so that JGit's classes are archived too. */
final class PublishWarmup {
  private PublishWarmup() {}

  static void in(Path project) throws IOException {
    Path target = project.resolve("target.git");
    startRepository(project.resolve(".git"));
    startRepository(target);
    // The user's own settings might sign the commits or send them somewhere.
    Map<String, String> environment =
        Map.of(
            "HOME",
            project.toString(),
            "GIT_CONFIG_NOSYSTEM",
            "1",
            "PATH",
            System.getenv().getOrDefault("PATH", ""));
    Cli cli = new Cli(project, new Console(System.out, System.err, false, false, environment));
    String repo = "--repo=" + target;
    for (int run = 0; run < 2; run++) {
      cli.run("publish", "--region=one");
      cli.run("publish", "--region=one", repo, "--allow-uncommitted", "--allow-secrets");
    }
  }

  private static void startRepository(Path folder) throws IOException {
    Files.createDirectories(folder.resolve("objects"));
    Files.createDirectories(folder.resolve("refs"));
    Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/main\n");
  }
}
