package berth.testbed;

import static berth.testbed.Servers.LOOPBACK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Gitea on loopback, with HTTP and SSH, and one user who owns every repository. */
public final class Gitea implements AutoCloseable {
  public static final String USER = "tester";

  /** The most that the API lists at once. Small, so that a test soon needs a second page. */
  public static final int PAGE_SIZE = 5;

  private final Servers servers = new Servers("gitea");
  private final Scratch home = servers.folder();
  private final Scratch client = new Scratch("berth-gitea-client");
  private final int webPort = Servers.freePort();
  private final int sshPort = Servers.freePort();
  private final boolean root = Programs.isRoot();
  // Gitea refuses to run as root.
  private final String account = root ? "nobody" : System.getProperty("user.name");
  private String token;
  private JsonApi api;

  private Gitea() {}

  public static Gitea start() {
    Gitea gitea = new Gitea();
    gitea.servers.setUp(gitea::launch);
    return gitea;
  }

  /** May read and write everything that {@link #USER} can. */
  public String token() {
    return token;
  }

  /** Another token of the same user, with scopes such as {@code read:repository}. */
  public String newToken(String name, String scopes) {
    String output =
        gitea(
                "admin user generate-access-token --raw --username %s --token-name %s --scopes %s"
                    .formatted(USER, name, scopes))
            .output();
    return output.lines().reduce((first, last) -> last).orElseThrow();
  }

  /** Rooted at {@code /api/v1}. */
  public JsonApi api() {
    return api;
  }

  /** Creates an empty private repository whose default branch is {@code main}. */
  public Repository createRepository(String name) {
    api.post("/user/repos", Map.of("name", name, "private", true, "default_branch", "main"));
    return new Repository(name);
  }

  /** Creates a private organisation, whose charts take a login to read. */
  public Charts createCharts(String owner) {
    api.post("/orgs", Map.of("username", owner, "visibility", "private"));
    return new Charts(owner);
  }

  /** The user's ed25519 private key, without a passphrase. */
  public Path sshKey() {
    return client.resolve("id_ed25519");
  }

  public Path knownHosts() {
    return client.resolve("known_hosts");
  }

  @Override
  public void close() {
    servers.close();
    client.close();
  }

  public final class Repository {
    private final String path;

    private Repository(String name) {
      path = "/" + USER + "/" + name;
    }

    public URI webUrl() {
      return URI.create(address() + path);
    }

    public String httpUrl() {
      return webUrl() + ".git";
    }

    /** With the user and token in it, for a test's own git commands. */
    public String authenticatedUrl() {
      return httpUrl().replace("://", "://" + USER + ":" + token + "@");
    }

    public String sshUrl() {
      return "ssh://git@" + LOOPBACK + ":" + sshPort + path + ".git";
    }

    /** This repository's path under {@link Gitea#api()}. */
    public String apiPath() {
      return "/repos" + path;
    }

    /** Refuses every push to the branch from now on. */
    public void protect(String branch) {
      api.post(
          apiPath() + "/branch_protections", Map.of("rule_name", branch, "enable_push", false));
    }

    /** The pull requests in a state: {@code open}, {@code closed} or {@code all}. */
    public List<JsonNode> pullRequests(String state) {
      return Stream.iterate(1, page -> page + 1)
          .map(page -> api.get(apiPath() + "/pulls?state=" + state + "&page=" + page))
          .takeWhile(page -> !page.isEmpty())
          .flatMap(JsonNode::valueStream)
          .toList();
    }

    public void merge(long number) {
      // Gitea answers 405 until it has checked the merge in the background.
      Await.until(
              "pull request " + number + " to be mergeable",
              () ->
                  api.send(
                      "POST", apiPath() + "/pulls/" + number + "/merge", Map.of("Do", "merge")),
              reply -> reply.status() != 405)
          .json();
    }
  }

  /** An organisation's Helm repository and OCI registry. */
  public final class Charts {
    private final String owner;

    private Charts(String owner) {
      this.owner = owner;
    }

    public String httpUrl() {
      return address() + "/api/packages/" + owner + "/helm";
    }

