package berth.publish.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** A forge on loopback. Subclasses hold what its API documentation says. */
abstract class MockForge implements AutoCloseable {
  static final String TOKEN = "token-5ecre7";
  static final ObjectMapper JSON = new ObjectMapper();

  final List<Pull> pulls = new CopyOnWriteArrayList<>();
  final List<Received> requests = new CopyOnWriteArrayList<>();
  final List<Duration> pauses = new ArrayList<>();

  /** Answers given to the next requests, in place of the forge's own. */
  final Queue<Answer> scripted = new ConcurrentLinkedQueue<>();

  volatile Runnable beforeCreating = () -> {};
  volatile UnaryOperator<Answer> afterCreating = answer -> answer;
  volatile String linkOrigin;
  Duration timeout = Duration.ofMinutes(1);

  private final HttpServer server;

  static final class Pull {
    long number;
    String head;
    String base;
    boolean fromFork;
    String title = "Theirs";
    String body;
    boolean open = true;
  }

  record Received(String method, String path, Map<String, String> query, JsonNode body) {}

  /** A body that is not text is sent as JSON. */
  record Answer(int status, Object body, Map<String, String> headers) {
    Answer(int status, Object body) {
      this(status, body, Map.of());
    }

    static Answer error(int status, Object message) {
      return new Answer(status, Map.of("message", message));
    }
  }

  MockForge() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.start();
    linkOrigin = origin();
  }

  abstract Forge.Product kind();

  abstract String repositoryPath();

  abstract Answer answer(Received request);

  final String origin() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  final Forge client() {
    return client(TOKEN);
  }

  final Forge client(String token) {
    URI repository = URI.create(origin() + repositoryPath());
    return Forge.of(
        repository,
        Optional.of(kind()),
        Optional.empty(),
        token,
        timeout,
        api -> HttpClient.newBuilder(),
        pauses::add);
  }

  final Pull add(String head, String base, boolean fromFork) {
    Pull pull = new Pull();
    pull.number = pulls.size() + 1L;
    pull.head = head;
    pull.base = base;
    pull.fromFork = fromFork;
    pulls.add(pull);
    return pull;
  }

  final boolean hasOpen(String head, String base) {
    return pulls.stream()
        .anyMatch(p -> p.open && !p.fromFork && p.head.equals(head) && p.base.equals(base));
  }

  final Optional<Pull> at(String path, String collection) {
    return pulls.stream().filter(pull -> path.equals(collection + "/" + pull.number)).findFirst();
  }

  final Answer page(Received request, List<?> all, int usualSize) {
    int size =
        Math.min(100, Integer.parseInt(request.query.getOrDefault("per_page", "" + usualSize)));
    int page = Integer.parseInt(request.query.getOrDefault("page", "1"));
    String next = "<%s%s?page=%d>; rel=\"next\"".formatted(linkOrigin, request.path, page + 1);
    return new Answer(
        200,
        all.stream().skip((page - 1L) * size).limit(size).toList(),
        page * size < all.size() ? Map.of("Link", next) : Map.of());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    Map<String, String> query = new HashMap<>();
    if (exchange.getRequestURI().getRawQuery() != null) {
      for (String pair : exchange.getRequestURI().getRawQuery().split("&", -1)) {
        String[] parts = pair.split("=", 2);
        query.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
      }
    }
    Received request =
        new Received(
            exchange.getRequestMethod(),
            exchange.getRequestURI().getRawPath(),
            query,
            JSON.readTree(exchange.getRequestBody()));
    requests.add(request);
    Answer answer = scripted.poll();
    if (answer == null) {
      boolean known =
          ("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"));
      answer = known ? answer(request) : Answer.error(401, "Bad credentials");
    }
    byte[] bytes =
        answer.body instanceof String text
            ? text.getBytes(UTF_8)
            : JSON.writeValueAsBytes(answer.body);
    answer.headers.forEach(exchange.getResponseHeaders()::add);
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(answer.status, bytes.length);
    try (exchange) {
      exchange.getResponseBody().write(bytes);
    }
  }
}
