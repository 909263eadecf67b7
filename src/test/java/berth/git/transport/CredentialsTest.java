package berth.git.transport;

import static berth.publish.PublishRun.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.git.Checkout;
import berth.git.GitConfig;
import berth.git.GitProgram;
import berth.git.Sandbox;
import berth.publish.PublishRun;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
  private static final String TOKEN = "s3cr3t-t0ken";

  @TempDir Path folder;
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private Sandbox repo;

  @BeforeEach
  void project() throws Exception {
    repo = Sandbox.init(folder.resolve("repo"));
    repo.region("eu", "p1", "hub").base("hub", "web").commit();
  }

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.start();
    servers.add(server);
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private String recorder() throws IOException {
    return serve(
        exchange -> {
          received.add(String.valueOf(exchange.getRequestHeaders().get("Authorization")));
          exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"git\"");
          exchange.sendResponseHeaders(401, -1);
        });
  }

  private static String basic(String login) {
    return "[Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)) + "]";
  }

  @Test
  void sendsTheTokenOnceAndSaysThatItWasRefused() throws Exception {
    PublishRun run =
        new PublishRun(repo).repo(recorder() + "/r.git").env("BERTH_GIT_TOKEN", TOKEN + "\n");
    assertThat(assertRefused(Code.REMOTE_FAILED, folder, run::push).message())
        .endsWith("/r.git refused the credentials");
    assertThat(received).containsExactly(basic("x-access-token:" + TOKEN));
  }

  @Test
  void followsNoRedirectToAnotherServer() throws Exception {
    String other = recorder();
    String url =
        serve(
            exchange -> {
              exchange.getResponseHeaders().add("Location", other + exchange.getRequestURI());
              exchange.sendResponseHeaders(302, -1);
            });
    PublishRun run = new PublishRun(repo).repo(url + "/r.git").env("BERTH_GIT_TOKEN", TOKEN);
    assertRefused(Code.INSECURE_REMOTE, folder, run::push);
    assertThat(received).isEmpty();
  }

  @Test
  void theTargetsTokenDoesNotGoToTheSourcesServer() throws Exception {
    repo.write(".git/config", "[remote \"origin\"]\nurl = " + recorder() + "/r.git\n");
    PublishRun run = new PublishRun(repo).repo(Sandbox.bare(folder.resolve("gitops")).root());
    assertThat(
            assertRefused(Code.REMOTE_FAILED, folder, run.env("BERTH_GIT_TOKEN", TOKEN)::push)
                .remedy())
        .contains("BERTH_SOURCE_TOKEN");
    assertThat(received).containsExactly("null");
  }

  @Test
  void sendsTheHeaderThatACheckoutActionLeftForThatServerAlone() throws Exception {
    String url = recorder();
    repo.write(
        ".git/config",
        "[includeIf \"gitdir:%s/.git\"]\npath = ../../login\n".formatted(repo.root().toRealPath()));
    repo.write(
        "../login", "[http \"%s/\"]\nextraheader = AUTHORIZATION: basic YTpi\n".formatted(url));
    assertRefused(Code.REMOTE_FAILED, folder, new PublishRun(repo).repo(url + "/r.git")::push);
    assertRefused(
        Code.REMOTE_FAILED, folder, new PublishRun(repo).repo(recorder() + "/r.git")::push);
    assertThat(received).containsExactly("[basic YTpi]", "null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"user:" + TOKEN, TOKEN})
  void hidesALoginInTheUrlThoughTheServerEchoesIt(String login) throws Exception {
    String url =
        serve(
            exchange -> {
              String echo = TOKEN + " " + exchange.getRequestHeaders().getFirst("Authorization");
              exchange.getResponseHeaders().add("Location", echo);
              exchange.sendResponseHeaders(302, -1);
            });
    PublishRun run = new PublishRun(repo).repo(url.replace("//", "//" + login + "@") + "/r.git");
    Diagnostic error = assertRefused(Code.REMOTE_FAILED, folder, run::push);
    assertThat(error.toString()).contains("*** Basic ***").doesNotContain(TOKEN);
  }

  @Test
  void givesUpOnASilentServer() throws Exception {
    assertRefused(
        Code.TIMED_OUT, folder, new PublishRun(repo).repo(serve(exchange -> {}) + "/r")::push);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://u:s3cr3t/x@host.invalid/r",
        "https://u:12/s3cr3t@host.invalid/r",
        "https://u:a@s3cr3t@host.invalid/r",
        "https://host.invalid/r?token=s3cr3t",
        "htps://u:s3cr3t@host.invalid/r",
        "ssh://-s3cr3t/r",
        ""
      })
  void neverRepeatsAMalformedUrl(String url) {
    assertThatThrownBy(() -> RemoteUrl.of(url, folder))
        .hasMessage("the repository's address is not a Git URL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://host.invalid/r", "http://127.0.0.1.host.invalid/r"})
  void refusesToPrepareATokenForPlainHttp(String url) throws Exception {
    try (Checkout checkout = Checkout.holding(repo.root())) {
      GitConfig config =
          new GitConfig(GitProgram.in(checkout, Map.of("T", TOKEN, "HOME", folder.toString())));
      assertThatThrownBy(() -> new HttpAccess(RemoteUrl.of(url, folder), config, "T"))
          .hasMessageContaining("unencrypted");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://git.host.invalid/r | ''                      | ''                         | 3128
          http://127.0.0.1/r         | ''                      | ''                         |
          https://git.host.invalid/r | a.invalid, HOST.invalid | ''                         |
          https://git.host.invalid/r | .host.invalid           | ''                         |
          https://git.host.invalid/r | *                       | ''                         |
          https://git.host.invalid/r | ost.invalid             | ''                         | 3128
          https://git.host.invalid/r | ''                      | [http] proxy = 127.0.0.1:8 | 8
          https://git.host.invalid/r | ''                      | [http "https://git.host.invalid"] proxy = "" |
          https://git.host.invalid/r | ''                      | [http "https://git.host"] proxy = "" | 3128
          """)
  void choosesTheProxyAsGitDoes(String url, String exempt, String settings, Integer port)
      throws Exception {
    repo.write(".git/config", settings.replace("] ", "]\n") + "\n");
    assertThat(proxyFor(url, "http://127.0.0.1:3128/", exempt).map(InetSocketAddress::getPort))
        .isEqualTo(Optional.ofNullable(port));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://u:s3cr3t@127.0.0.1:1", "socks5://127.0.0.1:1", "u:s3cr3t @"})
  void refusesAProxyThatItCannotUseWithoutRepeatingIt(String proxy) {
    assertThatThrownBy(() -> proxyFor("https://host.invalid/r", proxy, ""))
        .hasMessage("the proxy in http.proxy or https_proxy is not of the form http://HOST:PORT");
  }

  private Optional<InetSocketAddress> proxyFor(String url, String proxy, String exempt)
      throws IOException {
    Map<String, String> environment =
        Map.of(
            "HOME",
            folder.toString(),
            "GIT_CONFIG_NOSYSTEM",
            "1",
            "HTTPS_PROXY",
            proxy,
            "no_proxy",
            exempt);
    try (Checkout checkout = Checkout.holding(repo.root())) {
      return new Network(
              RemoteUrl.of(url, folder), new GitConfig(GitProgram.in(checkout, environment)))
          .proxy();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "git@host.invalid:o/r.git, true",
    "https://u:p@HOST.invalid:443/o/r/, true",
    "https://host.invalid:8443/o/r, false",
    "https://host.invalid/o/r2, false"
  })
  void knowsOneRepositoryByItsSeveralAddresses(String url, boolean same) {
    RemoteUrl usual = RemoteUrl.of("https://host.invalid/o/r.git", folder);
    assertThat(RemoteUrl.of(url, folder).isSameRepositoryAs(usual)).isEqualTo(same);
  }
}
