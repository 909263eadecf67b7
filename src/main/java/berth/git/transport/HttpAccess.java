package berth.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.GitConfig;
import java.io.IOException;
import java.net.Proxy;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jgit.transport.CredentialItem;
import org.eclipse.jgit.transport.HttpConfig;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Sends credentials to one origin alone. JGit by itself would repeat them after any redirect. */
public final class HttpAccess implements Access, HttpConnectionFactory {
  /** The variable with the token for the repository that is pushed to. */
  public static final String TOKEN = "BERTH_GIT_TOKEN";

  /** The variable with the token for the policies' repository, where that is another one. */
  static final String SOURCE_TOKEN = "BERTH_SOURCE_TOKEN";

  private static final String AUTHORIZATION = "Authorization";
  private static final int SHORTEST_SECRET = 4;

  private final RemoteUrl address;
  private final GitConfig config;
  private final String tokenVariable;
  private final Network network;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> secrets = new ArrayList<>();
  private boolean askedHelpers;

  /** The token comes first, then a login in the URL, then {@code http.extraHeader}. */
  HttpAccess(RemoteUrl address, GitConfig config, String tokenVariable) {
    this.address = address;
    this.config = config;
    this.tokenVariable = tokenVariable;
    HttpConfig http = new HttpConfig(config.values(), address.uri);
    this.network = new Network(address, config);
    for (String header : http.getExtraHeaders()) {
      String[] parts = header.split(":", 2);
      if (parts.length == 2 && header.matches("[\\w-]+:[ -~\t]*")) {
        headers.put(parts[0], parts[1].strip());
      }
    }
    String user = config.variable("BERTH_GIT_USER").orElse("x-access-token");
    config
        .variable(tokenVariable)
        .map(token -> user + ":" + token.strip())
        .or(() -> address.login)
        .ifPresent(this::logIn);
    headers.values().forEach(this::remember);
    if (!headers.isEmpty()) {
      requireEncryption();
    }
  }

  private void logIn(String login) {
    String header = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    headers.put(AUTHORIZATION, header);
    remember(header);
  }

  private void requireEncryption() {
    if (address.isPlainHttpToAnotherMachine()) {
      throw new Failure(
          Code.INSECURE_REMOTE,
          "credentials would travel unencrypted to " + address,
          "Use an https or SSH address.");
    }
  }

  /** Asks Git's credential helpers, once, unless a token or a password was given. */
  private Optional<String> askHelpers() {
    Optional<String> user =
        address
            .login
            .filter(login -> login.endsWith(":"))
            .map(login -> login.substring(0, login.length() - 1));
    if (askedHelpers
        || config.variable(tokenVariable).isPresent()
        || (hasCredentials() && user.isEmpty())) {
      return Optional.empty();
    }
    askedHelpers = true;
    requireEncryption();
    Optional<String> login = config.login(address.uri.toASCIIString(), user);
    login.ifPresent(this::logIn);
    return login;
  }

  private void remember(String header) {
    String value = header.substring(header.indexOf(' ') + 1);
    secrets.add(value);
    passwordIn(header).ifPresent(secrets::add);
    secrets.sort(Comparator.comparing(secret -> -secret.length()));
  }

  /** The token of a Basic header, which a URL may give as the user with no password. */
  private static Optional<String> passwordIn(String header) {
    if (!header.matches("(?i)basic ([a-z0-9+/]{4})*([a-z0-9+/]{2}==|[a-z0-9+/]{3}=)?")) {
      return Optional.empty();
    }
    String login = new String(Base64.getDecoder().decode(header.split(" ", 2)[1]), UTF_8);
    String password = login.substring(login.indexOf(':') + 1);
    return Optional.of(password.isEmpty() ? login.replace(":", "") : password);
  }

  /** The token that Git is sent, for the forge's API on the same host. */
  public Optional<String> token() {
    askHelpers();
    return Optional.ofNullable(headers.get(AUTHORIZATION))
        .map(header -> passwordIn(header).orElse(header.substring(header.indexOf(' ') + 1)));
  }

  boolean hasCredentials() {
    return headers.containsKey(AUTHORIZATION);
  }

  @Override
  public void configure(Transport transport) {
    ((TransportHttp) transport).setHttpConnectionFactory(this);
    transport.setCredentialsProvider(
        new UsernamePasswordCredentialsProvider("", "") {
          // JGit asks once the server has answered 401.
          @Override
          public boolean get(URIish uri, CredentialItem... items) {
            Optional<String[]> login = askHelpers().map(text -> text.split(":", 2));
            if (login.isPresent()) {
              return new UsernamePasswordCredentialsProvider(login.get()[0], login.get()[1])
                  .get(uri, items);
            }
            String fault = hasCredentials() ? " refused the credentials" : " asks for credentials";
            throw new Failure(Code.REMOTE_FAILED, address + fault, remedy());
          }
        });
  }

  @Override
  public HttpConnection create(URL url) throws IOException {
    return create(url, null);
  }

  @Override
  public HttpConnection create(URL url, @Nullable Proxy proxy) throws IOException {
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    String origin = url.getProtocol() + "://" + url.getHost() + port;
    if (!address.hasOriginOf(RemoteUrl.of(origin + "/", Path.of("")))) {
      throw new Failure(
          Code.INSECURE_REMOTE,
          address + " redirects to another server, " + Words.printable(redact(origin)),
          "If the repository has moved there, use its new address.");
    }
    HttpConnection connection = network.connect(url, proxy);
    headers.forEach(connection::setRequestProperty);
    return connection;
  }

  @Override
  public String remedy() {
    return "Check the address, and that "
        + tokenVariable
        + " or a credential helper of Git's has a token for that repository.";
  }

  @Override
  public String redact(String text) {
    String redacted = text;
    for (String secret : secrets) {
      redacted = secret.length() < SHORTEST_SECRET ? redacted : redacted.replace(secret, "***");
    }
    return redacted;
  }
}
