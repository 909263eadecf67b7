package berth.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** A client for a test server's JSON API. Bodies are anything that Jackson can write. */
public final class JsonApi {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient client;
  private final String root;
  private final String authorization;

  public record Reply(int status, String text) {
    public boolean ok() {
      return status / 100 == 2;
    }

    /** The body of a reply that has to be a success. */
    public JsonNode json() {
      if (!ok()) {
        throw new AssertionError("HTTP " + status + ": " + text);
      }
      try {
        return JSON.readTree(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  JsonApi(HttpClient.Builder client, String root, String authorization) {
    this.client =
        client.proxy(HttpClient.Builder.NO_PROXY).version(HttpClient.Version.HTTP_1_1).build();
    this.root = root;
    this.authorization = authorization;
  }

  public JsonNode get(String path) {
    return send("GET", path, null).json();
  }

  public JsonNode post(String path, Object body) {
    return send("POST", path, body).json();
  }

  /** Sends a body that is not to be turned into JSON. */
  void upload(String method, String path, String type, byte[] body) {
    try {
      exchange(method, path, type, BodyPublishers.ofByteArray(body)).json();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A PATCH is a JSON merge patch. The body may be null. */
  public Reply send(String method, String path, Object body) {
    try {
      return exchange(
          method,
          path,
          method.equals("PATCH") ? "application/merge-patch+json" : "application/json",
          body == null
              ? BodyPublishers.noBody()
              : BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply exchange(String method, String path, String type, HttpRequest.BodyPublisher body)
      throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(root + path))
            .timeout(Duration.ofMinutes(2))
            .header("Authorization", authorization)
            .header("Content-Type", type)
            .method(method, body)
            .build();
    try {
      HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
      return new Reply(response.statusCode(), response.body());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
