package berth.wiring;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.load.tree.FolderUsers;
import berth.load.tree.SyncNode;
import berth.load.tree.SyncTree;
import berth.load.tree.SyncedFolder;
import berth.render.Manifest;
import berth.work.Attempt;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Refuses where an edit of the user's files would change more than one app's placement. */
record EditGuards(SyncTree tree) {

  /** Throws a {@link Failure} if no edit could let berth into the folder. */
  void requireWayIn(SyncNode node, SyncedFolder folder, Optional<String> component) {
    if (component.isPresent() && folder.pathTo(component.get()).isEmpty()) {
      throw refusal(
          node,
          "that takes a Component, and its source does not hold " + component.get(),
          "Sync it from a folder of this repository, whose kustomization may list a remote base.");
    }
    if (!folder.takesPatches()) {
      requireSameUnderKustomize(node, folder);
      requireOnlyItsOwnFiles(node, folder);
    }
  }

  /** A kustomization decides what is synced for every user of its folder. */
  private void requireOnlyItsOwnFiles(SyncNode node, SyncedFolder folder) {
    boolean picks = FolderUsers.picksFiles(node.object());
    List<Manifest> others =
        tree.users().besides(node, folder).stream()
            .filter(other -> picks || FolderUsers.picksFiles(other))
            .toList();
    String need = "`" + folder.name() + "` would need a kustomization, ";
    if (node.hasUnreadSource()) {
      throw refusal(
          node,
          need + "and berth has not seen all that it would have to list",
          "Clear its `unseen-placement` finding, or write that kustomization yourself.");
    } else if (picks && node.maker().isPresent()) {
      throw refusal(
          node,
          need + "and its `directory` comes from a template of " + node.maker().orElseThrow(),
          "Give every folder of that template a kustomization that lists all its files, and only"
              + " then remove `directory`.");
    } else if (!others.isEmpty()) {
      throw refusal(
          node,
          need + "which would change what " + others.get(0) + " syncs",
          "Give each of them a folder of its own.");
    }
  }

  static Failure refusal(SyncNode node, String reason, String remedy) {
    return new Failure(
        Code.CANNOT_PLACE,
        node.object().node().position(),
        "berth cannot place the pods of " + node.object() + ": " + reason,
        remedy + " Or exclude its workloads.");
  }

  /**
   * Who else may sync the folder. A cluster generator also makes Applications that berth does not
   * see.
   */
  Optional<String> otherUser(SyncNode node, SyncedFolder folder) {
    List<String> keys = new ArrayList<>();
    if (node.isOfSet()) {
      Nodes.walk(
          node.maker().orElseThrow().node().get("spec", "generators"),
          (path, value) -> keys.addAll(value.fields().keySet()));
    }
    return keys.contains("clusters") || keys.contains("clusterDecisionResource")
        ? Optional.of("the other clusters of " + node.maker().orElseThrow())
        : tree.users().besides(node, folder).stream().findFirst().map(Manifest::toString);
  }

  /** With an object fewer, the printed kustomization would have a sync delete that object. */
  private static void requireSameUnderKustomize(SyncNode node, SyncedFolder folder) {
    Attempt<List<Node>> built =
        Attempt.of(
            () ->
                folder.build(
                    new SyncedFolder.Trial(node.object().node(), Optional.empty(), Map.of())));
    if (built.result().isEmpty() && !new Failure(built.diagnostics()).isRefusal()) {
      throw new Failure(built.diagnostics());
    }
    Set<ObjectKey> kept =
        built.result().orElse(List.of()).stream().map(ObjectKey::of).collect(Collectors.toSet());
    List<String> lost =
        folder.asLoaded().stream()
            .map(ObjectKey::of)
            .filter(key -> !kept.contains(key))
            .map(ObjectKey::toString)
            .toList();
    if (!lost.isEmpty()) {
      Diagnostic error =
          Diagnostic.of(
              Code.CANNOT_PLACE,
              node.object().node().position(),
              "berth cannot place the pods of "
                  + node.object()
                  + ": `"
                  + folder.name()
                  + "` would need a kustomization, and Kustomize "
                  + (built.result().isEmpty()
                      ? "cannot build its files"
                      : "drops " + Words.some(lost, 3)),
              "Make its files ones that Kustomize builds, each object with a `name`. Or exclude its"
                  + " workloads.");
      for (Diagnostic cause : built.diagnostics()) {
        error =
            error.note(
                cause.notes().isEmpty() ? cause.message() : cause.notes().get(0).text(),
                cause.position());
      }
      throw new Failure(error);
    }
  }
}
