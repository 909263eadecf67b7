package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.GpgConfig;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * Has Git make a signed commit, outside the user's repository. Git picks the key and the program.
 */
record CommitSigner(GitProgram git, GitConfig config) {
  private static final String PASSPHRASE = "BERTH_SIGNING_PASSPHRASE";

  /** These read the passphrase from the environment, so no file or argument holds it. */
  private static final String ASKPASS =
      """
      #!/bin/sh
      printf '%s\\n' "$BERTH_SIGNING_PASSPHRASE"
      """;

  private static final String UNLOCKING_GPG =
      """
      #!/bin/sh
      exec "$BERTH_GPG" --batch --pinentry-mode=loopback --passphrase-fd=3 "$@" 3<<END
      $BERTH_SIGNING_PASSPHRASE
      END
      """;

  byte[] commit(
      NewObjects objects,
      ObjectId tree,
      @Nullable ObjectId parent,
      ObjectReader history,
      String message)
      throws IOException {
    try (ScratchRepository scratch = new ScratchRepository(null)) {
      List<String> arguments = new ArrayList<>(List.of("commit-tree", "-S", tree.name()));
      objects.writeTo(scratch.repository());
      if (parent != null) {
        NewObjects copy = new NewObjects();
        copy.add(Constants.OBJ_COMMIT, history.open(parent).getBytes());
        copy.writeTo(scratch.repository());
        arguments.addAll(List.of("-p", parent.name()));
      }
      GitProgram.Completed signed =
          withPassphrase(scratch.newFolder().resolve("unlock"))
              .withVariable(
                  "GIT_OBJECT_DIRECTORY", scratch.gitFolder().resolve(Constants.OBJECTS).toString())
              .withSetting("i18n.commitEncoding", "UTF-8")
              .feed(message, arguments.toArray(String[]::new));
      if (signed.status != 0) {
        throw failure(signed.errors);
      }
      return scratch.repository().open(ObjectId.fromString(signed.output.strip())).getBytes();
    }
  }

  private GitProgram withPassphrase(Path script) throws IOException {
    if (config.variable(PASSPHRASE).isEmpty()) {
      return git;
    }
    String format = config.get("gpg", "format").orElse("openpgp");
    Files.writeString(script, format.equals("ssh") ? ASKPASS : UNLOCKING_GPG)
        .toFile()
        .setExecutable(true);
    if (format.equals("ssh")) {
      return git.withVariable("SSH_ASKPASS", script.toString())
          .withVariable("SSH_ASKPASS_REQUIRE", "force");
    }
    String program = new GpgConfig(config.values()).getProgram();
    String usual = format.equals("x509") ? "gpgsm" : "gpg";
    return git.withVariable("BERTH_GPG", Objects.requireNonNullElse(program, usual))
        .withSetting("gpg." + format + ".program", script.toString());
  }

  private Failure failure(String errors) {
    // A private key that was pasted where its path belongs would be quoted, perhaps in part.
    String key = config.get("user", "signingKey").orElse("");
    String reason =
        key.contains("PRIVATE KEY")
            ? "user.signingKey holds a private key, not its path"
            : errors.strip().replace("\n", "; ");
    return new Failure(
        Code.SIGNING_FAILED,
        "Git's config asks for signed commits, and signing failed: " + Words.printable(reason),
        "Check user.signingKey and gpg.format; Git needs `gpg` or `ssh-keygen`. With no agent to"
            + " unlock the key, put its passphrase in "
            + PASSPHRASE
            + ".");
  }
}
