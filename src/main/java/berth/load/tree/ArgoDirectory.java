package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.render.PathGlob;
import berth.render.kustomize.SyncedBuild;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * A folder whose files Argo CD applies as they are.
 *
 * @param files those with objects, by path from the folder
 */
record ArgoDirectory(List<String> files, List<Node> objects, List<String> jsonnet) {
  private static final String SKIP = "+argocd:skip-file-rendering";

  /** Argo CD drops a {@code directory} that sets nothing, and then goes by the folder's files. */
  static boolean isAskedFor(Node directory) {
    return directory.get("recurse").isTrue()
        || Stream.of("include", "exclude", "jsonnet")
            .anyMatch(field -> !Nodes.isEmpty(directory.get(field)));
  }

  static ArgoDirectory read(SourceTree tree, Path folder, Node options, TreeTools tools) {
    ArgoDirectory directory =
        new ArgoDirectory(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    tree.noteRead(folder);
    for (Path file : candidates(tree, folder, options.get("recurse").isTrue())) {
      String name = FilenameUtils.separatorsToUnix(folder.relativize(file).toString());
      boolean wanted =
          (options.get("include").text().isEmpty() || matches(options.get("include"), name))
              && !matches(options.get("exclude"), name)
              && !tools.isGenerated(file);
      if (wanted && name.endsWith(".jsonnet")) {
        directory.jsonnet.add(tree.files().shown(file));
      } else if (wanted && (SourceTree.isYaml(name) || name.endsWith(".json"))) {
        tree.files()
            .find(folder, name, options.position())
            .filter(Files::isRegularFile)
            .ifPresent(
                real -> {
                  tree.noteRead(file);
                  tree.noteRead(real);
                  directory.add(name, tree.files().read(real));
                });
      }
    }
    return directory;
  }

  /** Here a star matches slashes too. */
  private static boolean matches(Node glob, String name) {
    return PathGlob.of(glob.text().replaceAll("\\*+", "**").replace("**/", "**\\/")).test(name);
  }

  private static List<Path> candidates(SourceTree tree, Path folder, boolean recurse) {
    List<Path> files = new ArrayList<>();
    for (Path child : tree.children(folder)) {
      if (!Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
        files.add(child);
      } else if (recurse) {
        files.addAll(candidates(tree, child, true));
      }
    }
    return files;
  }

  /** Argo CD passes over a file that does not look like a manifest, and fails on a broken one. */
  private void add(String name, Source source) {
    String text = source.text();
    if (text.contains(SKIP)
        || !Stream.of("apiVersion", "kind", "metadata").allMatch(text::contains)) {
      return;
    }
    int before = objects.size();
    YamlReader.plainDocuments(
            name.endsWith(".json") ? TextFiles.withoutTabsOrEscapedSlashes(source) : source)
        .forEach(this::addObject);
    if (objects.size() > before) {
      files.add(name);
    }
  }

  private void addObject(Node object) {
    if (object.get("items") instanceof Node.Sequence items) {
      items.items().forEach(this::addObject);
    } else if (!object.get("kind").text().isEmpty()) {
      Node metadata = object.get("metadata");
      Node name =
          Nodes.of(
              metadata.get("name").textOr(metadata.get("generateName").text() + "*"),
              metadata.position());
      objects.add(
          SyncedBuild.read(
                  metadata.get("name").isNull()
                      ? Nodes.with(object, Pointer.of("metadata", "name"), name)
                      : object)
              .node());
    } else if (!Nodes.isEmpty(object)) {
      throw new Failure(
          Code.INVALID_BASE,
          object.position(),
          "this document has no `kind`, so Argo CD cannot sync its folder",
          "Make it a Kubernetes object, or move it out of the folder.");
    }
  }
}
