package berth.init;

import berth.init.FoundSync.Reference;
import berth.inventory.input.ImportedFiles;
import berth.load.charts.GitRevision;
import berth.load.charts.OwnRepository;
import berth.load.charts.RepositoryUrls;
import berth.pipeline.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Which folders of the project lead to which others, through its sync objects. */
final class SyncGraph {
  private final Project project;
  private final ProjectScan scan;
  private final OwnRepository own;
  private final List<FoundSync> syncs;
  private final Map<String, Boolean> looksLikeThis = new HashMap<>();
  private final Map<String, Boolean> remotes = new HashMap<>();
  private final Map<Path, Set<Path>> reached = new HashMap<>();

  SyncGraph(Project project, ProjectScan scan) {
    this.project = project;
    this.scan = scan;
    this.own = new OwnRepository(project.root(), project.environment());
    this.syncs = SyncFinder.run(project, scan, own);
  }

  List<FoundSync> all() {
    return syncs;
  }

  List<FoundSync> in(Set<Path> files) {
    return syncs.stream().filter(sync -> files.contains(sync.file())).toList();
  }

  /** The folders of this project that an object syncs. */
  List<Reference> foldersOf(FoundSync sync) {
    return sync.references().stream()
        .filter(reference -> isHere(reference) && Files.isDirectory(reference.path()))
        .filter(reference -> isOwn(reference.url()) || looksLikeThis(reference.url()))
        .toList();
  }

  /** Every file that is deployed when this folder is synced first. */
  Set<Path> from(Path entry) {
    return reached.computeIfAbsent(entry, this::follow);
  }

  private Set<Path> follow(Path entry) {
    Set<Path> files = new HashSet<>(scan.filesOf(entry, takesSubfolders(entry)));
    Set<FoundSync> followed = new HashSet<>();
    for (int known = -1; known < followed.size(); ) {
      known = followed.size();
      for (FoundSync sync : in(files)) {
        if (followed.add(sync)) {
          foldersOf(sync)
              .forEach(folder -> files.addAll(scan.filesOf(folder.path(), folder.recursive())));
        }
      }
    }
    return files;
  }

  /** Flux does, but Argo CD only if told to, as it must be where there is nothing else. */
  private boolean takesSubfolders(Path entry) {
    return scan.filesOf(entry, false).isEmpty()
        || in(scan.filesOf(entry, true)).stream()
            .anyMatch(sync -> sync.role() == FoundSync.Role.FLUX)
        || syncs.stream()
            .flatMap(sync -> foldersOf(sync).stream())
            .anyMatch(folder -> folder.recursive() && folder.path().equals(entry));
  }

  EntryDraft draft(Path entry) {
    List<FoundSync> followed = in(from(entry));
    Map<String, String> repositories = new TreeMap<>();
    for (FoundSync sync : followed) {
      for (Reference reference : sync.references()) {
        String url = GitRevision.guess(reference.url(), "").url();
        if (!isOwn(url)
            && looksLikeThis(url)
            && repositories.keySet().stream()
                .noneMatch(one -> RepositoryUrls.nameOneRepository(one, url))) {
          repositories.put(url, own.top().isEmpty() ? "." : StringUtils.chop(own.top()));
        }
      }
    }
    return new EntryDraft(
        scan.name(entry),
        repositories,
        followed.stream().anyMatch(sync -> sync.role() == FoundSync.Role.SET_OVER_CLUSTERS));
  }

  private boolean isOwn(String url) {
    return url.isEmpty()
        || remotes.computeIfAbsent(url, key -> own.hasRemote(key, ImportedFiles.at(".", 1, 1)));
  }

  /** Most of the paths that are asked of it are here, as in a fork or a copy without remotes. */
  private boolean looksLikeThis(String url) {
    return looksLikeThis.computeIfAbsent(
        url,
        key -> {
          List<Reference> asked =
              syncs.stream()
                  .flatMap(sync -> sync.references().stream())
                  .filter(Reference::telling)
                  .filter(reference -> RepositoryUrls.nameOneRepository(reference.url(), key))
                  .distinct()
                  .toList();
          return 2 * asked.stream().filter(this::isHere).count() > asked.size();
        });
  }

  private boolean isHere(Reference reference) {
    return project.files().contains(reference.path()) && Files.exists(reference.path());
  }
}
