package berth.git;

import berth.diagnostic.Failure;
import berth.diff.Diff;
import berth.diff.Origin;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;

/** A pull request's text: the diff since the last publish, or else the commit's own message. */
final class ProposalText {
  private ProposalText() {}

  static String of(Route route, Change change) {
    return diff(route, change).map(Diff::markdown).orElseGet(() -> change.text().markdown());
  }

  private static Optional<Diff> diff(Route route, Change change) {
    try {
      Optional<ObjectId> last = route.lastSource(change.parent);
      // Only the message warns of uncommitted files.
      if (last.isEmpty() || !change.source.uncommitted().isEmpty()) {
        return Optional.empty();
      }
      Compiler.Compiled before = route.compileSource(last.get()).compiled();
      // Overlays that someone has committed or edited since would make the diff untrue.
      if (!change.startsFrom(before.overlays())) {
        return Optional.empty();
      }
      String commit = last.get().name();
      Origin origin = new Origin(commit, commit, Origin.State.COMPILED, commit, "");
      return Optional.of(
              Diff.between(origin, before.plan(), change.source.compiled().plan(), Set.of()))
          .filter(diff -> !diff.isEmpty());
    } catch (IOException | Failure goneOrNoLongerCompiles) {
      return Optional.empty();
    }
  }
}
