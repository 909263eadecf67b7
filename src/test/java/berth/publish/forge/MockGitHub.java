package berth.publish.forge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** The pull request endpoints of GitHub Enterprise Server's REST API. */
final class MockGitHub extends MockForge {
  static final String PULLS = "/api/v3/repos/acme/fleet/pulls";

  @Override
  Forge.Product kind() {
    return Forge.Product.GITHUB;
  }

  @Override
  String repositoryPath() {
    return "/acme/fleet";
  }

  @Override
  Answer answer(Received request) {
    if (request.body().path("body").asText().length() > 65_536) {
      return invalid("body is too long (maximum is 65536 characters)");
    }
    if (request.body().path("title").asText().length() > 256) {
      return invalid("title is too long (maximum is 256 characters)");
    }
    if (request.path().equals(PULLS)) {
      return request.method().equals("POST") ? create(request.body()) : list(request);
    }
    return at(request.path(), PULLS)
        .filter(pull -> List.of("GET", "PATCH").contains(request.method()))
        .map(pull -> new Answer(200, edit(pull, request.body())))
        .orElse(Answer.error(404, "Not Found"));
  }

  private Answer list(Received request) {
    Map<String, String> query = request.query();
    return page(
        request,
        pulls.stream()
            .filter(pull -> pull.open == query.getOrDefault("state", "open").equals("open"))
            .filter(pull -> pull.base.equals(query.getOrDefault("base", pull.base)))
            .map(this::json)
            .toList(),
        30);
  }

  private Answer create(JsonNode body) {
    beforeCreating.run();
    String head = body.required("head").asText();
    String base = body.required("base").asText();
    if (head.equals(base)) {
      return invalid("No commits between " + base + " and " + head);
    }
    if (hasOpen(head, base)) {
      return invalid("A pull request already exists for acme:" + head + ".");
    }
    return afterCreating.apply(new Answer(201, edit(add(head, base, false), body)));
  }

  private JsonNode edit(Pull pull, JsonNode change) {
    pull.title = change.path("title").asText(pull.title);
    pull.body = change.path("body").asText(pull.body);
    pull.open &= !change.path("state").asText().equals("closed");
    return json(pull);
  }

  private JsonNode json(Pull pull) {
    ObjectNode json =
        JSON.createObjectNode()
            .put("id", 9000 + pull.number)
            .put("number", pull.number)
            .put("state", pull.open ? "open" : "closed")
            .put("html_url", origin() + repositoryPath() + "/pull/" + pull.number)
            .put("title", pull.title)
            .put("body", pull.body);
    json.putObject("base").put("ref", pull.base).putObject("repo").put("id", 1);
    ObjectNode head = json.putObject("head").put("ref", pull.head);
    if (pull.fromFork && pull.number % 2 == 0) {
      // A fork that has been deleted.
      head.putNull("repo");
    } else {
      head.putObject("repo").put("id", pull.fromFork ? 2 : 1);
    }
    return json;
  }

  private static Answer invalid(String message) {
    Object error = Map.of("resource", "PullRequest", "code", "custom", "message", message);
    return new Answer(422, Map.of("message", "Validation Failed", "errors", List.of(error)));
  }
}
