package berth.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Samples;
import berth.testing.Workspace;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What only a process of its own can show: kills, races, a full disk and a small heap. */
class ProcessIT {
  private static final String BERTH = Path.of("bin/berth").toAbsolutePath().toString();

  @TempDir Path root;

  private Programs berth(String... arguments) {
    return Programs.command(Stream.concat(Stream.of(BERTH), Stream.of(arguments)).toList())
        .in(root);
  }

  private Workspace fleet() {
    Workspace project = Samples.withExampleBases(root);
    for (int i = 0; i < 100; i++) {
      project.region("r" + i, "apps: {hub: {base: bases/jupyterhub}, ide: {base: bases/vscode}}");
    }
    return project;
  }

  private static Map<String, String> version(Workspace project, String name) {
    project.policy("all", "nodeSelector: {version: " + name + "}").compile().succeeds();
    return project.files("overlays");
  }

  @Test
  void aKillInMidWriteLeavesWholeFilesAndTheNextRunRepairsTheRest() throws Exception {
    Workspace project = fleet();
    Map<String, String> after = version(project, "new");
    int interrupted = 0;
    for (int delay = 0; delay < 60; delay += 4) {
      Map<String, String> before = version(project, "old");
      project.policy("all", "nodeSelector: {version: new}");
      Process compile = berth("compile").builder().redirectOutput(Redirect.DISCARD).start();
      while (compile.isAlive() && !Files.exists(root.resolve("overlays/.berth-staging"))) {
        Thread.sleep(1);
      }
      Thread.sleep(delay);
      compile.destroyForcibly().waitFor();

      Map<String, String> left = new HashMap<>(project.files("overlays"));
      interrupted += left.keySet().removeIf(path -> path.startsWith(".berth-")) ? 1 : 0;
      assertThat(left)
          .containsOnlyKeys(after.keySet())
          .allSatisfy((path, text) -> assertThat(text).isIn(before.get(path), after.get(path)));
      project.compile().succeeds();
      assertThat(project.files("overlays")).isEqualTo(after);
    }
    assertThat(interrupted).isPositive();
  }

  @Test
  void compilesAtOnceTakeTurns() throws Exception {
    Workspace project = fleet();
    List<Map<String, String>> versions = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      versions.add(version(project, "v" + i));
      project.copy(root.resolve("policies"), "policies" + i);
    }
    Programs.command("rm", "-r", "overlays").in(root).output();

    List<Process> compiles = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      compiles.add(
          berth("compile", "--policies", "policies" + i)
              .builder()
              .redirectOutput(Redirect.DISCARD)
              .start());
    }

    for (Process compile : compiles) {
      assertThat(compile.waitFor()).isZero();
    }
    assertThat(versions.contains(project.files("overlays"))).isTrue();
  }

  @Test
  void aFullDiskChangesNothing() {
    Workspace project = fleet();
    version(project, "old");
    project.policy("all", "nodeSelector: {version: new}").copy(root.resolve("overlays"), "before");
    String script =
        """
        mount -t tmpfs -o size=$(($(du -sk before | cut -f1) + 100))k none overlays && cp -r before/. overlays || exit 9
        head -c 100000000 /dev/zero >overlays/filler 2>/dev/null; truncate -s -100K overlays/filler
        "$0" compile; echo "status $?"
        rm overlays/filler; diff -r before overlays && echo unchanged
        """;

    Programs.Result full =
        Programs.command("unshare", "--map-root-user", "--mount", "sh", "-c", script, BERTH)
            .in(root)
            .run();

    assertThat(full.stdout()).as(full.stderr()).isEqualTo("status 4\nunchanged\n");
    assertThat(full.stderr()).contains("io-failed", "No space left on device");
  }

  static Iterable<String> excesses() {
    return LimitsTest.excesses();
  }

  @ParameterizedTest
  @MethodSource("excesses")
  void aLimitIsReachedBeforeASmallHeapRunsOut(String excess) {
    LimitsTest.EXCESSES.get(excess).accept(LimitsTest.valid(root));

    Programs.Result run = berth("compile").env("BERTH_JAVA_OPTS", "-Xmx256m").run();

    assertThat(run.stderr()).contains("error[limit-exceeded]");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void compilingLoadsNeitherGitNorDatabind() throws IOException {
    Samples.exampleProject(root);

    berth("compile").env("BERTH_JAVA_OPTS", "-Xlog:class+load:file=classes.log").output();

    assertThat(Files.readString(root.resolve("classes.log")))
        .contains("berth.compile.Compiler ")
        .doesNotContain("org.eclipse.jgit", "jackson.databind");
  }
}
