package berth.against;

import berth.against.Counterpart.Status;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Failure;
import berth.inventory.PoolInventory;
import berth.inventory.PoolReader;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.NodeGrouping;
import berth.inventory.found.Conventions;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.DefinedPool.Fate;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Names;
import berth.inventory.input.PoolDefinitions;
import berth.model.policy.Glob;
import berth.model.policy.Pool;
import berth.model.policy.Provenance;
import berth.model.policy.Region;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Pairs a region's declared pools with those of the files. A definition outranks a node list, as it
 * says what the next node will be like.
 */
final class Counterparts {
  private record Definition(FoundPool pool, String file, boolean named) {}

  private final Region written;
  private final List<RegionPool> declared;
  private final List<String> nodeGroups;
  private final List<Node> nodeClasses;
  private final RegionKeys keys;
  private final PoolMatcher matcher;
  private final List<PoolDefinitions> files;
  private final List<ClusterNode> nodes;

  /** By the declared pool's name, which is empty for what has none. */
  private final Map<String, List<Definition>> defined = new HashMap<>();

  private final Map<String, List<ClusterNode>> live = new HashMap<>();
  private final Map<String, String> destroyedBy = new HashMap<>();
  private final Set<String> forgotten = new HashSet<>();
  private final Set<String> takenNames = new HashSet<>();

  /** {@code written} is the region before anything is imported into it. */
  Counterparts(
      Region written,
      List<RegionPool> declared,
      List<Node> nodeClasses,
      RegionKeys keys,
      List<PoolDefinitions> files,
      List<ClusterNode> nodes) {
    this.written = written;
    this.declared = declared;
    this.nodeGroups =
        declared.stream()
            .filter(pool -> pool.declared().provenance().kind().isNodeGroup())
            .map(RegionPool::name)
            .toList();
    this.nodeClasses = nodeClasses;
    this.keys = keys;
    this.matcher = new PoolMatcher(declared, keys);
    this.files = files;
    this.nodes = nodes;
    declared.forEach(pool -> takenNames.add(pool.name()));
    files.forEach(file -> file.pools().forEach(pool -> assign(pool, file.file())));
    for (ClusterNode node : nodes) {
      if (cloudName(node)
          .filter(name -> isIgnored(name) || isIgnored(inRegion(name, node.labels().keySet())))
          .isPresent()) {
        continue;
      }
      String home =
          matcher
              .homeOf(cloudName(node).stream().toList(), node.labelValues(), node.taints())
              .map(RegionPool::name)
              .orElse("");
      live.computeIfAbsent(home, name -> new ArrayList<>()).add(node);
    }
  }

  /** The name that the region gives a pool with these labels. */
  private String inRegion(String name, Set<String> labels) {
    return labels.contains(Conventions.KARPENTER_POOL)
        ? PoolReader.nameOfNodePool(name, nodeGroups)
        : name;
  }

  private boolean isIgnored(String name) {
    return Glob.anyMatches(written.poolSources().ignored(), List.of(name))
        && declared.stream().noneMatch(pool -> PoolMatcher.isNamed(pool, List.of(name)));
  }

  /** With what the policies add to an imported pool, as far as that still agrees with it. */
  private Pool withAdditions(Pool imported) {
    Pool pool = imported;
    for (Pool entry : written.pools()) {
      if (declared.stream()
          .noneMatch(
              one ->
                  one.name().equals(entry.name()) && !one.declared().provenance().isImported())) {
        try {
          pool =
              PoolInventory.merge(List.of(entry), List.of(pool), false).stream()
                  .filter(one -> one.provenance().isImported())
                  .findFirst()
                  .orElse(pool);
        } catch (Failure contradiction) {
          // What the entry adds then shows as a difference.
        }
      }
    }
    return pool;
  }

