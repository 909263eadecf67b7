package berth.view.diff;

import static berth.view.diff.History.SPOT;
import static berth.view.diff.History.commit;
import static berth.view.diff.History.diff;
import static berth.view.diff.History.effects;
import static berth.view.diff.History.workload;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the runs of the real Kustomize. */
class SharedBasesIT {
  private static final String WEB = "apps: {web: {base: bases/top}}\n";

  @TempDir Path root;
  @TempDir Path bin;
  private Workspace project;

  @BeforeEach
  void start() throws Exception {
    Path counter = bin.resolve("kustomize");
    Files.writeString(
        counter, "#!/bin/sh\necho run >>\"$0.log\"\nPATH=$REAL_PATH exec kustomize \"$@\"\n");
    assertThat(counter.toFile().setExecutable(true)).isTrue();
    String volume = "volumes: [{name: a, configMap: {name: settings}}],";
    project =
        new Workspace(root)
            .env("REAL_PATH", System.getenv("PATH"))
            .env("PATH", bin.toString())
            .env("BERTH_CACHE", "off")
            .region("eu", WEB)
            .base(
                "web",
                workload("Deployment", "web", "", volume),
                workload("StatefulSet", "db", "updateStrategy: {type: OnDelete},", ""))
            .write(
                "bases/top/kustomization.yaml",
                "resources: [../web]\nconfigMapGenerator: [{name: settings, files: [a.txt]}]\n")
            .write("bases/top/a.txt", "one");
    commit(root);
  }

  @Test
  void anUnchangedBaseIsBuiltOnce() throws Exception {
    project.region("eu", WEB + SPOT);

    assertThat(effects(project))
        .containsOnly(
            entry("Deployment/web", "rolls placement"),
            entry("StatefulSet/db", "on-delete placement"));
    assertThat(Files.readAllLines(bin.resolve("kustomize.log"))).hasSize(1);
  }

  @Test
  void aGeneratorsFileCounts() {
    project.write("bases/top/a.txt", "two");

    assertThat(effects(project)).containsOnly(entry("Deployment/web", "rolls base"));
  }

  @Test
  void anIncludedFolderCounts() {
    project.edit("bases/web/manifests.yaml", "volumes:", "nodeSelector: {a: b}, volumes:");

    assertThat(diff(project).succeeds().out()).contains("+ nodeSelector a=b (the base)");
  }
}
