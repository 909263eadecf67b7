package berth.publish;

import berth.diagnostic.Words;
import berth.report.CommitMessage;
import berth.source.Snapshot;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * A commit's message: the compiler's description, and trailers that say where it came from.
 *
 * @param out the folder of overlays, which tells the projects of one repository apart
 * @param proposedOn the branch of a pull request, which the commit marks as berth's to rewrite
 */
record CommitText(CommitMessage message, Snapshot source, String out, Optional<String> proposedOn) {
  private static final String OUT = "Berth-Overlays";
  private static final String SOURCE = "Berth-Source";
  private static final String UNCOMMITTED = "Berth-Uncommitted";
  private static final String PROPOSAL = "Berth-Proposal";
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
    proposedOn.ifPresent(
        branch -> text.append(PROPOSAL + ": ").append(nameOf(branch)).append('\n'));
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
