package berth.git.transport;

import org.jspecify.annotations.Nullable;

/** Where a token may not be sent. */
public final class Plaintext {
  private Plaintext() {}

  /** By spelling alone: a name that resolves to loopback now may not at the next request. */
  public static boolean leavesThisMachine(@Nullable String scheme, String host) {
    return "http".equals(scheme) && !host.matches("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  }
}