  private void assign(DefinedPool one, String file) {
    String ownName = inRegion(one.pool().name(), one.pool().labels().keySet());
    if (isIgnored(one.pool().name()) || isIgnored(ownName)) {
      return;
    }
    FoundPool pool =
        one.pool()
            .imported()
            .map(
                imported ->
                    withAdditions(PoolReader.withClassAmong(nodeClasses, imported).named(ownName)))
            .map(FoundPool::of)
            .orElse(one.pool())
            .sortingTaints(keys::isGate, keys::isPassing);
    List<String> names = new ArrayList<>(List.of(pool.name(), one.formerName()));
    names.addAll(pool.labels().getOrDefault(one.poolLabel(), List.of()));
    Optional<RegionPool> home = matcher.homeOf(names, pool.labels(), pool.taints());
    String key = home.map(RegionPool::name).orElse("");
    if (one.fate() == Fate.STAYS) {
      defined
          .computeIfAbsent(key, name -> new ArrayList<>())
          .add(
              new Definition(
                  pool, file, home.isPresent() && PoolMatcher.isNamed(home.get(), names)));
    } else if (one.fate() == Fate.DESTROYED) {
      destroyedBy.put(key, file);
    } else {
      forgotten.add(key);
    }
  }

  /** The declared pools in their order, then the others. */
  List<Counterpart> list() {
    List<Counterpart> all = new ArrayList<>();
    List<Counterpart> others = new ArrayList<>();
    for (RegionPool pool : declared) {
      all.add(of(pool, others));
    }
    List<ClusterNode> homeless = new ArrayList<>(live.getOrDefault("", List.of()));
    for (Definition one : defined.getOrDefault("", List.of())) {
      others.add(undeclared(one.pool(), Status.DEFINED, one.file(), homeless));
    }
    for (FoundPool pool :
        new NodeGrouping(keys.askedLabels(), keys::isGate).of(homeless, Optional.empty())) {
      others.add(
          undeclared(
              pool.sortingTaints(keys::isGate, keys::isPassing),
              Status.LIVE,
              pool.position().file(),
              homeless));
    }
    all.addAll(others);
    return all;
  }

  private Counterpart of(RegionPool pool, List<Counterpart> others) {
    List<ClusterNode> own = new ArrayList<>(live.getOrDefault(pool.name(), List.of()));
    List<Definition> definitions = defined.getOrDefault(pool.name(), List.of());
    Status status = definitions.isEmpty() ? Status.LIVE : Status.DEFINED;
    if (definitions.isEmpty() && destroyedBy.containsKey(pool.name())) {
      return new Counterpart(
          Optional.of(pool), List.of(), Status.DESTROYED, destroyedBy.get(pool.name()), own);
    }
    for (PoolDefinitions file : definitions.isEmpty() ? files : List.<PoolDefinitions>of()) {
      // Its nodes may still be there, as the file has yet to be applied.
      boolean ofItsSort =
          own.isEmpty()
              || file.pools().stream()
                  .anyMatch(one -> own.get(0).labels().containsKey(one.poolLabel()));
      if (ofItsSort && !forgotten.contains(pool.name()) && shouldHave(file, pool)) {
        return new Counterpart(Optional.of(pool), List.of(), Status.ABSENT, file.file(), own);
      }
    }
    if (definitions.isEmpty()) {
      definitions =
          LivePool.groups(own, pool, keys).stream()
              .map(
                  group ->
                      new Definition(
                          group,
                          group.position().file(),
                          PoolMatcher.isNamed(pool, List.of(group.name()))))
              .toList();
    }
    if (definitions.isEmpty()) {
      return withoutNodes(pool);
    }
    // One declared pool can stand only for those that have the same taints.
    Set<Taint> declaredTaints = Set.copyOf(keys.lasting(pool.open().taints()));
    Definition main =
        Collections.max(
            definitions,
            Comparator.comparing(Definition::named)
                .thenComparing(one -> Set.copyOf(one.pool().taints()).equals(declaredTaints))
                .thenComparing(one -> one.pool().nodes().size()));
    List<FoundPool> found = new ArrayList<>();
    for (Definition one : definitions) {
      if (isAlike(one.pool(), main.pool())) {
        found.add(one.pool());
      } else {
        others.add(undeclared(one.pool(), status, one.file(), own));
      }
    }
    return new Counterpart(Optional.of(pool), found, status, main.file(), own);
  }

