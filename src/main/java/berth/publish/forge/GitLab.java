package berth.publish.forge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** GitLab's merge requests. */
record GitLab(WebUrl pullRequests) implements Dialect {
  private static final int LONGEST_BODY = 1_000_000;
  private static final Pattern QUICK_ACTION =
      Pattern.compile("^( {0,3})/", Pattern.MULTILINE | Pattern.UNIX_LINES);

  /**
   * Groups nest, so a repository's address cannot tell a group from the folder that GitLab is
   * installed under. The API's address can.
   */
  static GitLab of(WebUrl repository, Optional<WebUrl> given) {
    WebUrl api = given.orElse(repository.first(0).then("api", "v4"));
    List<String> folder = api.path().subList(0, Math.max(0, api.path().size() - 2));
    List<String> path = repository.path();
    int start = Collections.indexOfSubList(path, folder) == 0 ? folder.size() : 0;
    String project = String.join("/", path.subList(start, path.size()));
    return new GitLab(api.then("projects", project, "merge_requests"));
  }

  @Override
  public String search(String head, String base) {
    return "state=opened&sort=asc&per_page=100&source_branch="
        + WebUrl.encode(head)
        + "&target_branch="
        + WebUrl.encode(base);
  }

  @Override
  public boolean joins(JsonNode pull, String head, String base) {
    return pull.path("source_branch").asText().equals(head)
        && pull.path("target_branch").asText().equals(base)
        && pull.path("source_project_id").equals(pull.path("target_project_id"));
  }

  /**
   * GitLab drops carriage returns, then runs a line such as {@code /merge} as a command, with the
   * token's rights. Markdown shows an escaped slash as a plain one.
   */
  @Override
  public String description(String markdown) {
    return TextLimits.body(
        QUICK_ACTION.matcher(markdown.replace("\r", "").strip()).replaceAll("$1\\\\/"),
        LONGEST_BODY);
  }

  @Override
  public Vocabulary names() {
    return new Vocabulary(
        "iid",
        "web_url",
        "source_branch",
        "target_branch",
        "description",
        "PUT",
        Map.of("state_event", "close"));
  }
}
