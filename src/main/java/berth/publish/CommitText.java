package berth.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Words;
import berth.git.NewObjects;
import berth.source.Snapshot;
import berth.view.CommitMessage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * A commit's message: the compiler's description, and trailers that say where it came from.
 *
 * @param out the folder of overlays, which tells the projects of one repository apart
 * @param proposedOn the branch of a pull request, which the commit marks as berth's to rewrite
 * @param changes the new id of each file that the commit changes
 */
record CommitText(
    CommitMessage message,
    Snapshot source,
    String out,
    Optional<String> proposedOn,
    SortedMap<String, ObjectId> changes) {
  private static final String OUT = "Berth-Overlays";
  private static final String SOURCE = "Berth-Source";
  private static final String UNCOMMITTED = "Berth-Uncommitted";
  private static final String PROPOSAL = "Berth-Proposal";
  private static final String DIGEST = "Berth-Digest";
  private static final int MOST_UNCOMMITTED = 20;

  String full() {
    StringBuilder text = new StringBuilder(message.subject()).append("\n\n");
    if (!body().isEmpty()) {
      text.append(body()).append("\n\n");
    }
    text.append(OUT + ": ").append(nameOf(out)).append('\n');
    if (source.commit() != null) {
      text.append(SOURCE + ": ").append(source.commit().name()).append('\n');
    }
    for (String path : source.uncommitted().stream().limit(MOST_UNCOMMITTED).toList()) {
      text.append(UNCOMMITTED + ": ").append(Words.printable(path)).append('\n');
    }
    if (proposedOn.isPresent()) {
      text.append(PROPOSAL + ": ").append(nameOf(proposedOn.get())).append('\n');
      String digest = digest(text.toString(), changes);
      text.append(DIGEST + ": ").append(digest).append('\n');
    }
    return text.toString();
  }

  private String body() {
    int uncommitted = source.uncommitted().size();
    String caution =
        "Compiled from a work tree with "
            + Words.count(uncommitted, "uncommitted file")
            + ",\nso the committed policies and bases may give other overlays.";
    return (message.body().stripTrailing() + (uncommitted == 0 ? "" : "\n\n" + caution))
        .replaceFirst("^\n+", "");
  }

  /** The body as a code block, in which users' names are neither markup, mentions nor commands. */
  String markdown() {
    String text = body().isEmpty() ? message.subject() : body();
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .mapToInt(String::length)
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + "text\n" + text + "\n" + fence + "\n";
  }

  static boolean isBerths(RevCommit commit, String out) {
    return commit.getFooterLines(OUT).contains(nameOf(out));
  }

  static boolean isProposalOn(String branch, RevCommit commit, String out) {
    return isBerths(commit, out) && commit.getFooterLines(PROPOSAL).contains(nameOf(branch));
  }

  /** Whether a proposal's message and changes are as berth made them. A rebase keeps both. */
  static boolean isUnamended(RevCommit commit, SortedMap<String, ObjectId> changes) {
    List<String> digests = commit.getFooterLines(DIGEST);
    if (digests.isEmpty()) {
      // Amending gives a commit a later time than its author's.
      return commit
          .getAuthorIdent()
          .getWhenAsInstant()
          .equals(commit.getCommitterIdent().getWhenAsInstant());
    }
    String message = commit.getFullMessage().replace(DIGEST + ": " + digests.get(0), "");
    return digests.get(0).equals(digest(message, changes));
  }

  private static String digest(String message, SortedMap<String, ObjectId> changes) {
    // Git tidies a message's white space when it rebases.
    StringBuilder text = new StringBuilder(message.replaceAll("\\s", ""));
    changes.forEach((path, id) -> text.append('\0').append(id.name()).append(path));
    return new NewObjects().idOf(Constants.OBJ_BLOB, text.toString().getBytes(UTF_8)).name();
  }

  /** The commit that berth last published from, in the history of a tip. */
  static Optional<ObjectId> lastSource(Repository repository, @Nullable ObjectId tip, String out)
      throws IOException {
    try (RevWalk walk = new RevWalk(repository)) {
      if (tip != null) {
        walk.markStart(walk.parseCommit(tip));
      }
      for (RevCommit commit : walk) {
        if (isBerths(commit, out)) {
          return sourceOf(commit);
        }
      }
      return Optional.empty();
    }
  }

  static Optional<ObjectId> sourceOf(RevCommit commit) {
    return commit.getFooterLines(SOURCE).stream()
        .filter(ObjectId::isId)
        .map(ObjectId::fromString)
        .findFirst();
  }

  private static String nameOf(String path) {
    return path.isEmpty() ? "." : Words.printable(path);
  }
}
