package berth.publish.forge;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.transport.Plaintext;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/** Requests to one collection of a forge's API. The token goes to that origin and to no other. */
final class Api {
  private static final int MOST_PAGES = 200;
  private static final int MOST_REDIRECTS = 3;

  private final WebUrl collection;
  private final Token token;
  private final Duration timeout;
  private final Consumer<Duration> sleep;
  private final HttpClient client;

  Api(
      WebUrl collection,
      String token,
      Duration timeout,
      Function<URI, HttpClient.Builder> clients,
      Consumer<Duration> sleep) {
    if (Plaintext.leavesThisMachine(collection.scheme(), collection.host())) {
      throw new Failure(
          Code.FORGE_SETTINGS,
          "the token would travel unencrypted to " + collection.first(0),
          "Use an https address for the repository, or pass one as --forge-api.");
    }
    this.collection = collection;
    this.token = new Token(token);
    this.timeout = timeout;
    this.sleep = sleep;
    HttpClient.Builder builder = clients.apply(URI.create(collection.first(0).toString()));
    if (collection.scheme().equals("http")) {
      builder.proxy(HttpClient.Builder.NO_PROXY);
    }
    this.client =
        builder
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
  }

  /** Counts the pages itself: behind a proxy, a forge's links can name another host. */
  List<JsonNode> list(String query, String purpose) {
    List<JsonNode> items = new ArrayList<>();
    for (int page = 1; page <= MOST_PAGES; page++) {
      ForgeReply reply = get("?" + query + "&page=" + page);
      JsonNode json = reply.json(purpose);
      if (!json.isArray()) {
        throw reply.notAnApi();
      }
      json.forEach(items::add);
      if (json.isEmpty() || !reply.hasNextPage()) {
        return items;
      }
    }
    throw new Failure(
        Code.FORGE_FAILED,
        "the list at " + collection + " goes on past " + MOST_PAGES + " pages",
        ForgeReply.CHECK_ADDRESS);
  }

  ForgeReply get(String suffix) {
    return follow("GET", suffix, BodyPublishers.noBody());
  }

  ForgeReply send(String method, String suffix, Object body) {
    return follow(
        method, suffix, BodyPublishers.ofString(ForgeReply.JSON.valueToTree(body).toString()));
  }

  /** A renamed repository redirects, within its origin. */
  private ForgeReply follow(String method, String suffix, BodyPublisher body) {
    URI url = URI.create(collection + suffix);
    for (int hop = 0; hop <= MOST_REDIRECTS; hop++) {
      ForgeReply reply =
          persist(
              HttpRequest.newBuilder(url)
                  .method(method, body)
                  .header("Authorization", token.authorization())
                  .header("Accept", "application/json")
                  .header("Content-Type", "application/json")
                  .header("User-Agent", "berth")
                  .build());
      Optional<URI> next = reply.redirect();
      if (next.isEmpty()) {
        return reply;
      }
      url = next.get();
      WebUrl target = WebUrl.of(url);
      if (!target.hasOriginOf(collection)) {
        throw new Failure(
            Code.FORGE_FAILED,
            token.hideIn(
                collection
                    + " redirects to "
                    + target.first(0)
                    + ", where berth will not send the token"),
            "If the repository has moved, use its new address. " + ForgeReply.CHECK_ADDRESS);
      }
    }
    throw new Failure(
        Code.FORGE_FAILED, collection + " keeps redirecting", ForgeReply.CHECK_ADDRESS);
  }

  /** Repeating a POST is safe here, because a forge refuses a second pull request. */
  private ForgeReply persist(HttpRequest request) {
    Retries retries = new Retries(sleep);
    while (true) {
      try {
        ForgeReply reply =
            new ForgeReply(
                client
                    .sendAsync(request, BodyHandlers.ofString())
                    // The request's own timeout would not cover the body.
                    .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .get(),
                collection,
                token);
        if (!retries.waitedAfter(reply)) {
          return reply;
        }
      } catch (ExecutionException e) {
        if (e.getCause() instanceof TimeoutException) {
          throw new Failure(
              Code.TIMED_OUT,
              collection.first(0)
                  + " gave no answer in "
                  + Words.count(timeout.toSeconds(), "second"),
              "Check the network, or pass a longer --timeout.");
        }
        if (!retries.waitedAfterOutage()) {
          throw unreachable(String.valueOf(e.getCause()));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw unreachable("interrupted");
      }
    }
  }

  private Failure unreachable(String reason) {
    return new Failure(
        Code.FORGE_FAILED,
        "no answer came from " + collection.first(0) + ": " + token.hideIn(reason),
        "Check the address and the network. For a private authority, set http.sslCAInfo or"
            + " GIT_SSL_CAINFO.");
  }
}
