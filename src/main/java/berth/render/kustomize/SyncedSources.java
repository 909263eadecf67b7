package berth.render.kustomize;

import berth.render.ProjectFiles;
import berth.yaml.Node;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a walk finds out for a build in a copy: each kustomization, and where its paths lead. */
final class SyncedSources {
  final Map<Path, Node> kustomizations = new LinkedHashMap<>();

  /** By folder, the real path of each reference. */
  final Map<Path, Map<String, Path>> references = new HashMap<>();

  /** berth's own folders that are listed, and whether as Components. They are never read. */
  final SortedMap<Path, Boolean> generated = new TreeMap<>();

  boolean downloads;
  private final Predicate<Path> isGenerated;

  SyncedSources(Predicate<Path> isGenerated) {
    this.isGenerated = isGenerated;
  }

  boolean takeGenerated(Path folder, Node entry, boolean asComponent) {
    Optional<Path> path = ProjectFiles.join(folder, entry.text()).filter(isGenerated);
    path.ifPresent(found -> generated.put(found, asComponent));
    return path.isPresent() && !entry.text().startsWith("/");
  }

  void refer(Path folder, String reference, Path real) {
    references.computeIfAbsent(folder, key -> new TreeMap<>()).put(reference, real);
  }
}
