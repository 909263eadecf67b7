package berth.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** berth from a Git URL, where it has to build itself. */
class CloneIT {
  private static final Duration BUILD = Duration.ofMinutes(15);

  private static String url;

  @TempDir Path folder;

  @BeforeAll
  static void publishTheSource(@TempDir Path source) {
    url = Repositories.urlOfSource(source);
  }

  @Test
  void aFreshCloneBuildsItselfOnceAndCompiles() {
    Repositories.git(folder, "clone", "-q", url, "my berth");
    Workspace project = Repositories.sample(folder.resolve("project"));
    Programs compile =
        Programs.command(folder.resolve("my berth/bin/berth").toString(), "compile")
            .in(project.root())
            .limit(BUILD);
    Programs.Result first = compile.run();
    assertThat(first.status()).as(first.stderr()).isZero();
    assertThat(first.stderr()).contains("building");
    assertThat(project.files("overlays")).isEqualTo(Repositories.sampleOverlays());
    assertThat(compile.run().stderr()).isEmpty();
    assertThat(Repositories.git(folder.resolve("my berth"), "status", "--porcelain")).isEmpty();
  }

  @Test
  void preCommitStopsACommitWithStaleOverlays() throws IOException {
    Archive archive = Archive.unpackIn(folder);
    Repositories.git(folder, "clone", "-q", url, "source");
    String revision = Repositories.git(folder.resolve("source"), "rev-parse", "HEAD").strip();
    Workspace project = Repositories.sample(folder.resolve("repository/deploy"));
    project.compile().succeeds();
    Path top = folder.resolve("repository");
    new Workspace(top)
        .write(
            ".pre-commit-config.yaml",
            """
            repos:
              - repo: %s
                rev: "%s"
                hooks:
                  - {id: berth-check, args: [-C, deploy]}
                  - {id: berth-check-installed, args: [-C, deploy]}
            """
                .formatted(url, revision));
    Repositories.commitAll(top);
    Programs commit =
        archive
            .run("sh", "-ec", "pre-commit install; git add -A; git commit -qm Change 2>&1")
            .in(top)
            .env(Repositories.GIT)
            .env("PRE_COMMIT_HOME", folder.resolve("cache"))
            .limit(BUILD);

    project.edit("policies/us-east.yaml", "key: spot", "key: preemptible");
    Programs.Result stale = commit.run();
    assertThat(stale.status()).isNotZero();
    assertThat(stale.stdout()).contains("stale-overlay", "exit code: 3").doesNotContain("Passed");

    project.compile().succeeds();
    assertThat(commit.output()).contains("Passed").doesNotContain("Failed");
  }
}
