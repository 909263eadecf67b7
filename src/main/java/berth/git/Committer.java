package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.time.Clock;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.GpgConfig;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.Signer;
import org.eclipse.jgit.lib.Signers;
import org.jspecify.annotations.Nullable;

/** Makes commits in the name, and with the signature, that Git's config asks for. */
record Committer(Repository repository, GitConfig config, Clock clock) {
  byte[] commit(ObjectId tree, @Nullable ObjectId parent, String message) throws IOException {
    CommitBuilder commit = new CommitBuilder();
    commit.setTreeId(tree);
    if (parent != null) {
      commit.setParentId(parent);
    }
    commit.setAuthor(person("author", "committer"));
    commit.setCommitter(identity());
    commit.setMessage(message);
    sign(commit);
    return commit.build();
  }

  PersonIdent identity() {
    return person("committer", "author");
  }

  /**
   * Where Git would give up or guess from the host's name, the other role stands in, then berth.
   */
  private PersonIdent person(String role, String other) {
    String name = detail(role, "name").or(() -> detail(other, "name")).orElse("berth");
    String email =
        detail(role, "email")
            .or(() -> config.variable("EMAIL"))
            .or(() -> detail(other, "email"))
            .orElse("berth@localhost");
    return new PersonIdent(name, email, clock.instant(), clock.getZone());
  }

  private Optional<String> detail(String role, String field) {
    return config
        .variable(("GIT_" + role + "_" + field).toUpperCase(Locale.ROOT))
        .or(() -> config.get(role, field))
        .or(() -> config.get("user", field));
  }

  private void sign(CommitBuilder commit) {
    try {
      if (!config.values().getBoolean("commit", "gpgSign", false)) {
        return;
      }
      GpgConfig gpg = new GpgConfig(config.values());
      Signer signer = Signers.get(gpg.getKeyFormat());
      if (signer == null) {
        throw unsigned("gpg.format is neither openpgp nor ssh");
      }
      Passphrase passphrase =
          new Passphrase(config.variable("BERTH_SIGNING_PASSPHRASE").orElse(""));
      signer.signObject(
          repository, gpg, commit, commit.getCommitter(), gpg.getSigningKey(), passphrase);
    } catch (IOException | GitAPIException | JGitInternalException | IllegalArgumentException e) {
      // A private key that was pasted where its path belongs would be quoted.
      String key = config.get("user", "signingKey").orElse("user.signingKey");
      throw unsigned(String.valueOf(e.getMessage()).replace(key, "user.signingKey"));
    }
  }

  private static Failure unsigned(String reason) {
    return new Failure(
        Code.SIGNING_FAILED,
        "Git's config asks for signed commits, and signing failed: " + Words.printable(reason),
        "Check user.signingKey and gpg.format. berth reads the private key from its file, not from"
            + " an agent; put its passphrase in BERTH_SIGNING_PASSPHRASE.");
  }
}
