package berth.publish.forge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** How one forge's API spells pull requests. Nothing here sends a request. */
sealed interface Dialect permits GitHubStyle, GitLab {
  /** The repository's collection of pull requests, under which each has its number. */
  WebUrl pullRequests();

  /** The query for a list that holds the open pull requests between two branches, among others. */
  String search(String head, String base);

  /** Whether it joins these branches of this repository. A fork can have the same branch names. */
  boolean joins(JsonNode pull, String head, String base);

  /** The Markdown as this forge can take it. */
  String description(String markdown);

  Vocabulary names();

  default Listed read(JsonNode pull) {
    return Listed.of(pull, names());
  }

  default Map<String, String> opening(Proposal proposal) {
    return Map.of(
        names().head,
        proposal.headBranch(),
        names().base,
        proposal.baseBranch(),
        "title",
        TextLimits.title(proposal.title()),
        names().body,
        description(proposal.markdownBody()));
  }

  /** What the API calls each field, its HTTP method for an edit, and the edit that closes. */
  record Vocabulary(
      String number,
      String url,
      String head,
      String base,
      String body,
      String editMethod,
      Map<String, String> closing) {}
}
