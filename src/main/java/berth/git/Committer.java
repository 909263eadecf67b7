package berth.git;

import java.io.IOException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.util.RawParseUtils;
import org.jspecify.annotations.Nullable;

/** Makes commits in the name, and with the signature, that Git would give them. */
public record Committer(GitProgram git, GitConfig config) {
  /** Adds the commit to the objects, which hold its tree. {@code history} has the parent. */
  public ObjectId commit(
      NewObjects objects,
      ObjectId tree,
      @Nullable ObjectId parent,
      ObjectReader history,
      String message)
      throws IOException {
    GitProgram named = withDefaultIdentity();
    if (config.isOn("commit.gpgSign")) {
      return objects.add(
          Constants.OBJ_COMMIT,
          new CommitSigner(named, config).commit(objects, tree, parent, history, message));
    }
    CommitBuilder commit = new CommitBuilder();
    commit.setTreeId(tree);
    if (parent != null) {
      commit.setParentId(parent);
    }
    commit.setAuthor(
        RawParseUtils.parsePersonIdent(named.run("var", "GIT_AUTHOR_IDENT").succeeded()));
    commit.setCommitter(
        RawParseUtils.parsePersonIdent(named.run("var", "GIT_COMMITTER_IDENT").succeeded()));
    commit.setMessage(message);
    return objects.add(Constants.OBJ_COMMIT, commit.build());
  }

  /** A job often has no identity. Every other setting and variable for one outranks these two. */
  private GitProgram withDefaultIdentity() {
    GitProgram named =
        config.get("user", "name").isPresent() ? git : git.withSetting("user.name", "berth");
    return config.get("user", "email").isPresent()
        ? named
        : named.withSetting("user.email", config.variable("EMAIL").orElse("berth@localhost"));
  }
}
