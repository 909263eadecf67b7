package berth.source;

import berth.diagnostic.Source;
import berth.git.Tree;
import berth.render.ProjectFiles;
import berth.render.kustomize.BaseReader;
import berth.render.kustomize.BaseTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what the overlays of a commit read, as that commit has it. */
public final class OverlaySources {
  private final Path top;
  private final Set<String> asked = new HashSet<>();
  private final BaseReader reader;

  /** Exports what it reads into the empty folder {@code copy}. */
  public OverlaySources(Tree tree, Path copy) {
    Export export = new Export(tree, copy);
    ProjectFiles files =
        new ProjectFiles(
            copy,
            path -> {
              asked.add(path);
              export.fetch(path);
            });
    top = files.root();
    reader = new BaseReader(files, Map.of(), Set.of());
  }

  /** Files and links, from the top of the repository. Fails if the overlay is broken. */
  public Set<String> of(String overlay) throws IOException {
    asked.clear();
    BaseTree sources = reader.tree(overlay, Source.derivedFrom(overlay, "").start());
    Set<String> files = Links.toBases(top, List.of(sources), asked);
    files.addAll(sources.files());
    return files;
  }
}
