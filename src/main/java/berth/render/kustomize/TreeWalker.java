package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Follows a kustomization to all that it names. That shows whether it is plain, and that nothing in
 * it leaves the project, before Kustomize is let near it.
 */
final class TreeWalker {
  private static final int DEEPEST = 100;
  static final List<String> FILE_NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
  private static final Set<String> LISTS_OF_SOURCES = Set.of("resources", "bases", "components");
  private static final Set<String> LISTS_OF_CONFIGS =
      Set.of("generators", "transformers", "validators");

  /** Fields in which a URL is only text. In any other, Kustomize may fetch it. */
  private static final Set<String> TEXT_FIELDS =
      Set.of("literals", "annotations", "commonAnnotations");

  private static final Pattern GIT_ADDRESS =
      Pattern.compile("(git::)?([\\w.-]+@[\\w.-]+:|github\\.com[/:]).*");

  private final ProjectFiles project;
  private final WalkedFiles walked;
  private final Deque<Path> ancestors = new ArrayDeque<>();
  private final Set<Path> folders = new LinkedHashSet<>();
  private final SortedSet<String> files = new TreeSet<>();
  private final List<Path> resources = new ArrayList<>();
  private boolean plain = true;
  private boolean usesHelm;
  private boolean selfContained = true;

  /** Present for a sync, which may read files outside their kustomization's folder. */
  private final Optional<SyncedSources> synced;

  private TreeWalker(WalkedFiles walked, Optional<SyncedSources> synced) {
    this.project = walked.project;
    this.walked = walked;
    this.synced = synced;
  }

  static BaseTree walk(WalkedFiles walked, String reference, Position at) {
    ProjectFiles project = walked.project;
    Path folder =
        project
            .find(project.root(), reference, at)
            .filter(Files::isDirectory)
            .orElseThrow(() -> MissingPaths.base(project, reference, at));
    TreeWalker walker = new TreeWalker(walked, Optional.empty());
    String path = project.name(project.root().resolve(reference).normalize());
    return walker.result(path, folder, walker.enter(folder, at));
  }

  /** Walks a folder under the kustomization that a sync makes for it, and fills {@code synced}. */
  static BaseTree walk(
      ProjectFiles project, Path folder, Node kustomization, SyncedSources synced) {
    TreeWalker walker = new TreeWalker(new WalkedFiles(project), Optional.of(synced));
    walker.folders.add(folder);
    walker.read(folder, kustomization);
    return walker.result(project.name(folder), folder, kustomization);
  }

  private BaseTree result(String path, Path folder, Node kustomization) {
    return new BaseTree(
        path,
        folder,
        kustomization,
        List.copyOf(folders),
        files,
        plain ? Optional.of(resources) : Optional.empty(),
        usesHelm,
        selfContained && !usesHelm);
  }

  private Node enter(Path folder, Position at) {
    if (ancestors.size() > DEEPEST) {
      throw new Failure(
          Code.LIMIT_EXCEEDED,
          at,
          "kustomizations are nested more than " + DEEPEST + " deep",
          "Flatten them.");
    }
    for (Path ancestor : ancestors) {
      if (ancestor.startsWith(folder)) {
        throw new Failure(
            Code.INVALID_BASE,
            at,
            "this folder holds the kustomization that includes it, which Kustomize takes for a"
                + " cycle",
            "Move the two into folders side by side.");
      }
    }
    if (!folders.add(folder)) {
      plain = false;
      return new Node.Missing(at);
    }
    Path file = walked.kustomizationIn(folder, at);
    selfContained &=
        folder.equals(file.getParent()) && FILE_NAMES.contains(String.valueOf(file.getFileName()));
    files.add(project.name(file));
    Node kustomization = walked.parse(file);
    read(folder, kustomization);
    return kustomization;
  }

  static Node parse(ProjectFiles project, Path kustomization) {
    return YamlReader.document(TextFiles.withoutTabsOrEscapedSlashes(project.read(kustomization)));
  }

  private void read(Path folder, Node kustomization) {
    synced.ifPresent(sources -> sources.kustomizations.put(folder, kustomization));
    plain &= kustomization.get("resources") instanceof Node.Sequence;
    ancestors.push(folder);
    for (Map.Entry<String, Node> field : kustomization.fields().entrySet()) {
      readField(folder, field.getKey(), field.getValue());
    }
    ancestors.pop();
  }

  static Path kustomizationIn(ProjectFiles project, Path folder, Position at) {
    List<String> found = new ArrayList<>();
    for (String name : FILE_NAMES) {
      if (Files.isRegularFile(folder.resolve(name))) {
        found.add(name);
      }
    }
    String name = "`" + project.name(folder) + "`";
    if (found.size() != 1) {
      throw new Failure(
          found.isEmpty() ? Code.MISSING_BASE : Code.INVALID_BASE,
          at,
          name
              + (found.isEmpty()
                  ? " has no kustomization.yaml"
                  : " has " + String.join(" and ", found)),
          "Give the folder one kustomization.yaml that lists its manifests under `resources`.");
    }
    return project.confine(ProjectFiles.real(folder.resolve(found.get(0))), found.get(0), at);
  }

