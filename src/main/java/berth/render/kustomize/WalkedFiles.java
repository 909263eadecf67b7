package berth.render.kustomize;

import berth.diagnostic.Position;
import berth.render.ProjectFiles;
import berth.work.Memo;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What walks have found out about a project's files. Many bases include the same folders. */
final class WalkedFiles {
  final ProjectFiles project;
  private final Memo<Path, Path> kustomizations = new Memo<>();
  private final Memo<Path, Node> parsed = new Memo<>();
  private final Memo<List<Object>, Optional<Path>> references = new Memo<>();
  private final Memo<Path, Optional<Path>> regularFiles = new Memo<>();

  WalkedFiles(ProjectFiles project) {
    this.project = project;
  }

  Path kustomizationIn(Path folder, Position at) {
    return kustomizations.get(folder, () -> TreeWalker.kustomizationIn(project, folder, at));
  }

  Node parse(Path kustomization) {
    return parsed.get(kustomization, () -> TreeWalker.parse(project, kustomization));
  }

  Optional<Path> find(Path folder, String reference, Position at) {
    return references.get(List.of(folder, reference), () -> project.find(folder, reference, at));
  }

  /** Its real path, if it is a file. */
  Optional<Path> regularFile(Path path) {
    return regularFiles.get(
        path, () -> Optional.of(path).filter(Files::isRegularFile).map(ProjectFiles::real));
  }
}
