package berth.view.diff;

import static berth.view.diff.History.SPOT;
import static berth.view.diff.History.commit;
import static berth.view.diff.History.deployment;
import static berth.view.diff.History.diff;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevisionsTest {
  private static final String WEB = "apps: {web: {base: bases/web}}\n";

  @TempDir Path top;
  private Workspace project;

  @BeforeEach
  void startInASubfolder() {
    project = new Workspace(top.resolve("deploy")).base("web", deployment("web"));
  }

  @Test
  void beforeTheProjectEverythingIsNew() throws Exception {
    Files.move(project.root(), top.resolve("draft"));
    commit(top);
    Files.move(top.resolve("draft"), project.root());
    project.region("eu", WEB + SPOT);

    assertThat(diff(project).succeeds().out())
        .contains("That commit has no region", "eu: overlay web (new)", "+ toleration spot");
  }

  @Test
  void aFixIsComparedWithTheLastCommitThatCompiled() throws Exception {
    project.region("eu", WEB);
    String good = commit(top);
    project.region("eu", WEB + "tolerations: [");
    commit(top);
    project.region("eu", WEB + "toleration: []");
    commit(top);
    project.region("eu", WEB + SPOT);

    assertThat(diff(project).succeeds().out())
        .contains(
            "does not compile: policies/eu.yaml:6:3",
            good.substring(0, 10),
            "+ toleration spot",
            "1 will roll");
  }

  @Test
  void aShallowCloneOfABrokenCommitStillShowsRemovals() throws Exception {
    project.region("eu", WEB).region("us", WEB).compile().succeeds();
    commit(top);
    project.region("us", "apps: [");
    Files.writeString(top.resolve(".git/shallow"), commit(top) + "\n");
    Files.delete(project.root().resolve("policies/us.yaml"));

    assertThat(diff(project).succeeds().out())
        .contains(
            "does not compile",
            "! us: overlay web (removed)",
            "eu: web: Deployment/web (as it is now)")
        .doesNotContain("(new)");

    Workspace.Run beyond = project.run("diff", "--from", "HEAD~1");
    assertThat(beyond.says("shallow clone").status()).isEqualTo(4);
  }

  @Test
  void aNamedRegionMayBeOnEitherSide() throws Exception {
    project.region("old", WEB).region("both", WEB);
    commit(top);
    Files.delete(project.root().resolve("policies/old.yaml"));
    project.region("new", WEB).region("both", WEB + SPOT);

    assertThat(diff(project, "--region", "old").succeeds().out())
        .contains("old: overlay web (removed)")
        .doesNotContain("new", "both");
    assertThat(diff(project, "--region", "new").succeeds().out())
        .contains("new: overlay web (new)")
        .doesNotContain("old", "both");
    assertThat(diff(project, "--region", "olt").says("`old`").status()).isEqualTo(2);
  }

  @Test
  void policiesBesideTheProjectComeFromTheCommitToo() throws Exception {
    Workspace beside = new Workspace(top).region("eu", WEB);
    commit(top);
    beside.region("eu", WEB + SPOT);

    assertThat(diff(project, "--policies", "../policies").succeeds().out())
        .contains("+ toleration spot");
  }

  @Test
  void faultsOfTheWorkTreeAndTheEnvironmentFail() throws Exception {
    project.region("eu", WEB);
    assertThat(diff(project).codes()).containsExactly("no-repository");
    project.write("bases/web/kustomization.yaml", "resources: [manifests.yaml]\nnamePrefix: a-");
    commit(top);
    project.base("web", deployment("web")).env("PATH", "");

    assertThat(diff(project).codes()).containsExactly("missing-program");
    assertThat(project.run("diff").status()).isEqualTo(2);
    commit(top);
    diff(project.region("eu", WEB + "toleration: []")).isRefused("unknown-field");
  }
}
