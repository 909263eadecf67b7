package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Suggestions;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Errors for paths that lead nowhere, with the near miss where there is one. */
final class MissingPaths {
  private MissingPaths() {}

  static Failure base(ProjectFiles project, String reference, Position at) {
    Optional<Path> path = ProjectFiles.join(project.root(), reference);
    String remedy = "Give a folder with a kustomization, by its path from the project root";
    if (path.isPresent() && Files.exists(path.get())) {
      return new Failure(Code.MISSING_BASE, at, "`" + reference + "` is no folder", remedy + ".");
    }
    return new Failure(
        Code.MISSING_BASE,
        at,
        "the base `" + reference + "` does not exist",
        path.filter(missing -> Files.exists(missing.resolveSibling(".")))
            .filter(missing -> project.contains(ProjectFiles.real(missing.resolveSibling("."))))
            .flatMap(MissingPaths::nearMiss)
            .orElse(remedy + (reference.contains("\\") ? ", with `/`, not `\\`." : ".")));
  }

  static Failure resource(Path folder, Node entry) {
    return new Failure(
        Code.INVALID_BASE,
        entry.position(),
        "`" + entry.text() + "` does not exist",
        Optional.of(entry.text())
            .filter(name -> !name.contains("/"))
            .flatMap(name -> ProjectFiles.join(folder, name))
            .flatMap(MissingPaths::nearMiss)
            .orElse("Correct the path, which starts at this kustomization's folder."));
  }

  private static Optional<String> nearMiss(Path missing) {
    String[] neighbours = missing.resolveSibling(".").toFile().list();
    return Suggestions.likely(
            String.valueOf(missing.getFileName()),
            neighbours == null ? List.of() : List.of(neighbours))
        .map(name -> "Did you mean `" + name + "`?");
  }
}
