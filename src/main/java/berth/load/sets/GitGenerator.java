package berth.load.sets;

import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Lists the folders of a repository, or reads its files. */
record GitGenerator(
    SetSpec set, BiFunction<GitRevision, Position, Optional<GitTree>> repositories) {

  List<Parameters> run(Node spec) {
    String url = spec.get("repoURL").text();
    List<Node> directories = spec.get("directories").items();
    List<Node> files = spec.get("files").items();
    if (url.isEmpty() || (directories.isEmpty() && files.isEmpty())) {
      throw set.refusal("a Git generator needs a `repoURL`, and `directories` or `files`");
    }
    GitRevision revision = GitRevision.guess(url, spec.get("revision").text());
    GitTree tree =
        repositories
            .apply(revision, set.position())
            .orElseThrow(
                () ->
                    new Unexpandable(
                        "its Git generator reads " + revision + ", which is not in the project",
                        "Name a folder that holds it under the region's `repositories`."));
    String prefix = spec.get("pathParamPrefix").text();
    List<Parameters> all = new ArrayList<>();
    if (!directories.isEmpty()) {
      for (String folder :
          select(directories, PathPattern::forFolders, top -> folders(tree, top))) {
        all.add(parameters(set.node(Map.of()), folder, "", prefix));
      }
      return all;
    }
    for (String file : select(files, PathPattern::forFiles, top -> files(tree, top))) {
      String folder = file.contains("/") ? StringUtils.substringBeforeLast(file, "/") : ".";
      for (Node content : objectsIn(tree, file)) {
        all.add(parameters(content, folder, baseName(file), prefix));
      }
      set.limit(all.size());
    }
    return all;
  }

  /** An exclusion wins, wherever it stands. */
  private Set<String> select(
      List<Node> items,
      Function<String, PathPattern> compile,
      Function<String, Collection<String>> under) {
    Set<String> selected = new TreeSet<>();
    List<PathPattern> exclusions = new ArrayList<>();
    for (Node item : items) {
      PathPattern pattern = compile.apply(item.get("path").text());
      if (item.get("exclude").isTrue()) {
        exclusions.add(pattern);
      } else {
        under.apply(pattern.top()).stream().filter(pattern::matches).forEach(selected::add);
      }
    }
    exclusions.forEach(pattern -> selected.removeIf(pattern::matches));
    return selected;
  }

  /** Git lists nothing behind a link to a folder. */
  private List<String> files(GitTree tree, String top) {
    Map<String, Boolean> linked = new HashMap<>();
    return tree.filesUnder(top, set.position()).stream()
        .map(FilenameUtils::separatorsToUnix)
        .filter(
            file ->
                foldersAbove(file).stream()
                    .noneMatch(folder -> linked.computeIfAbsent(folder, key -> isLink(tree, key))))
        .toList();
  }

  private static boolean isLink(GitTree tree, String path) {
    return ProjectFiles.join(tree.files().root(), tree.locate().apply(path))
        .filter(Files::isSymbolicLink)
        .isPresent();
  }

  /** Git has no empty folders, and Argo CD passes over hidden ones. */
  private Set<String> folders(GitTree tree, String top) {
    Set<String> folders = new TreeSet<>();
    files(tree, top).forEach(file -> folders.addAll(foldersAbove(file)));
    folders.removeIf(folder -> ("/" + folder).contains("/."));
    return folders;
  }

  private static List<String> foldersAbove(String path) {
    List<String> folders = new ArrayList<>();
    for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.substring(0, slash));
    }
    return folders;
  }

  private List<Node> objectsIn(GitTree tree, String file) {
    String text = tree.source(file, set.position()).map(Source::text).orElse("");
    Node content = ArgoYaml.read(text, file, set);
    List<Node> objects = content instanceof Node.Sequence ? content.items() : List.of(content);
    if (!objects.stream().allMatch(Node.Mapping.class::isInstance)) {
      throw set.refusal(file + " holds neither a map nor a list of maps");
    }
    return objects;
  }

  private Parameters parameters(Node content, String folder, String file, String prefix) {
    Map<String, Object> names =
        Nodes.map(
            "basename", baseName(folder),
            "basenameNormalized", Parameters.normalized(baseName(folder)));
    if (!file.isEmpty()) {
      names.put("filename", file);
      names.put("filenameNormalized", Parameters.normalized(file));
    }
    List<String> segments = List.of(folder.split("/", -1));
    if (set.usesGo()) {
      names.put("path", folder);
      names.put("segments", segments);
      Map<String, Object> path = Map.of("path", names);
      Map<String, Node> fields = new LinkedHashMap<>(content.fields());
      fields.putAll(set.node(prefix.isEmpty() ? path : Map.of(prefix, path)).fields());
      return new Parameters(Parameters.mapping(fields, set.position()));
    }
    Map<String, Object> flat = new LinkedHashMap<>(new Parameters(content).flattened());
    String path = prefix.isEmpty() ? "path" : prefix + ".path";
    flat.put(path, folder);
    names.forEach((key, name) -> flat.put(path + "." + key, name));
    for (int i = 0; i < segments.size(); i++) {
      flat.put(path + "[" + i + "]", segments.get(i));
    }
    return new Parameters(set.node(flat));
  }

  private static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