  private boolean isAlike(FoundPool one, FoundPool other) {
    return Set.copyOf(one.taints()).equals(Set.copyOf(other.taints()))
        && keys.askedLabels().stream()
            .filter(keys::needsDeclaring)
            .allMatch(key -> one.labels().containsKey(key) == other.labels().containsKey(key));
  }

  /** Takes the pool's nodes out of the list. */
  private Counterpart undeclared(
      FoundPool pool, Status status, String file, List<ClusterNode> from) {
    Set<String> names = Set.copyOf(pool.nodes());
    Predicate<ClusterNode> isOwn =
        node ->
            status == Status.LIVE
                ? names.contains(node.name())
                : cloudName(node)
                    .filter(
                        name ->
                            Conventions.POOL_LABELS.stream()
                                .anyMatch(
                                    key ->
                                        pool.labels().getOrDefault(key, List.of()).contains(name)))
                    .isPresent();
    List<ClusterNode> own = from.stream().filter(isOwn).toList();
    from.removeIf(isOwn);
    return new Counterpart(
        Optional.empty(),
        List.of(pool.named(Names.claim(pool.name(), takenNames))),
        status,
        file,
        own);
  }

  private Counterpart withoutNodes(RegionPool pool) {
    boolean empty = !nodes.isEmpty() && pool.declared().minNodes().orElse(0) > 0;
    return new Counterpart(
        Optional.of(pool),
        List.of(),
        empty ? Status.EMPTY : Status.UNSEEN,
        empty ? nodes.get(0).position().file() : "",
        List.of());
  }

  /**
   * A cluster's definition has all its pools, but for those that something else manages. NodePools
   * are separate objects, so a file of them answers only for those that were declared together.
   */
  private boolean shouldHave(PoolDefinitions file, RegionPool pool) {
    Set<String> managers =
        file.pools().stream().map(DefinedPool::poolLabel).collect(Collectors.toSet());
    Optional<String> manager = managerOf(pool);
    Provenance from = pool.declared().provenance();
    List<RegionPool> alike =
        declared.stream().filter(other -> managerOf(other).equals(manager)).toList();
    List<RegionPool> together =
        alike.stream().filter(other -> fileOf(other).equals(fileOf(pool))).toList();
    if (from.kind() == Provenance.Kind.DEPLOYED_NODE_POOL) {
      return false;
    }
    if (manager.equals(Optional.of(Conventions.KARPENTER_POOL))
        || (from.isImported() && together.size() < alike.size())) {
      return together.stream()
          .anyMatch(
              other ->
                  defined.getOrDefault(other.name(), List.of()).stream()
                      .anyMatch(one -> one.file().equals(file.file())));
    }
    managers.remove(Conventions.KARPENTER_POOL);
    if (managers.contains(Conventions.EKSCTL_POOL)) {
      managers.add(Conventions.EKS_POOL);
    }
    return file.complete()
        && manager.map(managers::contains).orElse(!managers.isEmpty() && !file.hasOtherNodes());
  }

  static String fileOf(RegionPool pool) {
    return pool.declared().provenance().definition().position().file();
  }

  private static Optional<String> managerOf(RegionPool pool) {
    return Stream.of(
            Conventions.KARPENTER_POOL,
            Conventions.EKSCTL_POOL,
            Conventions.EKS_POOL,
            Conventions.GKE_POOL,
            Conventions.AKS_POOL)
        .filter(label -> pool.open().labels().containsKey(label))
        .findFirst();
  }

  /** The name of the node's pool in its cloud. */
  static Optional<String> cloudName(ClusterNode node) {
    return Conventions.POOL_LABELS.stream()
        .map(label -> node.labels().get(label))
        .filter(Objects::nonNull)
        .findFirst();
  }
}
