package berth.publish.forge;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps one pull request open between two branches of a repository. */
public final class Forge {
  /** {@code GITEA} is also Forgejo. */
  public enum Product {
    GITHUB,
    GITLAB,
    GITEA
  }

  private final Dialect dialect;
  private final Api api;

  private Forge(Dialect dialect, Api api) {
    this.dialect = dialect;
    this.api = api;
  }

  /**
   * Checks the settings and sends nothing, so call it before pushing.
   *
   * @param kind needed unless the host's name tells it
   * @param apiUrl such as {@code https://host/api/v4}; needed unless it is at the usual place
   * @param timeout how long an answer may take
   * @param clients gives the proxy and the authorities for the API's server
   */
  public static Forge of(
      URI repositoryWebUrl,
      Optional<Product> kind,
      Optional<URI> apiUrl,
      String token,
      Duration timeout,
      Function<URI, HttpClient.Builder> clients) {
    return of(repositoryWebUrl, kind, apiUrl, token, timeout, clients, Retries::sleep);
  }

  static Forge of(
      URI repositoryWebUrl,
      Optional<Product> kind,
      Optional<URI> apiUrl,
      String token,
      Duration timeout,
      Function<URI, HttpClient.Builder> clients,
      Consumer<Duration> sleep) {
    Dialect dialect = dialect(repositoryWebUrl, kind, apiUrl);
    return new Forge(dialect, new Api(dialect.pullRequests(), token, timeout, clients, sleep));
  }

  static Dialect dialect(URI repositoryWebUrl, Optional<Product> kind, Optional<URI> apiUrl) {
    WebUrl repository = WebUrl.ofRepository(repositoryWebUrl);
    Optional<WebUrl> api = apiUrl.map(WebUrl::of);
    return switch (kind.orElseGet(() -> kindOf(repository.host()))) {
      case GITHUB -> GitHubStyle.gitHub(repository, api);
      case GITEA -> GitHubStyle.gitea(repository, api);
      case GITLAB -> GitLab.of(repository, api);
    };
  }

  /** Opens the pull request, or brings the text of the open one up to date. */
  public PullRequest openOrUpdate(Proposal proposal) {
    SortedMap<Long, Listed> open = find(proposal.headBranch(), proposal.baseBranch());
    Optional<Listed> created = Optional.empty();
    if (open.isEmpty()) {
      ForgeReply reply = api.send("POST", "", dialect.opening(proposal));
      // Another run may have opened one since the look. Forges refuse the second, except that Gitea
      // takes two that arrive together.
      if (reply.isSuccess() || reply.isConflict()) {
        open = find(proposal.headBranch(), proposal.baseBranch());
      }
      if (reply.isSuccess() || open.isEmpty()) {
        Listed own = dialect.read(reply.json("open a pull request"));
        open.put(own.number(), own);
        created = Optional.of(own);
      }
    }
    // Every run picks the oldest, so runs that race agree.
    Listed kept = open.values().iterator().next();
    open.tailMap(kept.number() + 1).values().forEach(this::close);
    String title = kept.draftMark() + TextLimits.title(proposal.title());
    String body = dialect.description(proposal.markdownBody());
    if (!kept.says(title, body)) {
      edit(kept, Map.of("title", title, dialect.names().body(), body))
          .json("update pull request " + kept.number());
    }
    return new PullRequest(kept.number(), kept.url(), created.equals(Optional.of(kept)));
  }

  /** Closes the pull request between two branches, and returns it if there was one. */
  public Optional<PullRequest> closeIfOpen(String headBranch, String baseBranch) {
    List<Listed> open = List.copyOf(find(headBranch, baseBranch).values());
    open.forEach(this::close);
    return open.stream().findFirst().map(one -> new PullRequest(one.number(), one.url(), false));
  }

  private SortedMap<Long, Listed> find(String head, String base) {
    SortedMap<Long, Listed> found = new TreeMap<>();
    for (JsonNode json : api.list(dialect.search(head, base), "list the pull requests")) {
      if (dialect.joins(json, head, base)) {
        Listed listed = dialect.read(json);
        found.put(listed.number(), listed);
      }
    }
    return found;
  }

  private void close(Listed pull) {
    ForgeReply reply = edit(pull, dialect.names().closing());
    // Someone else may have closed or merged it first.
    if (!reply.isSuccess() && !isClosed(pull)) {
      throw reply.refusal("close pull request " + pull.number());
    }
  }

  private boolean isClosed(Listed pull) {
    JsonNode json = api.get("/" + pull.number()).json("read pull request " + pull.number());
    return List.of("closed", "merged").contains(json.path("state").asText());
  }

  private ForgeReply edit(Listed pull, Object change) {
    return api.send(dialect.names().editMethod(), "/" + pull.number(), change);
  }

  private static Product kindOf(String host) {
    String name = host.toLowerCase(Locale.ROOT);
    if (name.startsWith("github.") || name.endsWith(".ghe.com")) {
      return Product.GITHUB;
    }
    if (name.startsWith("gitlab.")) {
      return Product.GITLAB;
    }
    if (name.startsWith("gitea.") || name.startsWith("forgejo.") || name.equals("codeberg.org")) {
      return Product.GITEA;
    }
    throw new Failure(
        Code.FORGE_SETTINGS,
        "the name " + host + " does not tell which forge runs there",
        "Pass --forge github, gitlab or gitea (which is also Forgejo).");
  }
}
