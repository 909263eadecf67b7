package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.charts.GitTree;
import berth.render.ProjectFiles;
import berth.render.kustomize.SyncedBuild;
import berth.yaml.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.eclipse.jgit.ignore.FastIgnoreRule;

/**
 * The files that a sync gets from its source.
 *
 * @param ignore a Flux source's own rules; empty for a source that ignores nothing
 */
record SourceTree(GitTree git, Optional<String> ignore) {
  private static final String IGNORE_FILE = ".sourceignore";

  /** Of what Flux leaves out when there are no rules, that which can be YAML. */
  private static final String DEFAULT_RULES =
      ".github/\n"
          + ".circleci/\n"
          + ".travis.yml\n"
          + ".gitlab-ci.yml\n"
          + "appveyor.yml\n"
          + ".drone.yml\n"
          + "cloudbuild.yaml\n"
          + "codeship-services.yml\n"
          + "codeship-steps.yml\n"
          + ".goreleaser.yml\n"
          + ".sops.yaml\n"
          + ".flux.yaml";

  static boolean isYaml(String name) {
    return name.endsWith(".yaml") || name.endsWith(".yml");
  }

  ProjectFiles files() {
    return git.files();
  }

  Path top() {
    return files().root().resolve(git.locate().apply("")).normalize();
  }

  /** Throws a {@link Failure} if the source has no such folder. */
  Path folder(Node path) {
    return git.find(path.textOr("."), path.position())
        .filter(Files::isDirectory)
        .orElseThrow(
            () ->
                new Failure(
                    Code.MISSING_BASE,
                    path.position(),
                    "the source has no folder `" + path.text() + "`",
                    "Correct the `path` of the sync object."));
  }

  /** Whether Flux leaves a file or folder out of the source. The last rule that matches decides. */
  boolean ignores(Path path, boolean isFolder, Position at) {
    if (ignore.isEmpty() || !path.startsWith(top())) {
      return false;
    }
    Path relative = top().relativize(path);
    List<Map.Entry<String, Path>> rules = new ArrayList<>();
    for (int depth = 0; depth < relative.getNameCount(); depth++) {
      Path below = relative.subpath(depth, relative.getNameCount());
      String file = (depth == 0 ? "" : relative.subpath(0, depth) + "/") + IGNORE_FILE;
      if (exists(file)) {
        git.source(file, at).ifPresent(found -> rules.add(Map.entry(found.text(), below)));
      }
    }
    rules.add(
        Map.entry(
            rules.isEmpty() && ignore.get().isBlank() ? DEFAULT_RULES : ignore.get(), relative));
    boolean ignored = false;
    for (Map.Entry<String, Path> text : rules) {
      for (String line : text.getKey().lines().filter(one -> !one.isBlank()).toList()) {
        FastIgnoreRule rule = new FastIgnoreRule(line);
        if (rule.isMatch(FilenameUtils.separatorsToUnix(text.getValue().toString()), isFolder)) {
          ignored = rule.getResult();
        }
      }
    }
    return ignored;
  }

  private boolean exists(String file) {
    Path path = top().resolve(file);
    if (!files().contains(path)) {
      return false;
    }
    files().fetch(files().name(path));
    return Files.isRegularFile(path);
  }

  /** What Flux builds from a folder without a kustomization, by path from that folder. */
  List<String> scan(Path folder, Position at) {
    List<String> found = new ArrayList<>();
    for (Path child : children(folder)) {
      String name = child.getFileName().toString();
      if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
        if (!SyncedBuild.hasKustomization(child)) {
          scan(child, at).forEach(below -> found.add(name + "/" + below));
        } else if (!ignores(SyncedBuild.kustomizationFile(files(), child, at), false, at)) {
          found.add(name);
        }
      } else if (isYaml(name)
          && Files.isRegularFile(child, LinkOption.NOFOLLOW_LINKS)
          && !ignores(child, false, at)) {
        found.add(name);
      }
    }
    return found;
  }

  List<Path> children(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(files()::contains).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Position positionOf(Path folder) {
    return Source.derivedFrom(files().shown(folder), "").start();
  }

  void noteRead(Path path) {
    git.read().accept(files().name(path));
  }
}
