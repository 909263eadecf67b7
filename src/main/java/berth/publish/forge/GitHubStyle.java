package berth.publish.forge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * GitHub's API, and Gitea's and Forgejo's, which follow it in all but the address and the query.
 *
 * @param query to be completed by the base branch
 */
record GitHubStyle(WebUrl pullRequests, String query) implements Dialect {
  // GitHub's limit, which is ample for Gitea too.
  private static final int LONGEST_BODY = 65_535;

  static GitHubStyle gitHub(WebUrl repository, Optional<WebUrl> api) {
    String host = repository.host();
    WebUrl usual =
        host.equals("github.com") || host.endsWith(".ghe.com")
            ? new WebUrl("https", "api." + host, -1, List.of())
            : installation(repository).then("api", "v3");
    // The filter by head needs the owner's name, and would miss once the repository has moved.
    return new GitHubStyle(
        pulls(api.orElse(usual), repository), "state=open&direction=asc&per_page=100&base=");
  }

  static GitHubStyle gitea(WebUrl repository, Optional<WebUrl> api) {
    WebUrl usual = installation(repository).then("api", "v1");
    return new GitHubStyle(
        pulls(api.orElse(usual), repository), "state=open&sort=oldest&limit=50&base_branch=");
  }

  private static WebUrl installation(WebUrl repository) {
    return repository.first(repository.path().size() - 2);
  }

  private static WebUrl pulls(WebUrl api, WebUrl repository) {
    List<String> path = repository.path();
    return api.then("repos", path.get(path.size() - 2), path.get(path.size() - 1), "pulls");
  }

  @Override
  public String search(String head, String base) {
    return query + WebUrl.encode(base);
  }

  @Override
  public boolean joins(JsonNode pull, String head, String base) {
    return pull.at("/head/ref").asText().equals(head)
        && pull.at("/base/ref").asText().equals(base)
        && pull.at("/head/repo/id").equals(pull.at("/base/repo/id"));
  }

  @Override
  public String description(String markdown) {
    return TextLimits.body(markdown, LONGEST_BODY);
  }

  @Override
  public Vocabulary names() {
    return new Vocabulary(
        "number", "html_url", "head", "base", "body", "PATCH", Map.of("state", "closed"));
  }
}
