package berth.publish.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An HTTP address without its credentials and query, so that it is safe to print.
 *
 * @param port -1 for the scheme's own
 * @param path the decoded segments
 */
record WebUrl(String scheme, String host, int port, List<String> path) {
  static WebUrl of(URI url) {
    String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
    int usualPort = scheme.equals("https") ? 443 : 80;
    if (!List.of("http", "https").contains(scheme)
        || url.getHost() == null
        || url.getPort() > 0xffff) {
      // The URL is not shown, because a malformed one can hold a password anywhere.
      throw new Failure(
          Code.FORGE_SETTINGS,
          "the forge's address is not an http or https URL with a valid host and port",
          "Write it as https://HOST/PATH.");
    }
    return new WebUrl(
        scheme,
        url.getHost().toLowerCase(Locale.ROOT),
        url.getPort() == usualPort ? -1 : url.getPort(),
        Stream.of(url.getPath().split("/")).filter(segment -> !segment.isEmpty()).toList());
  }

  /** Takes a clone URL's {@code .git} off, and makes sure of an owner and a name. */
  static WebUrl ofRepository(URI url) {
    WebUrl given = of(url);
    int size = given.path.size();
    if (size < 2) {
      throw new Failure(
          Code.FORGE_SETTINGS,
          given + " does not name a repository",
          "Use an address that ends in OWNER/REPOSITORY.");
    }
    return given.first(size - 1).then(given.path.get(size - 1).replaceFirst("\\.git$", ""));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** This address with only so many segments of its path. */
  WebUrl first(int segments) {
    return new WebUrl(scheme, host, port, path.subList(0, segments));
  }

  WebUrl then(String... segments) {
    return new WebUrl(
        scheme, host, port, Stream.concat(path.stream(), Stream.of(segments)).toList());
  }

  boolean hasOriginOf(WebUrl other) {
    return first(0).equals(other.first(0));
  }

  @Override
  public String toString() {
    return scheme
        + "://"
        + host
        + (port < 0 ? "" : ":" + port)
        + path.stream().map(segment -> "/" + encode(segment)).collect(Collectors.joining());
  }
}
