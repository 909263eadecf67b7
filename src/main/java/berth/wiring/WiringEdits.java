package berth.wiring;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.emit.Overlays;
import berth.load.ArgoSource;
import berth.load.tree.FolderUsers;
import berth.load.tree.SyncNode;
import berth.load.tree.SyncTree;
import berth.load.tree.SyncedFolder;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.PlainScalars;
import berth.yaml.Pointer;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The edits of the user's own files that let berth's placement in. */
record WiringEdits(SyncTree tree) {
  private static final String TOGETHER = "Commit it together with what `berth compile` writes.";

  /** {@code cause} completes "placement is not deployed, because ...". */
  record Edit(String cause, String text) {}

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
    Optional<String> shared = new EditGuards(tree).otherUser(node, folder);
    if (shared.isPresent() && node.maker().isPresent() && !folder.takesPatches()) {
      return addKustomization(node, folder);
    }
    if (isByTemplate(node, folder)) {
      Optional<String> each =
          forEachOfSet(node, path)
              .filter(
                  any ->
                      siblings(node).allMatch(other -> hasKustomizationAt(other, folder.source())));
      if (each.isPresent() || !node.isOfSet() || shared.isPresent()) {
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
                    : node.isOfSet() ? alone(node) : "")
                + then);
      }
    }
    if (shared.isPresent()) {
      throw EditGuards.refusal(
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
            + (node.maker().isPresent() ? templateOf(node) : node.object().toString())
            + ", add this under `"
            + source.then("helm").dotted()
            + "`, as the last value file:\n"
            + list("valueFiles", List.of(item))
            + (node.isOfSet() ? "  ignoreMissingValueFiles: true\n" : "");
    if (prefix.isEmpty()) {
      text +=
          (spec.get("sources").items().isEmpty()
                  ? "Turn `source` into a list `sources`, and add"
                  : "Add to `sources`")
              + " this repository, with `ref: berth`. ";
    }
    String cause =
        node.maker().isPresent()
            ? "no patch reaches what " + makerOf(node) + " makes"
            : "no patch reaches " + node.object();
    if (node.isOfSet() && each.isEmpty()) {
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
    return node.maker().isPresent() && folder.takesPatches();
  }

  private static Manifest makerOf(SyncNode node) {
    return node.maker().orElseThrow();
  }

  private static String templateOf(SyncNode node) {
    return node.isOfSet()
        ? "the template of " + makerOf(node)
        : "the template that makes " + node.object() + " in the chart of " + makerOf(node);
  }

  private Stream<SyncNode> siblings(SyncNode node) {
    return tree.nodes().stream()
        .filter(other -> other.isOfSet() && makerOf(other).equals(makerOf(node)));
  }

  private static boolean hasKustomizationAt(SyncNode node, Pointer source) {
    return node.folders().stream()
        .anyMatch(folder -> folder.source().equals(source) && folder.takesPatches());
  }

  /**
   * The path with the set's template for names in place of the app's, so that one edit serves all.
   */
  private static Optional<String> forEachOfSet(SyncNode node, String path) {
    if (!node.isOfSet() || !node.app().name().equals(node.object().name())) {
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
