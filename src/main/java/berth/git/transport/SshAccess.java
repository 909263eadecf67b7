package berth.git.transport;

import berth.git.GitConfig;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.sshd.ServerKeyDatabase;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.util.FS;

/** Logs in with a key, to a host whose own key is known beforehand. */
final class SshAccess implements Access {
  static final String KEY = "BERTH_SSH_KEY";
  static final String KNOWN_HOSTS = "BERTH_SSH_KNOWN_HOSTS";

  private final GitConfig config;
  private final SshSessionFactory sessions;

  SshAccess(GitConfig config) {
    this.config = config;
    this.sessions = SshProgram.askedFor(config).orElseGet(() -> new BuiltIn(config));
  }

  @Override
  public void configure(Transport transport) {
    ((SshTransport) transport).setSshSessionFactory(sessions);
    transport.setCredentialsProvider(
        new Passphrase(config.variable("BERTH_SSH_PASSPHRASE").orElse("")));
  }

  @Override
  public String remedy() {
    return "Check that the host's key is in ~/.ssh/known_hosts or the file that "
        + KNOWN_HOSTS
        + " names, and that your key (in ~/.ssh, or the file that "
        + KEY
        + " names) may use the repository. A key's passphrase goes in BERTH_SSH_PASSPHRASE.";
  }

  /** JGit's client, which needs no program. */
  private static final class BuiltIn extends SshdSessionFactory {
    private final GitConfig config;

    BuiltIn(GitConfig config) {
      this.config = config;
      File home = new File(config.variable("HOME").orElse(System.getProperty("user.home")));
      // JGit expands ~ in ~/.ssh/config by this.
      FS.DETECTED.setUserHome(home);
      setHomeDirectory(home);
      setSshDirectory(new File(home, ".ssh"));
    }

    @Override
    protected String getDefaultPreferredAuthentications() {
      return "publickey";
    }

    @Override
    protected List<Path> getDefaultIdentities(File ssh) {
      return file(KEY).map(List::of).orElseGet(() -> super.getDefaultIdentities(ssh));
    }

    @Override
    protected ServerKeyDatabase createServerKeyDatabase(File home, File ssh) {
      return new KnownHostsOnly(super.createServerKeyDatabase(home, ssh), file(KNOWN_HOSTS));
    }

    private Optional<Path> file(String variable) {
      return config.variable(variable).map(path -> Path.of(path).toAbsolutePath());
    }
  }

  /** Checks host keys even where ~/.ssh/config says not to. */
  private record KnownHostsOnly(ServerKeyDatabase hosts, Optional<Path> file)
      implements ServerKeyDatabase {
    @Override
    public List<PublicKey> lookup(String host, InetSocketAddress at, Configuration given) {
      return hosts.lookup(host, at, new Strict(given, file));
    }

    @Override
    public boolean accept(
        String host,
        InetSocketAddress at,
        PublicKey key,
        Configuration given,
        CredentialsProvider user) {
      return hosts.accept(host, at, key, new Strict(given, file), null);
    }
  }

  private record Strict(ServerKeyDatabase.Configuration given, Optional<Path> file)
      implements ServerKeyDatabase.Configuration {
    @Override
    public List<String> getUserKnownHostsFiles() {
      return file.map(path -> List.of(path.toString())).orElseGet(given::getUserKnownHostsFiles);
    }

    @Override
    public List<String> getGlobalKnownHostsFiles() {
      List<String> files = given.getGlobalKnownHostsFiles();
      return files.isEmpty() ? List.of("/etc/ssh/ssh_known_hosts") : files;
    }

    @Override
    public StrictHostKeyChecking getStrictHostKeyChecking() {
      return StrictHostKeyChecking.REQUIRE_MATCH;
    }

    @Override
    public boolean getHashKnownHosts() {
      return given.getHashKnownHosts();
    }

    @Override
    public String getUsername() {
      return given.getUsername();
    }
  }
}
