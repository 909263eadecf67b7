package berth.publish;

import static berth.publish.PublishRun.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.git.Sandbox;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What release 0.1.0 generated is still berth's to update and to remove. */
class EarlierReleaseTest {
  /** A branch that it published, with only the base {@code web} and the hook's first line. */
  private static final Path PUBLISHED = Path.of("src/test/resources/berth/publish/release-0.1.0");

  @TempDir Path folder;
  private Sandbox repo;

  @BeforeEach
  void project() throws Exception {
    repo = Sandbox.init(folder.resolve("repo"));
    new Workspace(repo.root()).copy(PUBLISHED, ".");
    repo.commit();
    repo.run("branch", "deploy");
  }

  @Test
  void compileUpdatesItsOverlaysAndRemovesTheRest() throws Exception {
    Workspace project = new Workspace(repo.region("eu", "next", "web").root());
    Workspace fresh =
        new Workspace(folder.resolve("fresh"))
            .copy(repo.root().resolve("policies"), "policies")
            .copy(repo.root().resolve("bases"), "bases");

    project.compile().succeeds();
    fresh.compile().succeeds();

    assertThat(project.files("overlays/eu")).isNotEmpty().isEqualTo(fresh.files("overlays/eu"));
  }

  @Test
  void publishReplacesItsCopiesAndSaysWhatChanged() throws Exception {
    repo.region("eu", "next", "web").base("web", "web");
    repo.write("bases/web/app.yaml", Sandbox.deployment("web").replace("first", "second")).commit();
    assertRefused(Code.NEEDS_PRUNE, folder, new PublishRun(repo).branch("deploy")::commit);

    Published published = new PublishRun(repo).branch("deploy").allow(Permission.PRUNE).commit();
    new PublishRun(repo).branch("fresh").commit();

    assertThat(repo.files("deploy")).isEqualTo(repo.files("fresh"));
    assertThat(published.removedOverlays()).containsExactly("eu/_sync", "eu/hub");
    assertThat(published.message()).contains("pool=core", "pool=next");
  }

  @Test
  void publishRemovesItsCopies() throws Exception {
    repo.region("us", "next", "shop").base("shop", "shop").commit();

    new PublishRun(repo).branch("deploy").allow(Permission.PRUNE).commit();

    Map<String, String> left = repo.files("deploy");
    assertThat(left).containsKey("bases/shop/app.yaml");
    assertThat(left.keySet()).noneMatch(path -> path.matches("bases/web/.*|overlays/eu/.*"));
  }
}
