package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.load.charts.GitTree;
import berth.render.PathGlob;
import berth.render.ProjectFiles;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Makes the source that a Flux ArtifactGenerator would, from its copy operations. */
final class Artifacts {
  private record Original(SourceTree source, Path file) {}

  private Artifacts() {}

  /** {@code sources} gives the source that an alias stands for. */
  static SourceTree of(Node artifact, Function<String, SourceTree> sources, TreeTools tools) {
    SortedMap<String, Original> originals = new TreeMap<>();
    for (Node copy : artifact.get("copy").items()) {
      add(copy, sources, tools, originals);
    }
    originals.values().forEach(original -> original.source().noteRead(original.file()));
    Map<String, String> key = new TreeMap<>();
    originals.forEach((name, original) -> key.put(name, original.file().toString()));
    ProjectFiles files =
        tools.artifacts.get(Fingerprint.of(key), () -> write(originals, tools.scratchFolder()));
    return new SourceTree(new GitTree(files, path -> "./" + path, name -> {}), Optional.empty());
  }

  private static void add(
      Node copy,
      Function<String, SourceTree> sources,
      TreeTools tools,
      SortedMap<String, Original> originals) {
    Position at = copy.position();
    String from = copy.get("from").text();
    SourceTree source =
        sources.apply(StringUtils.stripStart(StringUtils.substringBefore(from, '/'), "@"));
    String pattern = StringUtils.substringAfter(from, '/');
    String to = StringUtils.substringAfter(copy.get("to").text(), '/');
    Map<String, String> places = places(source, pattern, to, originals, at);
    if (places.isEmpty()) {
      throw new Failure(
          Code.MISSING_BASE,
          at,
          "the ArtifactGenerator copies `" + from + "`, which matches no file",
          "Correct its `from`.");
    }
    String base = PathGlob.isGlob(pattern) ? PathGlob.folderOf(pattern) : pattern;
    String strategy = copy.get("strategy").textOr("Overwrite");
    places.forEach(
        (name, place) -> {
          Path file = source.top().resolve(name).normalize();
          String target = FilenameUtils.normalize(StringUtils.stripStart(place, "/"), true);
          if (target == null) {
            throw new Failure(
                Code.OUTSIDE_PROJECT,
                at,
                "the ArtifactGenerator copies to a place outside the artifact",
                "Correct its `to`.");
          }
          if (strategy.equals("Extract")
              || (strategy.equals("Merge") && originals.containsKey(target))) {
            throw new OutOfReach(
                "its ArtifactGenerator uses the strategy " + strategy,
                "Sync a folder of the repository, or check those pods yourself.");
          }
          if (!isExcluded(name, base, copy.get("exclude").texts())
              && !tools.isGenerated(file)
              && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
              && !source.ignores(file, false, at)) {
            originals.put(
                target,
                new Original(source, source.files().confine(ProjectFiles.real(file), name, at)));
          }
        });
  }

  /** By a file's path in the source, where it is copied to. */
  private static Map<String, String> places(
      SourceTree source,
      String pattern,
      String to,
      SortedMap<String, Original> copied,
      Position at) {
    Map<String, String> places = new TreeMap<>();
    if (PathGlob.isGlob(pattern)) {
      Predicate<String> glob = PathGlob.of(pattern);
      String stripped = pattern.endsWith("/**") ? pattern.substring(0, pattern.length() - 2) : "";
      for (String name : source.git().filesUnder(PathGlob.folderOf(pattern), at)) {
        if (withFolders(name).anyMatch(glob)) {
          places.put(
              name,
              to + "/" + (name.startsWith(stripped) ? name.substring(stripped.length()) : name));
        }
      }
      return places;
    }
    String path = StringUtils.stripEnd(pattern, "/");
    String into = to + "/" + FilenameUtils.getName(path);
    for (String name : source.git().filesUnder(path, at)) {
      places.put(name, into + "/" + name.substring(path.length()));
    }
    if (source.git().find(path, at).filter(Files::isRegularFile).isPresent()) {
      boolean isFolder =
          to.isEmpty()
              || to.endsWith("/")
              || copied.keySet().stream().anyMatch(name -> name.startsWith(to + "/"));
      places.put(path, isFolder ? into : to);
    }
    return places;
  }

  /** The path, and that of each folder above it. */
  private static Stream<String> withFolders(String path) {
    return Stream.iterate(path, one -> !one.isEmpty(), FilenameUtils::getPathNoEndSeparator);
  }

  private static boolean isExcluded(String name, String base, List<String> globs) {
    String below =
        base.isEmpty()
            ? name
            : StringUtils.substringAfter(name, StringUtils.stripEnd(base, "/") + "/");
    return globs.stream()
        .anyMatch(
            glob ->
                Stream.concat(withFolders(name), withFolders(below))
                    .map(path -> glob.contains("/") ? path : FilenameUtils.getName(path))
                    .anyMatch(PathGlob.of(glob)));
  }

  private static ProjectFiles write(SortedMap<String, Original> originals, ScratchFolder folder) {
    Map<String, String> shown = new HashMap<>();
    originals.forEach(
        (name, original) -> {
          String title = original.source().files().shown(original.file());
          folder.write(name, TextFiles.bytes(original.file(), title));
          shown.put(name, title);
          shown.putIfAbsent(
              FilenameUtils.getPathNoEndSeparator(name),
              FilenameUtils.getPathNoEndSeparator(title));
        });
    return new ProjectFiles(folder.path(), path -> {}, name -> shown.getOrDefault(name, name));
  }
}
