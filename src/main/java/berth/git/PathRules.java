package berth.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.util.QuotedString;

/**
 * What Git's ignore rules and attributes say of files. Paths are from the top of the repository,
 * and a file in a submodule is judged there.
 */
public record PathRules(GitProgram git) {
  /** Asks one repository, by paths from its own top. */
  private interface Question {
    Map<String, String> ask(GitProgram repository, List<String> paths);
  }

  /** The rules that a commit's own files make for these paths, laid out in the scratch. */
  public PathRules of(Tree tree, Collection<String> paths, ScratchRepository scratch)
      throws IOException {
    Path top = scratch.newFolder();
    Set<String> folders = new HashSet<>(Set.of(""));
    paths.forEach(path -> folders.addAll(foldersAbove(path)));
    for (String folder : folders) {
      for (String name : List.of(Constants.DOT_GIT_ATTRIBUTES, Constants.DOT_GIT_IGNORE)) {
        TreeEntry rules = tree.find(Tree.join(folder, name));
        if (rules != null && rules.isFile()) {
          Files.write(Files.createDirectories(top.resolve(folder)).resolve(name), rules.bytes());
        }
      }
    }
    return new PathRules(
        git.at(scratch.gitFolder(), top).withSetting("core.excludesFile", "/dev/null"));
  }

  /** Those that are not tracked and that a rule ignores, or that lie in a clone that is. */
  public Set<String> ignored(Collection<String> paths) {
    Set<String> ignored = new TreeSet<>();
    Set<String> asked = new HashSet<>(paths);
    paths.forEach(path -> asked.addAll(repositoriesAbove(path)));
    Set<String> found = ask(asked, PathRules::checkIgnore).keySet();
    for (String path : paths) {
      if (found.contains(path) || repositoriesAbove(path).stream().anyMatch(found::contains)) {
        ignored.add(path);
      }
    }
    return ignored;
  }

  private static Map<String, String> checkIgnore(GitProgram repository, List<String> paths) {
    // Without the dot, a leading colon would be pathspec magic.
    String input = paths.stream().map(path -> "./" + path + "\0").collect(Collectors.joining());
    return GitProgram.records(repository.feed(input, "check-ignore", "-z", "--stdin").found())
        .stream()
        .collect(Collectors.toMap(path -> path.substring(2), path -> ""));
  }

  /**
   * Those whose edits Git is told to overlook, by {@code skip-worktree} or {@code
   * assume-unchanged}.
   */
  public Set<String> overlooked(Collection<String> paths) {
    return ask(paths, PathRules::checkIndexFlags).keySet();
  }

  private static Map<String, String> checkIndexFlags(GitProgram repository, List<String> paths) {
    Map<String, String> tags = new HashMap<>();
    for (String entry : GitProgram.records(repository.run("ls-files", "-v", "-z").succeeded())) {
      if (entry.charAt(0) == 'S' || Character.isLowerCase(entry.charAt(0))) {
        tags.put(entry.substring(2), entry.substring(0, 1));
      }
    }
    tags.keySet().retainAll(Set.copyOf(paths));
    return tags;
  }

  /** The name of the filter, for each that has one. */
  public SortedMap<String, String> filters(Collection<String> paths) {
    return ask(paths, PathRules::checkFilter);
  }

  private static Map<String, String> checkFilter(GitProgram repository, List<String> paths) {
    String input = String.join("\0", paths) + "\0";
    List<String> triples =
        GitProgram.records(
            repository.feed(input, "check-attr", "-z", "--stdin", "filter").succeeded());
    Map<String, String> filters = new HashMap<>();
    for (int i = 0; i < triples.size(); i += 3) {
      filters.put(triples.get(i), triples.get(i + 2));
    }
    filters.values().removeAll(Set.of("unspecified", "unset", "set", ""));
    return filters;
  }

  /** The id of what {@code git add} would store for each file, after filters and line endings. */
  public Map<String, String> storedIds(Collection<String> paths) {
    return ask(paths, PathRules::hash);
  }

  private static Map<String, String> hash(GitProgram repository, List<String> paths) {
    String input =
        paths.stream()
            .map(path -> QuotedString.GIT_PATH.quote(path) + "\n")
            .collect(Collectors.joining());
    List<String> ids =
        repository.feed(input, "hash-object", "--stdin-paths").succeeded().lines().toList();
    return IntStream.range(0, paths.size()).boxed().collect(Collectors.toMap(paths::get, ids::get));
  }

  private SortedMap<String, String> ask(Collection<String> paths, Question question) {
    Map<String, List<String>> byRepository = new TreeMap<>();
    for (String path : new TreeSet<>(paths)) {
      String top = repositoriesAbove(path).stream().reduce("", (outer, inner) -> inner);
      byRepository
          .computeIfAbsent(top, key -> new ArrayList<>())
          .add(path.substring(Tree.join(top, "").length()));
    }
    SortedMap<String, String> answers = new TreeMap<>();
    byRepository.forEach(
        (top, inside) -> {
          Path folder = git.workTree().resolve(top);
          GitProgram repository =
              top.isEmpty() ? git : git.at(folder.resolve(Constants.DOT_GIT), folder);
          question
              .ask(repository, inside)
              .forEach((path, answer) -> answers.put(Tree.join(top, path), answer));
        });
    return answers;
  }

  /** The submodules and clones that hold a path, the outermost first. */
  private List<String> repositoriesAbove(String path) {
    return foldersAbove(path).stream()
        .filter(
            folder -> git.workTree().resolve(folder).resolve(Constants.DOT_GIT).toFile().exists())
        .toList();
  }

  private static List<String> foldersAbove(String path) {
    List<String> folders = new ArrayList<>();
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.substring(0, slash));
    }
    return folders;
  }
}
