package berth.publish;

import static java.lang.ProcessBuilder.Redirect.DISCARD;
import static org.assertj.core.api.Assertions.assertThat;

import berth.git.Sandbox;
import berth.testbed.Gitea;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Publishers that overlap, and publishers that are killed. */
class ContendedPublishIT {
  private static final int PUBLISHERS = 8;
  private static final int KILLS = 25;
  private static final int REGIONS = 60;
  private static Gitea gitea;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    gitea = Gitea.start();
  }

  @AfterAll
  static void stop() {
    gitea.close();
  }

  private static List<JsonNode> atOnce(IntFunction<Callable<JsonNode>> publisher) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(PUBLISHERS);
    try {
      List<Callable<JsonNode>> all = new ArrayList<>();
      for (int i = 0; i < PUBLISHERS; i++) {
        all.add(publisher.apply(i));
      }
      List<JsonNode> results = new ArrayList<>();
      for (Future<JsonNode> result : threads.invokeAll(all)) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdown();
    }
  }

  private static List<String> field(List<JsonNode> results, String name) {
    return results.stream().map(result -> result.path(name).asText()).toList();
  }

  /** Eight clones, each a policy change older than the next. */
  private List<Clone> staggeredClones(Clone author, String url) throws Exception {
    List<Clone> clones = new ArrayList<>();
    for (int i = 0; i < PUBLISHERS; i++) {
      author.select("p" + i).commit().push();
      clones.add(Clone.of(url, folder.resolve("job" + i), "--depth=1"));
    }
    return clones;
  }

  @Test
  void eightPushesOfDifferentRegionsAllArrive() throws Exception {
    String url = gitea.createRepository("regions").authenticatedUrl();
    Clone author = Clone.project(folder.resolve("author"), PUBLISHERS).pushTo(url);
    List<Clone> jobs = staggeredClones(author, url);
    String policies = author.git("rev-parse", "HEAD");

    List<JsonNode> results = atOnce(i -> () -> jobs.get(i).publish("--push", "--region", "r" + i));

    assertThat(author.pull().git("rev-list", policies + "..HEAD").lines())
        .containsExactlyInAnyOrderElementsOf(field(results, "commit"));
    author.berth("check").output();
  }

  @Test
  void eightJobsOfDifferentAgesMakeOneCommitInAnotherRepository() throws Exception {
    String url = gitea.createRepository("ages").authenticatedUrl();
    String gitops = gitea.createRepository("gitops").authenticatedUrl();
    List<Clone> jobs = staggeredClones(Clone.project(folder.resolve("author"), 2).pushTo(url), url);

    atOnce(i -> () -> jobs.get(i).publish("--repo", gitops, "--branch", "main"));

    Clone synced = Clone.of(gitops, folder.resolve("synced"));
    assertThat(synced.git("rev-list", "HEAD")).hasLineCount(1);
    assertThat(synced.built()).contains("pool: p7");
  }

  @Test
  void eightJobsOpenOnePullRequest() throws Exception {
    Gitea.Repository remote = gitea.createRepository("reviewed");
    String url = remote.authenticatedUrl();
    List<Clone> jobs = staggeredClones(Clone.project(folder.resolve("author"), 2).pushTo(url), url);

    atOnce(i -> () -> jobs.get(i).publish("--pull-request", "--forge", "gitea"));

    assertThat(remote.pullRequests("open")).singleElement().asString().contains("p7");
  }

  @Test
  void eightCommitsInOneWorkTreeAllArrive() throws Exception {
    Clone repo = Clone.project(folder.resolve("repo"), PUBLISHERS);

    List<JsonNode> results = atOnce(i -> () -> repo.publish("--region", "r" + i));

    assertThat(repo.git("rev-list", "--min-parents=1", "HEAD").lines())
        .containsExactlyInAnyOrderElementsOf(field(results, "commit"));
    repo.assertCleanAndSound();
    repo.berth("check").output();
  }

  /**
   * Kills 25 local commits and 25 pushes. Half of the moments are spread over a whole run, and half
   * over its last part, where it writes.
   */
  @ParameterizedTest
  @ValueSource(strings = {"--format=text", "--push"})
  void aKillLeavesAWholeCommitOrNoneAndTheNextRunSucceeds(String option) throws Exception {
    boolean pushes = option.equals("--push");
    String url = gitea.createRepository("killed-" + pushes).authenticatedUrl();
    Clone repo = Clone.project(folder.resolve("repo"), REGIONS).pushTo(url);
    Path lock = repo.root().resolve("overlays/.berth-lock");
    repo.write("notes", "staged").git("add", "notes");
    repo.berth("publish", option).output();

    edit(repo, "timed", pushes);
    long start = System.nanoTime();
    Process whole = launch(repo, option);
    awaitLock(whole, lock);
    long locked = System.nanoTime();
    assertThat(whole.waitFor()).isZero();
    long end = System.nanoTime();

    int whileWriting = 0;
    for (int i = 0; i < KILLS; i++) {
      String pool = "pool-" + i + "-of-all";
      String policies = edit(repo, pool, pushes);
      Process doomed = launch(repo, option);
      if (i % 2 == 0) {
        awaitLock(doomed, lock);
      }
      doomed.waitFor((i % 2 == 0 ? end - locked : end - start) * i / KILLS, TimeUnit.NANOSECONDS);
      doomed.destroyForcibly().waitFor();
      whileWriting +=
          repo.git("--no-optional-locks", "status", "--porcelain").contains("overlays") ? 1 : 0;

      repo.berth("publish", option).output();

      // One commit, so the killed run made the whole of it or nothing.
      assertThat(repo.git("rev-parse", "HEAD~1")).isEqualTo(policies);
      assertThat(repo.git("grep", "-l", pool, "HEAD", "overlays")).hasLineCount(2 * REGIONS);
      assertThat(repo.git("status", "--porcelain")).isEqualTo("A  notes");
      assertThat(Sandbox.read(repo.root().resolve(".git")).keySet())
          .noneMatch(path -> path.endsWith(".lock"));
      if (pushes) {
        assertThat(repo.git("ls-remote", "origin", "main"))
            .startsWith(repo.git("rev-parse", "HEAD"));
      }
    }
    assertThat(whileWriting).as("kills between the first write and the commit").isPositive();
    repo.git("fsck", "--strict");
    repo.berth("check").output();
  }

  private static String edit(Clone repo, String pool, boolean pushes) throws Exception {
    repo.select(pool).git("commit", "-q", "-m", "Edit", "policies");
    return (pushes ? repo.push() : repo).git("rev-parse", "HEAD");
  }

  private static Process launch(Clone repo, String option) throws Exception {
    return repo.berth("publish", option)
        .builder()
        .redirectOutput(DISCARD)
        .redirectError(DISCARD)
        .start();
  }

  private static void awaitLock(Process process, Path lock) throws InterruptedException {
    while (process.isAlive() && !Files.exists(lock)) {
      Thread.sleep(2);
    }
  }
}
