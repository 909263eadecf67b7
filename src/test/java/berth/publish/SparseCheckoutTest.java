package berth.publish;

import static berth.publish.PublishRun.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.git.Sandbox;
import berth.testing.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseCheckoutTest {
  @TempDir Path folder;
  private Sandbox repo;

  @BeforeEach
  void project() throws Exception {
    repo = Sandbox.init(folder.resolve("repo")).region("eu", "p1", "hub").base("hub", "web");
    repo.write(
        "policies/more/spot.yaml",
        "{apiVersion: berth/v1, kind: Policy, metadata: {name: spot}, spec: {tolerations: [{key:"
            + " spot, operator: Exists}]}}");
    repo.write("policies/notes/README.md", "Mine")
        .write("policies/own/.keep", "")
        .write("docs/a.yaml", "")
        .commit();
    new PublishRun(repo).commit();
  }

  private static void narrow(Sandbox checkout, String arguments) {
    // Git leaves a file in place until the index knows that it is unchanged.
    checkout.run("update-index", "--refresh");
    checkout.run((Object[]) ("sparse-checkout set " + arguments).split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--no-cone /* !/policies/more/",
        "--no-cone /* !spot.yaml",
        "--cone bases overlays policies/own",
        "--cone --sparse-index bases overlays policies/own"
      })
  void noCommandGoesOnWithoutAPolicy(String patterns) {
    Sandbox linked = new Sandbox(folder.resolve("linked"), repo.git());
    repo.run("worktree", "add", "-b", "other", linked.root());
    for (Sandbox checkout : List.of(linked, repo)) {
      narrow(checkout, patterns);

      assertRefused(Code.STALE_SOURCE, folder, new PublishRun(checkout)::commit);
      for (String command : List.of("compile", "check")) {
        new Workspace(checkout.root())
            .run(command)
            .isRefused("stale-source")
            .says("policies/more/spot.yaml");
      }

      checkout.run("sparse-checkout", "disable");
      new Workspace(checkout.root()).run("check").succeeds();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--no-cone /* !/docs/ !/policies/notes/",
        "--cone --sparse-index bases overlays policies",
        "--cone --sparse-index bases policies"
      })
  void publishesWhereOnlyOtherFilesAreLeftOut(String patterns) throws Exception {
    narrow(repo, patterns);
    Files.delete(repo.root().resolve("policies/more/spot.yaml"));

    new PublishRun(repo).commit();

    assertThat(repo.patch("main")).contains("p1").doesNotContain("spot");
    assertThat(repo.run("status", "--porcelain")).isEqualTo("D policies/more/spot.yaml");
  }
}
