package berth.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Serves one repository on loopback through the real git, with GitHub's API for one pull request.
 */
public final class GitHost implements AutoCloseable {
  public static final String TOKEN = "h0st-t0ken";
  private static final String LOGIN =
      Base64.getEncoder().encodeToString(("x-access-token:" + TOKEN).getBytes(UTF_8));

  private final Path repository;
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final ObjectMapper json = new ObjectMapper();
  private final ObjectNode pull = json.createObjectNode();

  public GitHost(Path repository) throws IOException {
    this.repository = repository;
    server.createContext("/api/", exchange -> answer(exchange, "Bearer " + TOKEN, this::api));
    server.createContext("/owner/", exchange -> answer(exchange, "Basic " + LOGIN, this::git));
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/owner/repo.git";
  }

  public boolean hasOpenPullRequest() {
    return pull.path("state").asText().equals("open");
  }

  private static void answer(HttpExchange exchange, String authorization, HttpHandler handler)
      throws IOException {
    try (exchange) {
      if (authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        handler.handle(exchange);
      } else {
        exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"git\"");
        exchange.sendResponseHeaders(401, -1);
      }
    }
  }

  private void api(HttpExchange exchange) throws IOException {
    if (exchange.getRequestMethod().equals("GET")) {
      send(
          exchange,
          "application/json",
          json.writeValueAsBytes(hasOpenPullRequest() ? List.of(pull) : List.of()));
      return;
    }
    pull.setAll((ObjectNode) json.readTree(exchange.getRequestBody()));
    if (exchange.getRequestMethod().equals("POST")) {
      pull.put("number", 1).put("state", "open").put("html_url", url());
      for (String end : List.of("head", "base")) {
        String branch = pull.path(end).asText();
        pull.putObject(end).put("ref", branch).putObject("repo").put("id", 1);
      }
    }
    send(exchange, "application/json", json.writeValueAsBytes(pull));
  }

  private void git(HttpExchange exchange) throws IOException {
    ProcessBuilder backend = new ProcessBuilder("git", "http-backend");
    Map<String, String> variables = backend.environment();
    variables.keySet().retainAll(Set.of("PATH"));
    variables.put("GIT_PROJECT_ROOT", repository.toString());
    variables.put("GIT_HTTP_EXPORT_ALL", "1");
    variables.put("REMOTE_USER", "tester");
    variables.put("REQUEST_METHOD", exchange.getRequestMethod());
    variables.put("PATH_INFO", exchange.getRequestURI().getPath().replace("/owner/repo.git", ""));
    variables.put("QUERY_STRING", Objects.toString(exchange.getRequestURI().getQuery(), ""));
    Map.of(
            "Content-Type",
            "CONTENT_TYPE",
            "Content-Encoding",
            "HTTP_CONTENT_ENCODING",
            "Git-Protocol",
            "GIT_PROTOCOL")
        .forEach(
            (header, name) ->
                variables.put(
                    name, Objects.toString(exchange.getRequestHeaders().getFirst(header), "")));
    Process process = backend.start();
    try (OutputStream in = process.getOutputStream()) {
      exchange.getRequestBody().transferTo(in);
    }
    String[] parts =
        new String(process.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1)
            .split("\r\n\r\n", 2);
    send(
        exchange,
        parts[0].replaceFirst("(?s).*Content-Type: (\\S+).*", "$1"),
        parts[1].getBytes(StandardCharsets.ISO_8859_1));
  }

  private static void send(HttpExchange exchange, String type, byte[] body) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
