package berth.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitHubWorkflowsIT {
  private static final String BOT = "github-actions[bot]";
  private static final String MARK = "<!-- berth diff -->\n";
  private static final String ISSUES = "/repos/acme/fleet/issues";

  private final List<ObjectNode> comments = new CopyOnWriteArrayList<>();
  @TempDir Path folder;

  @Test
  void passActionlintAsCopiedIntoARepository() throws IOException {
    FileUtils.copyDirectory(
        Examples.ROOT.resolve("github").toFile(), folder.resolve(".github").toFile());
    Programs.command("git", "init").in(folder).output();

    Programs.Result lint =
        Programs.command("actionlint", "-verbose", "-shellcheck", Programs.find("shellcheck"))
            .in(folder)
            .run();

    assertThat(lint.stdout()).isEmpty();
    assertThat(lint.stderr()).contains("Found 0 errors in 2 files");
  }

  @Test
  void keepOneCommentAndEditNobodyElses() throws IOException {
    add(BOT, "From another workflow");
    add("someone", MARK + "Quoted");
    HttpServer gitHub =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gitHub.createContext("/", this::serve);
    gitHub.start();
    try {
      for (String change : List.of("First", "`$(second)` \"quoted\"\n")) {
        Files.writeString(folder.resolve("change.md"), change);
        Examples.step(Examples.CHECK, "Keep one comment up to date")
            // For this host alone gh speaks plain HTTP, which the mock takes as its proxy.
            .env("GH_HOST", "github.localhost")
            .env("HTTP_PROXY", "http://127.0.0.1:" + gitHub.getAddress().getPort())
            .env("NO_PROXY", null)
            .env("no_proxy", null)
            .env(Map.of("GH_TOKEN", "test", "GH_CONFIG_DIR", folder, "GH_NO_UPDATE_NOTIFIER", 1))
            .env(Map.of("GITHUB_REPOSITORY", "acme/fleet", "NUMBER", 7, "RUNNER_TEMP", folder))
            .output();
      }
    } finally {
      gitHub.stop(0);
    }

    assertThat(comments)
        .extracting(comment -> comment.get("body").asText())
        .containsExactly(
            "From another workflow", MARK + "Quoted", MARK + "`$(second)` \"quoted\"\n");
  }

  private void add(String login, String body) {
    comments.add(
        Manifests.tree(
            Map.of("id", comments.size(), "user", Map.of("login", login), "body", body)));
  }

  private void serve(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    String edit = "PATCH " + ISSUES + "/comments/";
    List<JsonNode> sent =
        Yaml.documents(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    int status = 200;
    if (request.equals("POST " + ISSUES + "/7/comments")) {
      add(BOT, sent.get(0).get("body").asText());
    } else if (request.startsWith(edit)) {
      comments
          .get(Integer.parseInt(request.substring(edit.length())))
          .set("body", sent.get(0).get("body"));
    } else if (!request.equals("GET " + ISSUES + "/7/comments")) {
      status = 404;
    }
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, 0);
    try (exchange) {
      exchange.getResponseBody().write(comments.toString().getBytes(UTF_8));
    }
  }
}
