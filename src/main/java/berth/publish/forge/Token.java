package berth.publish.forge;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;

/** A credential. Not a record, whose toString would print it. */
final class Token {
  private final String secret;

  Token(String given) {
    // A token read from a file or a Secret often ends in a line break.
    secret = given.strip();
    // The HTTP client's own complaint about a header would quote it.
    if (!secret.matches("[!-~]+")) {
      throw new Failure(
          Code.FORGE_SETTINGS,
          "the token is empty, or has a space or another character that no token has",
          "Set BERTH_GIT_TOKEN to the token alone.");
    }
  }

  /** All three forges take this scheme, for every kind of token that may open a pull request. */
  String authorization() {
    return "Bearer " + secret;
  }

  /** Makes a server's words safe to print: some proxies echo the request's headers. */
  String hideIn(String text) {
    return Words.printable(text.replace(secret, "***").replace(WebUrl.encode(secret), "***"));
  }
}
