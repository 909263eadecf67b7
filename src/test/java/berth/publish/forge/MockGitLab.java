package berth.publish.forge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The merge request endpoints of GitLab's API, for a project in a subgroup. */
final class MockGitLab extends MockForge {
  private static final String REQUESTS = "/api/v4/projects/acme%2Fplatform%2Ffleet/merge_requests";

  /** The lines of descriptions that were taken as commands. */
  final List<String> quickActions = new CopyOnWriteArrayList<>();

  @Override
  Forge.Product kind() {
    return Forge.Product.GITLAB;
  }

  @Override
  String repositoryPath() {
    return "/acme/platform/fleet.git";
  }

  @Override
  Answer answer(Received request) {
    if (request.body().path("description").asText().length() > 1_048_576) {
      return Answer.error(400, Map.of("description", List.of("is too long")));
    }
    if (request.body().path("title").asText().length() > 255) {
      return Answer.error(400, Map.of("title", List.of("is too long")));
    }
    if (request.path().equals(REQUESTS)) {
      return request.method().equals("POST") ? create(request.body()) : list(request);
    }
    return at(request.path(), REQUESTS)
        .filter(pull -> List.of("GET", "PUT").contains(request.method()))
        .map(pull -> new Answer(200, edit(pull, request.body())))
        .orElse(Answer.error(404, "404 Not found"));
  }

  private Answer list(Received request) {
    Map<String, String> query = request.query();
    return page(
        request,
        pulls.stream()
            .filter(pull -> state(pull).equals(query.getOrDefault("state", state(pull))))
            .filter(pull -> pull.head.equals(query.getOrDefault("source_branch", pull.head)))
            .filter(pull -> pull.base.equals(query.getOrDefault("target_branch", pull.base)))
            .map(this::json)
            .toList(),
        20);
  }

  private Answer create(JsonNode body) {
    beforeCreating.run();
    String head = body.required("source_branch").asText();
    String base = body.required("target_branch").asText();
    if (head.equals(base)) {
      return Answer.error(422, List.of("You can't use same project/branch for source and target"));
    }
    if (hasOpen(head, base)) {
      return Answer.error(
          409, List.of("Another open merge request already exists for this source branch: !1"));
    }
    return afterCreating.apply(new Answer(201, edit(add(head, base, false), body)));
  }

  private JsonNode edit(Pull pull, JsonNode change) {
    String description = change.path("description").asText().replace("\r", "");
    description.lines().filter(line -> line.startsWith("/")).forEach(quickActions::add);
    pull.title = change.path("title").asText(pull.title);
    pull.body = change.path("description").asText(pull.body);
    pull.open &= !change.path("state_event").asText().equals("close");
    return json(pull);
  }

  private JsonNode json(Pull pull) {
    return JSON.createObjectNode()
        .put("id", 9000 + pull.number)
        .put("iid", pull.number)
        .put("state", state(pull))
        .put("web_url", origin() + "/acme/platform/fleet/-/merge_requests/" + pull.number)
        .put("title", pull.title)
        .put("description", pull.body)
        .put("source_branch", pull.head)
        .put("target_branch", pull.base)
        .put("source_project_id", pull.fromFork ? 2 : 1)
        .put("target_project_id", 1);
  }

  private static String state(Pull pull) {
    return pull.open ? "opened" : "closed";
  }
}
