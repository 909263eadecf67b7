package berth.publish.forge;

import static berth.publish.forge.ForgeTest.failure;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.testbed.Gitea;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

class GiteaForgeIT {
  private static final String HEAD = "berth/overlays";
  private static final Proposal PROPOSAL =
      new Proposal(HEAD, "main", "Update overlays", "| caf\u00e9 |");

  @AutoClose private static final Gitea gitea = Gitea.start();
  private Gitea.Repository repository;

  @BeforeEach
  void createBranches(TestInfo test) {
    repository = gitea.createRepository(test.getTestMethod().orElseThrow().getName());
    commit(repository.apiPath(), "main");
    commit(repository.apiPath(), HEAD);
  }

  @Test
  void opensUpdatesClosesAndOpensAgain() {
    URI page = URI.create(repository.webUrl() + "/pulls/1");
    assertThat(forge().openOrUpdate(PROPOSAL)).isEqualTo(new PullRequest(1, page, true));
    assertThat(forge().openOrUpdate(new Proposal(HEAD, "main", "New", "\u00e9\n")))
        .isEqualTo(new PullRequest(1, page, false));
    assertThat(repository.pullRequests("all"))
        .extracting(pull -> pull.get("title").asText() + ": " + pull.get("body").asText())
        .containsExactly("New: \u00e9\n");

    assertThat(forge().closeIfOpen(HEAD, "main")).isPresent();
    assertThat(repository.pullRequests("open")).isEmpty();
    assertThat(forge().openOrUpdate(PROPOSAL).number()).isEqualTo(2);
    repository.merge(2);
    assertThat(forge().closeIfOpen(HEAD, "main")).isEmpty();
  }

  @Test
  void leavesAForksBranchOfTheSameNameAlone() {
    gitea.api().post("/orgs", Map.of("username", "others"));
    gitea
        .api()
        .post(repository.apiPath() + "/forks", Map.of("organization", "others", "name", "fork"));
    open("others:" + HEAD);

    assertThat(forge().closeIfOpen(HEAD, "main")).isEmpty();
    assertThat(forge().openOrUpdate(PROPOSAL).number()).isEqualTo(2);
    assertThat(repository.pullRequests("open"))
        .extracting(pull -> pull.get("title").asText())
        .containsExactlyInAnyOrder("Theirs", "Update overlays");
  }

  @Test
  void findsItsOwnOnTheSecondPage() {
    for (int i = 0; i < Gitea.PAGE_SIZE; i++) {
      gitea
          .api()
          .post(
              repository.apiPath() + "/branches",
              Map.of("new_branch_name", "b" + i, "old_ref_name", HEAD));
      open("b" + i);
    }
    open(HEAD);
    assertThat(forge().openOrUpdate(PROPOSAL))
        .returns(Gitea.PAGE_SIZE + 1L, PullRequest::number)
        .returns(false, PullRequest::created);
  }

  @Test
  void eightRunsAtOnceLeaveOneOpen() throws Exception {
    Callable<PullRequest> run = () -> forge().openOrUpdate(PROPOSAL);
    ExecutorService threads = Executors.newFixedThreadPool(8);
    List<Future<PullRequest>> results = threads.invokeAll(Collections.nCopies(8, run));
    threads.shutdown();

    assertThat(repository.pullRequests("open"))
        .extracting(pull -> pull.get("number").asInt())
        .containsExactly(1);
    for (Future<PullRequest> result : results) {
      assertThat(result.get().number()).isEqualTo(1);
    }
  }

  @Test
  void explainsRefusals() {
    Forge reader = forge(gitea.newToken("reader", "read:repository"));
    assertThat(failure(() -> reader.openOrUpdate(PROPOSAL)).notes().get(0).text())
        .contains("write:repository");
    assertThat(failure(() -> forge("0".repeat(40)).openOrUpdate(PROPOSAL)).code())
        .isEqualTo(Code.FORGE_DENIED);
    assertThat(
            failure(() -> forge().openOrUpdate(new Proposal("absent", "main", "t", "b"))).remedy())
        .contains("both branches exist");
  }

  private void open(String head) {
    gitea
        .api()
        .post(
            repository.apiPath() + "/pulls",
            Map.of("head", head, "base", "main", "title", "Theirs"));
  }

  private static void commit(String repository, String branch) {
    gitea
        .api()
        .post(repository + "/contents/" + branch, Map.of("content", "eAo=", "new_branch", branch));
  }

  private Forge forge() {
    return forge(gitea.token());
  }

  private Forge forge(String token) {
    return Forge.of(
        repository.webUrl(),
        Optional.of(Forge.Product.GITEA),
        Optional.empty(),
        token,
        Duration.ofMinutes(1),
        api -> HttpClient.newBuilder());
  }
}
