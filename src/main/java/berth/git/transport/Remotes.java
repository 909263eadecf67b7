package berth.git.transport;

import berth.git.Checkout;
import berth.git.GitConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Opens the remotes of one publish, each with the credentials that are meant for it. */
public final class Remotes implements AutoCloseable {
  private final Checkout checkout;
  private final GitConfig config;
  private final Duration silence;
  private final List<Remote> opened = new ArrayList<>();

  public Remotes(Checkout checkout, GitConfig config, Duration silence) {
    this.checkout = checkout;
    this.config = config;
    this.silence = silence;
  }

  /** A repository to push to, from whose history the checkout is apart. */
  public Remote target(RemoteUrl address) throws IOException {
    return open(address, access(address, HttpAccess.TOKEN), null);
  }

  /** The checkout's own remote. The target's token is its last resort, on the same server only. */
  public Remote source(RemoteUrl address, RemoteUrl target) throws IOException {
    Repository clone = checkout.repository();
    if (address.isSameRepositoryAs(target)) {
      return open(target, access(target, HttpAccess.TOKEN), clone);
    }
    Access own = access(address, HttpAccess.SOURCE_TOKEN);
    boolean borrows =
        own instanceof HttpAccess http && !http.hasCredentials() && address.hasOriginOf(target);
    return open(address, borrows ? access(address, HttpAccess.TOKEN) : own, clone);
  }

  private Access access(RemoteUrl address, String tokenVariable) {
    return switch (address.protocol) {
      case HTTP -> new HttpAccess(address, config, tokenVariable);
      case SSH -> new SshAccess(config);
      case GIT, FOLDER -> new OpenAccess(address);
    };
  }

  private Remote open(RemoteUrl address, Access access, @Nullable Repository clone)
      throws IOException {
    Remote remote = new Remote(address, access, silence, clone);
    opened.add(remote);
    return remote;
  }

  @Override
  public void close() throws IOException {
    for (Remote remote : opened) {
      remote.close();
    }
  }
}