    public String registry() {
      return LOOPBACK + ":" + webPort;
    }

    public String ociUrl() {
      return "oci://" + registry() + "/" + owner;
    }

    /** Adds an archive to the Helm repository. */
    public void upload(Path archive) throws IOException {
      client(httpUrl())
          .upload("POST", "/api/charts", "application/gzip", Files.readAllBytes(archive));
    }

    /** Gives a chart in the registry one more tag, which Helm cannot do. */
    public void tag(String chart, String from, String to) {
      JsonApi manifests = client(address() + "/v2/" + owner + "/" + chart + "/manifests/");
      byte[] manifest = manifests.send("GET", from, null).text().getBytes(UTF_8);
      manifests.upload("PUT", to, "application/vnd.oci.image.manifest.v1+json", manifest);
    }

    private JsonApi client(String root) {
      String login = Base64.getEncoder().encodeToString((USER + ":" + token).getBytes(UTF_8));
      return new JsonApi(HttpClient.newBuilder(), root, "Basic " + login);
    }
  }

  private String address() {
    return "http://" + LOOPBACK + ":" + webPort;
  }

  private void launch() {
    client.write(
        "known_hosts", "[%s]:%d %s".formatted(LOOPBACK, sshPort, newKey(home.resolve("host-key"))));
    home.write("app.ini", configuration());
    if (root) {
      Programs.command("chown", "-R", account, home.root()).output();
    }
    servers.start(
        "gitea", gitea("web"), () -> Servers.listens(webPort) && Servers.listens(sshPort));
    gitea(
            "admin user create --random-password --must-change-password=false --username %s --email %s"
                .formatted(USER, USER + "@example.invalid"))
        .output();
    token = newToken("all", "all");
    api = new JsonApi(HttpClient.newBuilder(), address() + "/api/v1", "token " + token);
    api.post("/user/keys", Map.of("title", "tests", "key", newKey(sshKey())));
  }

  /** Returns the public half. */
  private static String newKey(Path file) {
    Programs.command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", file).output();
    return Programs.text(Path.of(file + ".pub")).strip() + "\n";
  }

  private Programs gitea(String arguments) {
    List<Object> words = new ArrayList<>();
    if (root) {
      String group = Programs.command("id", "-g", account).output().strip();
      words.addAll(List.of("setpriv", "--reuid", account, "--regid", group, "--clear-groups"));
    }
    words.addAll(List.of(Programs.find("gitea"), "--config", home.resolve("app.ini")));
    words.addAll(List.of(arguments.split(" ")));
    return Programs.command(words)
        .in(home.root())
        .env(Map.of("HOME", home.root(), "USER", account, "GITEA_WORK_DIR", home.root()));
  }

  private String configuration() {
    return """
    RUN_USER = %1$s
    WORK_PATH = %2$s
    [server]
    HTTP_ADDR = %3$s
    HTTP_PORT = %4$d
    DOMAIN = %3$s
    ROOT_URL = http://%3$s:%4$d/
    LOCAL_ROOT_URL = http://%3$s:%4$d/
    START_SSH_SERVER = true
    BUILTIN_SSH_SERVER_USER = git
    SSH_DOMAIN = %3$s
    SSH_LISTEN_HOST = %3$s
    SSH_LISTEN_PORT = %5$d
    SSH_PORT = %5$d
    SSH_SERVER_HOST_KEYS = %2$s/host-key
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    PATH = %2$s/gitea.db
    SQLITE_JOURNAL_MODE = WAL
    SQLITE_TIMEOUT = 60000
    [api]
    MAX_RESPONSE_ITEMS = %6$d
    DEFAULT_PAGING_NUM = %6$d
    [security]
    INSTALL_LOCK = true
    DISABLE_WEBHOOKS = true
    [service]
    DISABLE_REGISTRATION = true
    [repository]
    DISABLE_MIGRATIONS = true
    [mirror]
    ENABLED = false
    [actions]
    ENABLED = false
    [oauth2]
    ENABLED = false
    [cron.update_checker]
    ENABLED = false
    """
        .formatted(account, home.root(), LOOPBACK, webPort, sshPort, PAGE_SIZE);
  }
}
