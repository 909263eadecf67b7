package berth.testbed;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FileUtils;

/** A Helm repository on loopback, which notes who asks and can be made to misbehave. */
public final class ChartServer implements AutoCloseable {
  /** One that it has received. */
  public record Request(String path, boolean hasLogin) {}

  private final Scratch folder = new Scratch("berth-charts");
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile HttpHandler handler = this::serveFile;

  public ChartServer() {
    this(Servers.LOOPBACK);
  }

  /** To a client, another loopback address is another host. */
  public ChartServer(String address) {
    try {
      server = HttpServer.create(new InetSocketAddress(address, 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              new Request(
                  exchange.getRequestURI().getPath(),
                  exchange.getRequestHeaders().containsKey("Authorization")));
          handler.handle(exchange);
        });
    server.start();
  }

  public String url() {
    return "http://" + server.getAddress().getHostString() + ":" + server.getAddress().getPort();
  }

  public Path add(Path archive) {
    return add(archive, url());
  }

  /** The index says that the archives are at {@code url}. Returns the archive. */
  public Path add(Path archive, String url) {
    try {
      FileUtils.copyFileToDirectory(archive.toFile(), folder.root().toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    new HelmUser(folder.resolve("home"))
        .helm("repo", "index", folder.root(), "--url", url)
        .output();
    return archive;
  }

  public List<Request> requests() {
    return requests;
  }

  public void redirectArchivesTo(ChartServer other) {
    handler =
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          if (path.endsWith(".tgz")) {
            exchange.getResponseHeaders().add("Location", other.url() + path);
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
          } else {
            serveFile(exchange);
          }
        };
  }

  /** Takes requests from now on, and never answers. */
  public void hang() {
    handler = exchange -> {};
  }

  public void stop() {
    server.stop(0);
  }

  private void serveFile(HttpExchange exchange) throws IOException {
    Path file = folder.resolve(exchange.getRequestURI().getPath().replace("/", ""));
    try (exchange) {
      if (Files.isRegularFile(file)) {
        exchange.sendResponseHeaders(200, Files.size(file));
        Files.copy(file, exchange.getResponseBody());
      } else {
        exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  @Override
  public void close() {
    stop();
    folder.close();
  }
}
