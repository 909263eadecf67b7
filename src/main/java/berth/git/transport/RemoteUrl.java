package berth.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.transport.URIish;

/** Where a repository is. Credentials are taken off before JGit, which prints URLs, sees it. */
public final class RemoteUrl {
  enum Protocol {
    HTTP,
    SSH,
    /** Git's own protocol, which has no credentials. */
    GIT,
    FOLDER
  }

  final Protocol protocol;
  final URIish uri;

  /** {@code user:password}, where an HTTP URL had either. */
  final Optional<String> login;

  private RemoteUrl(Protocol protocol, URIish uri, Optional<String> login) {
    this.protocol = protocol;
    this.uri = uri;
    this.login = login;
  }

  /** Reads a URL, or a path from {@code folder}. */
  public static RemoteUrl of(String text, Path folder) {
    try {
      if (text.toLowerCase(Locale.ROOT).matches("(?s)\\s*https?:.*")) {
        return ofHttp(new URL(text));
      }
      URIish uri = new URIish(text);
      String scheme = Objects.toString(uri.getScheme(), uri.getHost() == null ? "file" : "ssh");
      if (scheme.equals("file") && (uri.getScheme() != null || !text.contains("://"))) {
        Path path = folder.resolve(uri.getScheme() == null ? text : uri.getPath()).normalize();
        return new RemoteUrl(
            Protocol.FOLDER, new URIish().setPath(path.toString()), Optional.empty());
      }
      if (uri.getHost() != null && !uri.getHost().startsWith("-")) {
        if (Set.of("ssh", "git+ssh", "ssh+git").contains(scheme)) {
          return new RemoteUrl(Protocol.SSH, uri.setPass(null), Optional.empty());
        }
        if (scheme.equals("git")) {
          return new RemoteUrl(Protocol.GIT, uri.setPass(null).setUser(null), Optional.empty());
        }
      }
      throw unreadable();
    } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
      throw unreadable();
    }
  }

  private static RemoteUrl ofHttp(URL url) throws URISyntaxException {
    // An unescaped slash in a password ends the host early, and leaves the rest in the path.
    boolean cutShort = url.getUserInfo() == null && url.getPath().contains("@");
    if (url.getHost().isEmpty() || url.getQuery() != null || url.getRef() != null || cutShort) {
      throw unreadable();
    }
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    return new RemoteUrl(
        Protocol.HTTP,
        new URIish(url.getProtocol() + "://" + url.getHost() + port + url.getPath()),
        Optional.ofNullable(url.getUserInfo())
            .map(info -> URLDecoder.decode(info.replace("+", "%2B"), UTF_8))
            .map(info -> info.contains(":") ? info : info + ":"));
  }

  /** The text is not shown, because a malformed URL can hold a password anywhere. */
  private static Failure unreadable() {
    return new Failure(
        Code.USAGE,
        "the repository's address is not a Git URL",
        "Write https://HOST/PATH, ssh://USER@HOST/PATH, USER@HOST:PATH or a folder. A token belongs"
            + " in BERTH_GIT_TOKEN.");
  }

  String host() {
    return Objects.toString(uri.getHost(), "").toLowerCase(Locale.ROOT);
  }

  boolean isPlainHttpToAnotherMachine() {
    return Plaintext.leavesThisMachine(uri.getScheme(), host());
  }

  public boolean hasOriginOf(RemoteUrl other) {
    return Objects.equals(uri.getScheme(), other.uri.getScheme())
        && host().equals(other.host())
        && port() == other.port();
  }

  private int port() {
    int usual = "https".equals(uri.getScheme()) ? 443 : protocol == Protocol.HTTP ? 80 : 22;
    return uri.getPort() > 0 ? uri.getPort() : usual;
  }

  /** One host serves a repository by several protocols, but by each on one port. */
  public boolean isSameRepositoryAs(RemoteUrl other) {
    if (protocol == Protocol.FOLDER || other.protocol == Protocol.FOLDER) {
      return uri.equals(other.uri);
    }
    return (protocol == other.protocol ? hasOriginOf(other) : host().equals(other.host()))
        && name().equals(other.name());
  }

  private String name() {
    return uri.getPath().replaceAll("^/+|(\\.git)?/*$", "");
  }

  /** The repository's page on its forge. */
  public URI webUrl() {
    if (protocol == Protocol.FOLDER) {
      throw onNoForge();
    }
    try {
      return protocol == Protocol.HTTP
          ? new URI(uri.toASCIIString())
          : new URI("https", host(), "/" + name(), null);
    } catch (URISyntaxException e) {
      throw onNoForge();
    }
  }

  private Failure onNoForge() {
    return new Failure(
        Code.USAGE,
        this + " is on no forge, so it takes no pull request",
        "Use --push, or a repository on GitHub, GitLab, Gitea or Forgejo.");
  }

  @Override
  public String toString() {
    return Words.printable(uri.toString());
  }
}
