package berth.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.GpgConfig;
import org.eclipse.jgit.lib.GpgSignature;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.signing.ssh.SshSignerFactory;
import org.eclipse.jgit.util.FileUtils;

/**
 * Signs a commit if Git's config asks for it. OpenPGP is left to GnuPG: JGit cannot unlock its
 * protected keys, and with an ed25519 key makes a signature that Git rejects.
 */
record Signature(Repository repository, GitConfig config) {
  private static final int PATIENCE_SECONDS = 120;

  void addTo(CommitBuilder commit) {
    try {
      if (config.values().getBoolean("commit", "gpgSign", false)) {
        GpgConfig gpg = new GpgConfig(config.values());
        commit.setGpgSignature(sign(gpg, commit.build(), commit.getCommitter()));
      }
    } catch (IOException | GitAPIException | JGitInternalException | IllegalArgumentException e) {
      // A private key that was pasted where its path belongs would be quoted.
      String key = config.get("user", "signingKey").orElse("user.signingKey");
      String reason = String.valueOf(e.getMessage()).replace(key, "user.signingKey");
      throw new Failure(
          Code.SIGNING_FAILED,
          "Git's config asks for signed commits, and signing failed: " + Words.printable(reason),
          "Check user.signingKey and gpg.format; OpenPGP needs `gpg`. With no agent to unlock the"
              + " key, put its passphrase in BERTH_SIGNING_PASSPHRASE.");
    }
  }

  private GpgSignature sign(GpgConfig gpg, byte[] payload, PersonIdent committer)
      throws IOException, GitAPIException {
    boolean ssh = gpg.getKeyFormat() == GpgConfig.GpgFormat.SSH;
    if (ssh && !needsSshProgram()) {
      Passphrase passphrase = new Passphrase(passphrase().orElse(""));
      return new SshSignerFactory()
          .create()
          .sign(repository, gpg, payload, committer, gpg.getSigningKey(), passphrase);
    }
    Path folder = Files.createTempDirectory("berth-");
    try {
      Path file = Files.write(folder.resolve("commit"), payload);
      Path signature = folder.resolve("commit.sig");
      List<String> command = ssh ? sshKeygen(folder) : gnuPg(gpg, committer, signature);
      command.add(file.toString());
      run(command, folder.resolve("errors"));
      return new GpgSignature(
          Files.readString(signature).replace("\r", "").strip().getBytes(UTF_8));
    } finally {
      FileUtils.delete(folder.toFile(), FileUtils.RECURSIVE | FileUtils.IGNORE_ERRORS);
    }
  }

  private Optional<String> passphrase() {
    return config.variable("BERTH_SIGNING_PASSPHRASE");
  }

  private Optional<String> sshProgram() {
    return Optional.ofNullable(config.values().getString("gpg", "ssh", "program"));
  }

  /** JGit reads keys from files alone. */
  private boolean needsSshProgram() {
    boolean agent = config.variable("SSH_AUTH_SOCK").isPresent() && config.hasProgram("ssh-keygen");
    return sshProgram().isPresent() || (agent && passphrase().isEmpty());
  }

  private List<String> sshKeygen(Path folder) throws IOException {
    String key =
        config.get("user", "signingKey").orElseThrow(() -> new IOException("no key is named"));
    List<String> command =
        new ArrayList<>(
            List.of(sshProgram().orElse("ssh-keygen"), "-Y", "sign", "-n", "git", "-f"));
    if (key.startsWith("key::") || key.startsWith("ssh-")) {
      Path publicKey = Files.writeString(folder.resolve("key.pub"), key.replaceFirst("^key::", ""));
      command.addAll(List.of(publicKey.toString(), "-U"));
    } else {
      command.add(config.expand(key, repository.getWorkTree().toPath()).toString());
    }
    return command;
  }

  private List<String> gnuPg(GpgConfig gpg, PersonIdent committer, Path signature) {
    String usual = gpg.getKeyFormat() == GpgConfig.GpgFormat.X509 ? "gpgsm" : "gpg";
    String key =
        config
            .get("user", "signingKey")
            .orElse(committer.getName() + " <" + committer.getEmailAddress() + ">");
    List<String> command = new ArrayList<>();
    command.add(Optional.ofNullable(gpg.getProgram()).orElse(usual));
    if (passphrase().isPresent()) {
      command.addAll(List.of("--batch", "--pinentry-mode=loopback", "--passphrase-fd=0"));
    }
    command.addAll(List.of("--detach-sign", "--armor", "-u", key, "-o", signature.toString()));
    return command;
  }

  private void run(List<String> command, Path errors) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(errors.toFile());
    builder.environment().putAll(config.environment());
    Process process = builder.start();
    try {
      try (OutputStream in = process.getOutputStream()) {
        in.write(passphrase().orElse("").getBytes(UTF_8));
      }
      if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException(command.get(0) + " took over " + PATIENCE_SECONDS + " seconds");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    } finally {
      process.destroy();
    }
    if (process.exitValue() != 0) {
      throw new IOException(
          new String(Files.readAllBytes(errors), UTF_8).strip().replace("\n", "; "));
    }
  }
}
