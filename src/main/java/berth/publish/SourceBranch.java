package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.git.Tree;
import berth.git.transport.Remote;
import berth.git.transport.Upstream;
import berth.source.InputFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;

/** Works out which of the remote's branches has the policies, where the user did not say. */
record SourceBranch(Publication publication, Upstream upstream, Remote remote) {
  /** Takes the branch of the same repository that the overlays go to, if the user named one. */
  String infer(Optional<String> target) throws IOException {
    Optional<String> checkedOut = publication.checkout().branch();
    Optional<String> likely = checkedOut.isPresent() ? checkedOut : onlyBranchAtHead();
    if (likely.isPresent() && (target.isEmpty() || target.equals(likely))) {
      return likely.get();
    }
    Optional<String> usual = remote.defaultBranch();
    boolean suspect = target.isPresent() && (target.equals(usual) || checkedOut.isEmpty());
    if (suspect && hasOwnPolicies(target.get())) {
      // The default branch is never given another branch's overlays unasked.
      return target.filter(name -> target.equals(usual)).orElseThrow(SourceBranch::unknown);
    }
    return likely.or(() -> usual).orElseThrow(SourceBranch::unknown);
  }

  private Optional<String> onlyBranchAtHead() throws IOException {
    ObjectId head = publication.checkout().head().getObjectId();
    String prefix = upstream.trackingRef("");
    List<String> atHead =
        publication.checkout().repository().getRefDatabase().getRefsByPrefix(prefix).stream()
            .filter(ref -> !ref.isSymbolic() && ref.getObjectId().equals(head))
            .map(ref -> ref.getName().substring(prefix.length()))
            .toList();
    return atHead.size() == 1 ? Optional.of(atHead.get(0)) : Optional.empty();
  }

  private boolean hasOwnPolicies(String branch) throws IOException {
    Tree tree =
        publication.checkout().treeOf(remote.reader, remote.fetch(branch, Remote.WHOLE_HISTORY));
    return tree.find(CarriedBases.listPath(publication)) == null
        && !InputFiles.policiesOf(publication.project()).policiesIn(tree).isEmpty();
  }

  private static Failure unknown() {
    return new Failure(
        Code.USAGE,
        "HEAD is detached, and does not tell which branch has the policies",
        "Name it with --source-branch.");
  }
}
