package berth.git;

import java.io.IOException;
import java.time.Clock;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Makes commits in the name, and with the signature, that Git's config asks for. */
public record Committer(Repository repository, GitConfig config, Clock clock) {
  public byte[] commit(ObjectId tree, @Nullable ObjectId parent, String message)
      throws IOException {
    CommitBuilder commit = new CommitBuilder();
    commit.setTreeId(tree);
    if (parent != null) {
      commit.setParentId(parent);
    }
    commit.setAuthor(person("author", "committer"));
    commit.setCommitter(identity());
    commit.setMessage(message);
    new Signature(repository, config).addTo(commit);
    return commit.build();
  }

  public PersonIdent identity() {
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
}
