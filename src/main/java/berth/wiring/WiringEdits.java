package berth.wiring;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.emit.Overlays;
import berth.load.ArgoSource;
import berth.load.Followed;
import berth.load.tree.FolderUsers;
import berth.load.tree.SyncNode;
import berth.load.tree.SyncTree;
import berth.load.tree.SyncedFolder;
import berth.render.Manifest;
import berth.work.Attempt;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.PlainScalars;
import berth.yaml.Pointer;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The edits of the user's own files that let berth's placement in. */
record WiringEdits(SyncTree tree) {
  private static final String TOGETHER = "Commit it together with what `berth compile` writes.";

  /** {@code cause} completes "placement is not deployed, because ...". */
  record Edit(String cause, String text) {}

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
    } else if (picks && node.descent().flatMap(SyncNode.Descent::maker).isPresent()) {
      throw refusal(
          node,
          need + "and its `directory` comes from a template of " + makerOf(node),
          "Give every folder of that template a kustomization that lists all its files, and only"
              + " then remove `directory`.");
    } else if (!others.isEmpty()) {
      throw refusal(
          node,
          need + "which would change what " + others.get(0) + " syncs",
          "Give each of them a folder of its own.");
    }
  }

  private static Failure refusal(SyncNode node, String reason, String remedy) {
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
  private Optional<String> otherUser(SyncNode node, SyncedFolder folder) {
    List<String> keys = new ArrayList<>();
    if (isOfSet(node)) {
      Nodes.walk(
          makerOf(node).node().get("spec", "generators"),
          (path, value) -> keys.addAll(value.fields().keySet()));
    }
    return keys.contains("clusters") || keys.contains("clusterDecisionResource")
        ? Optional.of("the other clusters of " + makerOf(node))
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

  /**
   * Throws a {@link Failure} if Flux would build the folder without that Component, and so fail.
   */
  void requireInSource(SyncNode node, SyncedFolder folder, String component) {
    if (folder.isIgnored(component + "/" + Overlays.KUSTOMIZATION)) {
      throw new Failure(
          Code.INVALID_SYNC,
          node.object().node().position(),
          "the source of " + node.object() + " leaves out " + component,
          include(component));
    }
  }

  private String include(String component) {
    return "End the source's `ignore`, or else .sourceignore, with the line `!/"
        + tree.inRepository().apply(Overlays.folderOf(component))
        + "/`; with `sparseCheckout`, list that folder.";
  }

  Edit addKustomization(SyncNode node, SyncedFolder folder) {
    return new Edit(
        "no patch reaches a folder without a kustomization",
        created(node, folder, "", "Then run `berth compile` again."));
  }

  Edit listComponent(SyncNode node, SyncedFolder folder, String component) {
    String path = folder.pathTo(component).orElseThrow();
    String then =
        (folder.isIgnored(component + "/" + Overlays.KUSTOMIZATION) ? include(component) + " " : "")
            + TOGETHER;
    Optional<String> shared = otherUser(node, folder);
    if (shared.isPresent()
        && node.descent().flatMap(SyncNode.Descent::maker).isPresent()
        && !folder.takesPatches()) {
      return addKustomization(node, folder);
    }
    if (isByTemplate(node, folder)) {
      Optional<String> each =
          forEachOfSet(node, path)
              .filter(
                  any ->
                      siblings(node).allMatch(other -> hasKustomizationAt(other, folder.source())));
      if (each.isPresent() || !isOfSet(node) || shared.isPresent()) {
        return new Edit(
            "no patch reaches what " + makerOf(node) + " makes",
            "In "
                + templateOf(node)
                + ", add this under `"
                + folder.options().dotted()
                + "`:\n"
                + list("components", List.of(each.orElse(path)))
                + (each.isPresent()
                    ? "  ignoreMissingComponents: true\n"
                    : isOfSet(node) ? alone(node) : "")
                + then);
      }
    }
    if (shared.isPresent()) {
      throw refusal(
          node,
          "a Component in `" + folder.name() + "` would place the pods of " + shared.get() + " too",
          "Give this region a folder of its own, whose kustomization lists that one. If the other"
              + " is not in use, list "
              + path
              + " under `components` yourself.");
    }
    String cause =
        node.descent().isEmpty()
            ? "the entry does not list berth's Component"
            : "no patch reaches " + node.object();
    if (folder.kustomizationFile().isEmpty()) {
      return new Edit(cause, created(node, folder, list("components", List.of(path)), then));
    }
    String file = folder.kustomizationFile().get();
    return new Edit(
        cause,
        folder.kustomization().fields().containsKey("components")
            ? "In "
                + file
                + ", make this the last item of `components`:\n  - "
                + scalar(path)
                + "\n"
                + then
            : "Add this to " + file + ":\n" + list("components", List.of(path)) + then);
  }

  Edit listValues(SyncNode node, Pointer source, String file) {
    Node spec = node.object().node().get("spec");
    String path = tree.inRepository().apply(file);
    Optional<String> prefix = Optional.ofNullable(node.values().prefixes().get(source));
    Optional<String> each =
        forEachOfSet(node, path)
            .filter(any -> siblings(node).allMatch(other -> other.charts().contains(source)));
    String item = prefix.orElse("$berth/") + each.orElse(path);
    String text =
        "In "
            + (node.descent().flatMap(SyncNode.Descent::maker).isPresent()
                ? templateOf(node)
                : node.object().toString())
            + ", add this under `"
            + source.then("helm").dotted()
            + "`, as the last value file:\n"
            + list("valueFiles", List.of(item))
            + (isOfSet(node) ? "  ignoreMissingValueFiles: true\n" : "");
    if (prefix.isEmpty()) {
      text +=
          (spec.get("sources").items().isEmpty()
                  ? "Turn `source` into a list `sources`, and add"
                  : "Add to `sources`")
              + " this repository, with `ref: berth`. ";
    }
    String cause =
        node.descent().flatMap(SyncNode.Descent::maker).isPresent()
            ? "no patch reaches what " + makerOf(node) + " makes"
            : "no patch reaches " + node.object();
    if (isOfSet(node) && each.isEmpty()) {
      text += alone(node);
    }
    return new Edit(cause, text + TOGETHER);
  }

  private static String alone(SyncNode node) {
    return "Do that for " + node.object().name() + " alone, with the set's `templatePatch`. ";
  }

  private static String created(SyncNode node, SyncedFolder folder, String more, String then) {
    boolean saysDirectory =
        ArgoSource.sourcesOf(node.object()).contains(folder.source())
            && FolderUsers.picksFiles(node.object());
    return "Create "
        + folder.name()
        + "/"
        + Overlays.KUSTOMIZATION
        + ", which lists all that is synced from there now:\n"
        + "  apiVersion: kustomize.config.k8s.io/v1beta1\n  kind: Kustomization\n"
        + list("resources", folder.kustomization().get("resources").texts())
        + more
        + (saysDirectory ? "Remove `directory` from the Application that syncs it. " : "")
        + then
        + " From then on, list each new file there too.";
  }

  private static boolean isByTemplate(SyncNode node, SyncedFolder folder) {
    return node.descent().flatMap(SyncNode.Descent::maker).isPresent() && folder.takesPatches();
  }

  private static Manifest makerOf(SyncNode node) {
    return node.descent().flatMap(SyncNode.Descent::maker).orElseThrow();
  }

  private static boolean isOfSet(SyncNode node) {
    return node.descent().flatMap(SyncNode.Descent::maker).filter(Followed::isSet).isPresent();
  }

  private static String templateOf(SyncNode node) {
    return isOfSet(node)
        ? "the template of " + makerOf(node)
        : "the template that makes " + node.object() + " in the chart of " + makerOf(node);
  }

  private Stream<SyncNode> siblings(SyncNode node) {
    return tree.nodes().stream()
        .filter(other -> isOfSet(other) && makerOf(other).equals(makerOf(node)));
  }

  private static boolean hasKustomizationAt(SyncNode node, Pointer source) {
    return node.folders().stream()
        .anyMatch(folder -> folder.source().equals(source) && folder.takesPatches());
  }

  /**
   * The path with the set's template for names in place of the app's, so that one edit serves all.
   */
  private static Optional<String> forEachOfSet(SyncNode node, String path) {
    if (!isOfSet(node) || !node.app().name().equals(node.object().name())) {
      return Optional.empty();
    }
    Node spec = makerOf(node).node().get("spec");
    List<String> elsewhere = new ArrayList<>();
    Nodes.walk(
        spec.get("generators"),
        (at, value) -> {
          if (String.join(".", at).endsWith("template.metadata.name") && !value.text().isEmpty()) {
            elsewhere.add(value.text());
          }
        });
    String name = spec.get("template", "metadata", "name").text();
    int start =
        (path.endsWith("/" + Overlays.VALUES) ? Overlays.folderOf(path) : path).lastIndexOf('/')
            + 1;
    return Optional.of(
            path.substring(0, start) + name + path.substring(start + node.app().name().length()))
        .filter(any -> elsewhere.isEmpty() && !name.isEmpty());
  }

  private static String list(String key, List<String> items) {
    return "  "
        + key
        + ":"
        + (items.isEmpty() ? " []" : "")
        + "\n"
        + items.stream().map(item -> "    - " + scalar(item) + "\n").collect(Collectors.joining());
  }

  private static String scalar(String text) {
    return text.matches("[A-Za-z./$][\\w./$-]*") && PlainScalars.isText(text)
        ? text
        : YamlWriter.write(text).strip();
  }
}
