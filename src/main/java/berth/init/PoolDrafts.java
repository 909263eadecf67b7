package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.inventory.PoolReader;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.MeasuredSize;
import berth.inventory.cluster.NodeGrouping;
import berth.inventory.found.Conventions;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Names;
import berth.inventory.input.ClusterFiles;
import berth.inventory.input.PoolDefinitions;
import berth.model.scheduling.Taint;
import berth.pipeline.Project;
import berth.render.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A new region's pools.
 *
 * @param files those for {@code poolsFrom}, from the project root
 * @param imported the pools that those files define
 * @param written the others
 */
record PoolDrafts(List<String> files, List<FoundPool> imported, List<FoundPool> written) {
  static final PoolDrafts NONE = new PoolDrafts(List.of(), List.of(), List.of());

  /** {@code selected} are the labels that some workload's placement asks about. */
  static PoolDrafts of(
      ClusterFiles given,
      Project project,
      Request request,
      String region,
      Set<String> selected,
      Predicate<Taint> isGate,
      Diagnostics diagnostics) {
    Set<String> files = new LinkedHashSet<>();
    List<FoundPool> imported = new ArrayList<>();
    List<FoundPool> defined = new ArrayList<>();
    for (PoolDefinitions file : given.definitionsOf(request.cluster(), region)) {
      for (DefinedPool one : file.pools()) {
        if (one.fate() != DefinedPool.Fate.DESTROYED) {
          (file.importable() ? imported : defined)
              .add(one.pool().sortingTaints(isGate, Conventions::isPassing));
        }
      }
      if (file.importable()) {
        files.add(inProject(file.file(), project));
      }
    }
    List<String> nodeGroups =
        imported.stream().filter(pool -> !isNodePool(pool)).map(FoundPool::name).toList();
    imported.replaceAll(
        pool ->
            isNodePool(pool)
                ? pool.named(PoolReader.nameOfNodePool(pool.name(), nodeGroups))
                : pool);
    List<ClusterNode> others = new ArrayList<>(given.nodes());
    List<FoundPool> written = new ArrayList<>();
    imported.forEach(pool -> others.removeIf(node -> isOf(node, pool)));
    for (FoundPool pool : defined) {
      List<ClusterNode> own = others.stream().filter(node -> isOf(node, pool)).toList();
      others.removeIf(node -> isOf(node, pool));
      written.add(MeasuredSize.of(pool, own));
    }
    if (!others.isEmpty()) {
      written.addAll(new NodeGrouping(selected, isGate).of(others, request.poolLabel()));
    }
    Set<String> taken = imported.stream().map(FoundPool::name).collect(Collectors.toSet());
    written.replaceAll(pool -> pool.named(Names.claim(pool.name(), taken)));
    written.sort(Comparator.comparing(FoundPool::name));
    written.stream()
        .filter(pool -> !pool.unknown().isEmpty())
        .forEach(pool -> diagnostics.add(incomplete(pool)));
    return new PoolDrafts(List.copyOf(files), imported, written);
  }

  private static boolean isNodePool(FoundPool pool) {
    return pool.labels().containsKey(Conventions.KARPENTER_POOL);
  }

  private static boolean isOf(ClusterNode node, FoundPool pool) {
    return Conventions.POOL_LABELS.stream()
        .anyMatch(
            key ->
                node.labels().containsKey(key)
                    && pool.labels().getOrDefault(key, List.of()).contains(node.labels().get(key)));
  }

  private static String inProject(String name, Project project) {
    Path file = project.root().resolve(name);
    if (!Files.isRegularFile(file) || !project.files().contains(ProjectFiles.real(file))) {
      throw new Failure(
          Code.USAGE,
          "`poolsFrom` reads its files on every run, and " + name + " is no file of the project",
          "Save it in the project, and give its path.");
    }
    return project
        .files()
        .name(
            file.normalize().startsWith(project.root())
                ? file.normalize()
                : ProjectFiles.real(file));
  }

  /** Declared without a taint that it has, it would prove what is not so. */
  static boolean isWrittenAsComment(FoundPool pool) {
    return !pool.unknown().taints().isEmpty();
  }

  private static Diagnostic incomplete(FoundPool pool) {
    return Diagnostic.of(
        Code.NOT_IMPORTED,
        pool.position(),
        "pool "
            + pool.name()
            + " is written "
            + (isWrittenAsComment(pool) ? "as a comment" : "in part")
            + ", as the file leaves open "
            + pool.unknown(),
        "Complete it by hand, or start from the state after the apply, or from the nodes.");
  }

  List<FoundPool> all() {
    return Stream.concat(imported.stream(), written.stream()).toList();
  }
}
