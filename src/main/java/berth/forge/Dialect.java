package berth.forge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** How one forge's API spells pull requests. Nothing here sends a request. */
sealed interface Dialect permits GitHubStyle, GitLab {
  /** The repository's collection of pull requests, under which each has its number. */
  Address pullRequests();

  /** The query for a list that holds the open pull requests between two branches, among others. */
  String search(String head, String base);

  /** Whether it joins these branches of this repository. A fork can have the same branch names. */
  boolean joins(JsonNode pull, String head, String base);

  Listed read(JsonNode pull);

  /** The Markdown as this forge can take it. */
  String description(String markdown);

  Map<String, Object> opening(Proposal proposal);

  String editMethod();

  Map<String, Object> rewording(String title, String description);

  Map<String, Object> closing();
}
