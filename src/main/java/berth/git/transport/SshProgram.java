package berth.git.transport;

import berth.git.GitConfig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.RemoteSession;
import org.eclipse.jgit.transport.RemoteSession2;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.util.FS;

/**
 * Connects through OpenSSH, for those who gave Git an SSH command or keep their key in an agent.
 */
final class SshProgram extends SshSessionFactory {
  private final String command;
  private final GitConfig config;

  private SshProgram(String command, GitConfig config) {
    this.command = command;
    this.config = config;
  }

  static Optional<SshSessionFactory> askedFor(GitConfig config) {
    if (config.variable(SshAccess.KEY).isPresent()) {
      return Optional.empty();
    }
    return config
        .variable("GIT_SSH_COMMAND")
        .or(() -> config.get("core", "sshCommand"))
        .or(
            () ->
                config
                    .variable("SSH_AUTH_SOCK")
                    .filter(agent -> hasSsh(config))
                    .map(agent -> "ssh"))
        .map(command -> new SshProgram(command, config));
  }

  private static boolean hasSsh(GitConfig config) {
    return Stream.of(config.variable("PATH").orElse("").split(File.pathSeparator))
        .anyMatch(folder -> !folder.isEmpty() && Files.isExecutable(Path.of(folder, "ssh")));
  }

  @Override
  public String getType() {
    return "program";
  }

  @Override
  public RemoteSession getSession(URIish uri, CredentialsProvider user, FS fs, int millis) {
    return new RemoteSession2() {
      @Override
      public Process exec(String remoteCommand, int seconds) throws IOException {
        return exec(remoteCommand, Map.of(), seconds);
      }

      @Override
      public Process exec(String remoteCommand, Map<String, String> variables, int seconds)
          throws IOException {
        // The user's command is shell text, as it is for Git. Everything else is an argument.
        ProcessBuilder ssh = fs.runInShell(command, arguments(uri, remoteCommand, seconds));
        ssh.environment().putAll(config.environment());
        if (variables != null) {
          ssh.environment().putAll(variables);
        }
        return ssh.start();
      }

      @Override
      public void disconnect() {}
    };
  }

  private String[] arguments(URIish uri, String remoteCommand, int seconds) {
    List<String> words = new ArrayList<>();
    words.add("-oBatchMode=yes");
    words.add("-oStrictHostKeyChecking=yes");
    words.add("-oSendEnv=GIT_PROTOCOL");
    words.add("-oConnectTimeout=" + seconds);
    config
        .variable(SshAccess.KNOWN_HOSTS)
        .ifPresent(file -> words.add("-oUserKnownHostsFile=\"" + file + "\""));
    if (uri.getPort() > 0) {
      words.add("-p" + uri.getPort());
    }
    if (uri.getUser() != null) {
      words.add("-l" + uri.getUser());
    }
    words.addAll(List.of("--", uri.getHost().replaceAll("^\\[|]$", ""), remoteCommand));
    return words.toArray(new String[0]);
  }
}
