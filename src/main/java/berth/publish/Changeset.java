package berth.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.emit.Drift;
import berth.emit.Overlays;
import berth.git.Tree;
import berth.git.TreeEdit;
import berth.source.Snapshot;
import berth.view.CommitMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** What publishing a source does to the tip of a branch. It lives in memory and writes nothing. */
final class Changeset {
  /** How the branch comes by the bases that its overlays refer to. */
  enum BaseFiles {
    SHARED,
    CARRIED
  }

  final Snapshot source;
  final @Nullable ObjectId parent;
  final Tree parentTree;
  final TreeEdit edit = new TreeEdit();
  final ObjectId tree;
  private final Publication publication;
  private final StoredOverlays before;
  private final Drift drift;
  private Optional<String> proposedOn = Optional.empty();
  private @Nullable CommitText text;

  Changeset(
      Publication publication,
      Snapshot source,
      @Nullable ObjectId parent,
      Tree parentTree,
      BaseFiles bases)
      throws IOException {
    this.publication = publication;
    this.source = source;
    this.parent = parent;
    this.parentTree = parentTree;
    PrivateFiles.refuseAtSource(publication, source, bases);
    PrivateFiles.refuseOnBranch(publication, source, bases, parentTree);
    String out = publication.out();
    Overlays wanted = source.overlays();
    before = StoredOverlays.in(parentTree, out, wanted);
    drift = before.drift(out, "on the branch");
    for (String path : drift.outdated()) {
      String content = Objects.requireNonNull(wanted.files().get(path));
      edit.write(Tree.join(out, path), FileMode.REGULAR_FILE, content.getBytes(UTF_8));
    }
    for (String path : drift.leftOver()) {
      edit.remove(Tree.join(out, path));
    }
    if (bases == BaseFiles.CARRIED) {
      new CarriedBases(publication, parentTree, edit).carry(source);
      new OtherRegions(publication, source, parentTree, edit).requireUnharmed();
    }
    tree = edit.applyTo(parentTree);
  }

  Changeset requirePruneAllowed() {
    if (!drift.removedOverlays().isEmpty() && !publication.may(Permission.PRUNE)) {
      throw new Failure(
          Code.NEEDS_PRUNE,
          "publishing would remove " + removedOverlays() + ", and a sync may delete what they run",
          "Pass --prune if that is meant. Otherwise restore the region or app in the policies.");
    }
    return this;
  }

  Changeset proposedOn(String branch) {
    proposedOn = Optional.of(branch);
    text = null;
    return this;
  }

  private String removedOverlays() {
    return Words.count(drift.removedOverlays().size(), "overlay")
        + " ("
        + Words.printable(Words.some(drift.removedOverlays(), 20))
        + ")";
  }

  /** Whether the branch has exactly these overlays now. */
  boolean startsFrom(Overlays overlays) {
    return Drift.between(before.generated(), overlays).isEmpty();
  }

  boolean isEmpty() {
    return edit.isEmpty();
  }

  CommitText text() {
    if (text == null) {
      CommitMessage message =
          drift.isEmpty()
              ? new CommitMessage("Update the bases of the overlays", copies())
              : CommitMessage.between(before.generated(), source.overlays());
      text = new CommitText(message, source, publication.out(), proposedOn, edit.changes());
    }
    return text;
  }

  private String copies() {
    List<String> paths = paths();
    paths.remove(CarriedBases.listPath(publication));
    return paths.isEmpty() ? "" : "Changed: " + Words.printable(Words.some(paths, 20));
  }

  List<String> paths() {
    List<String> paths = new ArrayList<>(edit.written().keySet());
    paths.addAll(edit.removed());
    return paths;
  }

  /** Makes the commit, among the edit's objects. */
  ObjectId commit() throws IOException {
    return publication
        .committer()
        .commit(edit.objects(), tree, parent, parentTree.reader(), text().full());
  }

  /** Ends the publish with this change, and passes on its warnings. */
  Published report(Published.Ending outcome, String branch, @Nullable ObjectId commit) {
    publication.warnings().addAll(source.compilation().build().diagnostics());
    if (!source.uncommitted().isEmpty()) {
      publication
          .warnings()
          .add(
              Diagnostic.of(
                  Code.FROM_UNCOMMITTED,
                  "the overlays come from uncommitted files: " + list(source.uncommitted()),
                  "Commit those too, or `berth check` fails in other clones."));
    }
    if (!drift.removedOverlays().isEmpty()) {
      publication
          .warnings()
          .add(
              Diagnostic.of(
                  Code.OVERLAY_REMOVED,
                  "the change removes " + removedOverlays(),
                  "A sync may delete what they run."));
    }
    return new Published(
        outcome,
        Optional.empty(),
        branch,
        Optional.ofNullable(commit).map(ObjectId::name),
        Optional.ofNullable(source.commit()).map(ObjectId::name),
        isEmpty() ? "" : text().full(),
        List.copyOf(edit.written().keySet()),
        List.copyOf(edit.removed()),
        List.copyOf(drift.removedOverlays()),
        Optional.empty());
  }

  static String list(Collection<String> paths) {
    return Words.printable(Words.some(paths, 5));
  }
}
