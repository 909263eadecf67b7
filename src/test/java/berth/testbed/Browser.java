package berth.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven through ChromeDriver. It can resolve no host name. */
public final class Browser implements AutoCloseable {
  public static final String TAB = "\ue004";
  public static final String ENTER = "\ue007";
  public static final String ESCAPE = "\ue00c";
  public static final String DOWN = "\ue015";

  private final Servers servers = new Servers("browser");
  private final JsonApi driver;
  private String session;

  public Browser() {
    int port = Servers.freePort();
    driver = new JsonApi(HttpClient.newBuilder(), "http://" + Servers.LOOPBACK + ":" + port, "");
    servers.setUp(
        () -> {
          servers.start(
              "chromedriver",
              Programs.command("chromedriver", "--port=" + port),
              () -> Servers.listens(port));
          JsonNode created =
              driver.post(
                  "/session", Map.of("capabilities", Map.of("alwaysMatch", capabilities())));
          session = "/session/" + created.at("/value/sessionId").asText();
        });
  }

  private Map<String, Object> capabilities() {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + servers.folder().resolve("profile")));
    if (Programs.isRoot()) {
      // Chromium does not start as root without it.
      arguments.add("--no-sandbox");
    }
    return Map.of(
        "goog:chromeOptions",
        Map.of("binary", Programs.find("chromium").toString(), "args", arguments),
        "goog:loggingPrefs",
        Map.of("browser", "WARNING"));
  }

  public void open(Path file) {
    post("/url", Map.of("url", "about:blank"));
    post("/url", Map.of("url", file.toUri().toString()));
  }

  /** A screen of this width, on a system with this colour scheme. */
  public void emulate(int width, String scheme) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** The value of a JavaScript expression, once the page has handled its pending events. */
  public JsonNode evaluate(String expression) {
    String script =
        "requestAnimationFrame(() => setTimeout(() => arguments[0](" + expression + ")))";
    return post("/execute/async", Map.of("script", script, "args", List.of()));
  }

  /** What a reader sees of each element that the selector picks, with white space as one space. */
  public List<String> texts(String selector) {
    List<String> texts = new ArrayList<>();
    evaluate("[...document.querySelectorAll('" + selector + "')].map(one => one.innerText)")
        .forEach(text -> texts.add(text.asText().replaceAll("\\s+", " ").strip()));
    return texts;
  }

  /** Clicks the first link or button in the page that has this text. */
  public void click(String text) {
    String path = "(//a|//button)[contains(., '" + text + "')]";
    JsonNode element = post("/element", Map.of("using", "xpath", "value", path));
    post("/element/" + element.elements().next().asText() + "/click", Map.of());
    evaluate("null");
  }

  public void press(String keys) {
    List<Object> actions = new ArrayList<>();
    for (String key : keys.chars().mapToObj(Character::toString).toList()) {
      actions.add(Map.of("type", "keyDown", "value", key));
      actions.add(Map.of("type", "keyUp", "value", key));
    }
    post(
        "/actions",
        Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", actions))));
    evaluate("null");
  }

  /** Script errors, and requests that failed or were blocked, since the last call. */
  public List<String> complaints() {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  private void devTools(String command, Map<String, Object> parameters) {
    post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private JsonNode post(String path, Object body) {
    return driver.post(session + path, body).get("value");
  }

  @Override
  public void close() {
    try {
      driver.send("DELETE", session, null);
    } finally {
      servers.close();
    }
  }
}