  private void readField(Path folder, String writtenName, Node value) {
    plain &=
        switch (writtenName) {
          case "resources" -> true;
          case "apiVersion" -> value.text().equals("kustomize.config.k8s.io/v1beta1");
          case "kind" -> value.text().equals("Kustomization");
          default -> false;
        };
    // Kustomize reads field names without regard to case.
    String name = writtenName.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    if (LISTS_OF_SOURCES.contains(name)) {
      for (Node entry : value.items()) {
        if (synced.isPresent()
            && synced.get().takeGenerated(folder, entry, name.equals("components"))) {
          plain = false;
        } else {
          follow(folder, entry);
        }
      }
    } else if (LISTS_OF_CONFIGS.contains(name)) {
      value.items().forEach(entry -> readConfig(folder, entry));
    } else {
      if (name.startsWith("helm")) {
        usesHelm = true;
        files.addAll(HelmCharts.files(project, folder, name, value));
      }
      addMentionedFiles(folder, writtenName, value);
    }
  }

  /** Returns the entry's file, if it is a local one. */
  private Optional<Path> follow(Path folder, Node entry) {
    String reference = entry.text();
    if (reference.toLowerCase(Locale.ROOT).contains("file://")) {
      throw HelmCharts.unsafe(entry, "a `file://` URL can reach any repository on this machine");
    }
    if (reference.contains("://") || GIT_ADDRESS.matcher(reference).matches()) {
      plain = false;
      selfContained = false;
      synced.ifPresent(sources -> sources.downloads = true);
      return Optional.empty();
    }
    Path path =
        walked
            .find(folder, reference, entry.position())
            .orElseThrow(() -> MissingPaths.resource(folder, entry));
    plain &= !Path.of(reference).isAbsolute();
    noteRoute(folder, reference, path);
    synced.ifPresent(sources -> sources.refer(folder, reference, path));
    if (Files.isDirectory(path)) {
      enter(path, entry.position());
      return Optional.empty();
    }
    if ((!path.startsWith(folder) && synced.isEmpty()) || !Files.isRegularFile(path)) {
      throw new Failure(
          Code.INVALID_BASE,
          entry.position(),
          "`"
              + reference
              + "` is not a file in or below this folder, so Kustomize will not load it",
          "Move it here, or list the folder that holds it, with a kustomization of its own.");
    }
    files.add(project.name(path));
    resources.add(path);
    return Optional.of(path);
  }

  /** A transformer's or generator's config, inline or in a file, can name more files. */
  private void readConfig(Path folder, Node entry) {
    Optional<Source> config =
        entry.text().contains("\n") || entry.text().contains(": ")
            ? Optional.of(Source.derivedFrom(entry.position().file(), entry.text()))
            : follow(folder, entry).map(project::read).map(TextFiles::withoutTabsOrEscapedSlashes);
    // Configs that a folder builds can name anything.
    selfContained &= config.isPresent();
    for (Node document : config.map(YamlReader::documents).orElse(List.of())) {
      addMentionedFiles(folder, "", document);
    }
  }

  /** Paths stand in many fields, some after {@code key=}. Kustomize keeps them in the folder. */
  private void addMentionedFiles(Path folder, String field, Node value) {
    Nodes.walk(
        value,
        (path, node) -> {
          String text = node.text();
          if (text.contains("://")
              && !text.strip().contains("\n")
              && !TEXT_FIELDS.contains(field)
              && Collections.disjoint(path, TEXT_FIELDS)) {
            selfContained = false;
          }
          if (!text.isEmpty() && !text.contains("\n")) {
            addIfFile(folder, text.substring(text.indexOf('=') + 1), node);
          }
        });
  }

  private void addIfFile(Path folder, String reference, Node mention) {
    Optional<Path> path = ProjectFiles.join(folder, reference);
    if (path.isEmpty()) {
      return;
    }
    if (!path.get().startsWith(folder)) {
      if (synced.isEmpty() || !reference.contains("..") || !project.contains(path.get())) {
        return;
      }
      project.fetch(project.name(path.get()));
    }
    Optional<Path> real = walked.regularFile(path.get());
    if (real.isPresent()) {
      Path file = project.confine(real.get(), mention.text(), mention.position());
      files.add(project.name(file));
      noteRoute(folder, reference, file);
      synced.ifPresent(sources -> sources.refer(folder, reference, file));
    }
  }

  /** A sync is always built in a copy, in which its links are resolved. */
  private void noteRoute(Path folder, String reference, Path real) {
    selfContained &=
        !Path.of(reference).isAbsolute()
            && (synced.isPresent() || folder.resolve(reference).normalize().equals(real));
  }
}
