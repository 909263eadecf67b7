package berth.source;

import berth.emit.Overlays;
import berth.git.Checkout;
import berth.git.Tree;
import berth.pipeline.Build;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.render.kustomize.Base;
import berth.render.kustomize.BaseTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.Constants;

/**
 * A compile of the work tree or of a commit, which had no errors.
 *
 * @param fetch brings a path into the project's folder before it is read
 * @param baseFiles the files and links that building its overlays needs, from the project root
 */
public record Compilation(
    Project project,
    Consumer<String> fetch,
    Build build,
    Overlays overlays,
    SortedSet<String> baseFiles) {
  static Compilation ofWorkTree(TrackedProject tracked) throws IOException {
    return of(tracked.at(tracked.checkout().root()), path -> {});
  }

  /** Exports what it reads into the empty folder {@code copy}. */
  public static Compilation ofCommit(TrackedProject tracked, Tree tree, Path copy)
      throws IOException {
    // Laid out as the repository is, because --policies and --out may lie beside the root,
    // and sync objects need the root's path from the top.
    Checkout checkout = tracked.checkout();
    Path root = Files.createDirectories(copy.resolve(checkout.pathOf("")));
    Files.createDirectory(copy.resolve(Constants.DOT_GIT));
    Export export = new Export(tree, copy);
    export.fetch(checkout.pathOf(tracked.policies()));
    return of(tracked.at(root), path -> export.fetch(checkout.pathOf(path)));
  }

  /** The same policies and bases, compiled for one region. */
  public Compilation ofRegion(String region) throws IOException {
    return of(project.withRegions(Set.of(region)), fetch);
  }

  private static Compilation of(Project placed, Consumer<String> fetch) throws IOException {
    Path root = placed.root();
    Set<String> asked = ConcurrentHashMap.newKeySet();
    Project project = placed.at(root, fetch.andThen(asked::add));
    Build build = Pipeline.build(project);
    List<BaseTree> bases = build.bases().stream().map(Base::tree).toList();
    SortedSet<String> files = Links.toBases(root, bases, asked);
    bases.forEach(base -> files.addAll(base.files()));
    return new Compilation(project, fetch, build, build.overlays(), files);
  }

  /** From the project root, even those that lie outside it. */
  List<String> policyFiles() {
    Path root = project.root();
    return build.policyFiles().stream()
        .map(file -> Tree.pathOf(root.relativize(root.resolve(file))))
        .toList();
  }
}
