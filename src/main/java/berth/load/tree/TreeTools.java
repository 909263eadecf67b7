package berth.load.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Position;
import berth.render.GeneratedText;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.render.kustomize.BaseReader;
import berth.render.kustomize.FluxSubstitution;
import berth.render.kustomize.Kustomize;
import berth.render.kustomize.SyncedBuild;
import berth.work.Attempt;
import berth.work.Memo;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What builds the folders of a run's trees. Each is built once, however many regions sync it. */
public final class TreeTools implements AutoCloseable {
  /** A folder's sources, and its objects before any substitution. */
  record Built(SyncedBuild build, List<Node> objects) {}

  final ProjectFiles project;
  final Path out;
  final Kustomize kustomize;
  final FluxSubstitution substitution;
  final Set<String> patchableKinds;
  final Memo<String, ProjectFiles> artifacts = new Memo<>();
  private final Memo<List<Object>, Attempt<Built>> folders = new Memo<>();
  private final Memo<String, List<Manifest>> search = new Memo<>();
  private final Queue<ScratchFolder> scratch = new ConcurrentLinkedQueue<>();

  /** {@code out} is the real path of the output folder. */
  public TreeTools(
      ProjectFiles project, Path out, Map<String, String> environment, Set<String> patchableKinds) {
    this.project = project;
    this.out = out;
    this.kustomize = new Kustomize(environment);
    this.substitution = new FluxSubstitution(environment);
    this.patchableKinds = patchableKinds;
  }

  /** Whether berth has written it, or may. Many projects keep overlays of their own there too. */
  boolean isGenerated(Path path) {
    if (!path.startsWith(out) || !project.contains(path)) {
      return false;
    }
    project.fetch(project.name(path));
    int depth = out.relativize(path).getNameCount();
    if (Files.notExists(path)) {
      return depth == 2 || (depth == 3 && path.endsWith(Chart.VALUES));
    }
    Path file = Files.isDirectory(path) ? path.resolve(BaseReader.KUSTOMIZATIONS.get(0)) : path;
    return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && GeneratedText.isGenerated(new String(TextFiles.bytes(file, project.name(file)), UTF_8));
  }

  SyncedBuild walk(ProjectFiles files, Path folder, Node kustomization, Position at) {
    return new SyncedBuild(files, folder, kustomization, this::isGenerated, at);
  }

  Attempt<Built> build(ProjectFiles files, Path folder, Node kustomization, Position at) {
    return folders.get(
        List.of(folder, Fingerprint.of(Collections.singletonList(kustomization.value()))),
        () ->
            Attempt.of(
                () -> {
                  SyncedBuild build = walk(files, folder, kustomization, at);
                  return new Built(
                      build, SyncSearch.located(build.objects(kustomize), files, build.tree()));
                }));
  }

  /** The Flux Kustomizations and Argo CD Applications in the project's files, as written. */
  List<Manifest> syncObjects() {
    project.fetch("");
    return search.get(
        "", () -> SyncSearch.in(project, path -> Files.isRegularFile(path) && isGenerated(path)));
  }

  ScratchFolder scratchFolder() {
    ScratchFolder folder = ScratchFolder.create();
    scratch.add(folder);
    return folder;
  }

  @Override
  public void close() {
    scratch.forEach(ScratchFolder::close);
  }
}
