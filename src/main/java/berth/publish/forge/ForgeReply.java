package berth.publish.forge;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A forge's answer, and what it means for the user. */
record ForgeReply(HttpResponse<String> response, WebUrl collection, Token token) {
  static final ObjectMapper JSON = new ObjectMapper();
  static final String CHECK_ADDRESS = "Check that --forge and --forge-api describe this server.";
  private static final String NEEDED_RIGHTS =
      "It needs \"Pull requests: write\" on GitHub (where a workflow's own token also needs the"
          + " setting that lets Actions create pull requests), the api scope on GitLab, or"
          + " write:repository on Gitea.";
  private static final int LONGEST_REASON = 400;

  boolean isSuccess() {
    return response.statusCode() / 100 == 2;
  }

  /** How forges refuse a pull request that exists already, among other things. */
  boolean isConflict() {
    return response.statusCode() == 409 || response.statusCode() == 422;
  }

  boolean isOutage() {
    return response.statusCode() / 100 == 5;
  }

  boolean hasNextPage() {
    return response.headers().allValues("Link").stream()
            .anyMatch(links -> links.contains("rel=\"next\""))
        || !response.headers().firstValue("X-Next-Page").orElse("").isBlank();
  }

  Optional<Duration> rateLimit() {
    return RateLimit.of(response.statusCode(), response.headers(), response.body());
  }

  Optional<URI> redirect() {
    if (!List.of(301, 302, 307, 308).contains(response.statusCode())) {
      return Optional.empty();
    }
    try {
      return response.headers().firstValue("Location").map(response.uri()::resolve);
    } catch (IllegalArgumentException e) {
      throw notAnApi();
    }
  }

  /**
   * The body of a success.
   *
   * @param purpose what the request was for, as in "could not open a pull request"
   */
  JsonNode json(String purpose) {
    if (!isSuccess()) {
      throw refusal(purpose);
    }
    JsonNode json = parsed();
    if (!json.isContainerNode()) {
      throw notAnApi();
    }
    return json;
  }

  Failure notAnApi() {
    return new Failure(
        Code.FORGE_FAILED, collection + " does not answer as a forge's API does", CHECK_ADDRESS);
  }

  Failure refusal(String purpose) {
    int status = response.statusCode();
    Code code = status == 401 || status == 403 ? Code.FORGE_DENIED : Code.FORGE_FAILED;
    String remedy =
        switch (status) {
          case 401 -> "Set BERTH_GIT_TOKEN to a token for this forge that has not expired.";
          case 403 -> "Give the token more rights. " + NEEDED_RIGHTS;
          case 404 ->
              "Check that the repository and both branches exist, that pull requests are turned"
                  + " on, and that the token may see them. "
                  + CHECK_ADDRESS;
          default ->
              isOutage()
                  ? "Run again once the forge is back."
                  : "Fix what the forge names, and run again.";
        };
    Diagnostic diagnostic =
        Diagnostic.of(
            code, "could not " + purpose + ": " + collection + " answered HTTP " + status, remedy);
    String reason = TextLimits.cut(token.hideIn(reason()), LONGEST_REASON, "...");
    return new Failure(
        reason.isEmpty() ? diagnostic : diagnostic.note("the forge says: " + reason));
  }

  private String reason() {
    JsonNode json = parsed();
    return Stream.of("message", "errors", "error", "error_description")
        .flatMap(field -> sentences(json.path(field)))
        .collect(Collectors.joining("; "));
  }

  /** A reason comes as text, a list, an object with a message, or a map from fields to lists. */
  private static Stream<String> sentences(JsonNode node) {
    if (node.isTextual()) {
      return Stream.of(node.asText());
    }
    if (node.isArray()) {
      return node.valueStream().flatMap(ForgeReply::sentences);
    }
    if (node.has("message")) {
      return sentences(node.path("message"));
    }
    return node.propertyStream()
        .flatMap(field -> sentences(field.getValue()).map(text -> field.getKey() + " " + text));
  }

  private JsonNode parsed() {
    try {
      return JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }
}
