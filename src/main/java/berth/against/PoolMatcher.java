package berth.against;

import berth.compile.resolve.RegionPool;
import berth.inventory.found.Conventions;
import berth.inventory.terraform.TerraformFile;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the declared pool that a node, or a pool of a file, belongs to. */
final class PoolMatcher {
  private final List<RegionPool> declared;
  private final RegionKeys keys;

  PoolMatcher(List<RegionPool> declared, RegionKeys keys) {
    this.declared = declared;
    this.keys = keys;
  }

  /**
   * A pool with one of these names, or else one whose selector the labels meet. Among several, the
   * one that is most like it.
   */
  Optional<RegionPool> homeOf(
      Collection<String> names, Map<String, List<String>> labels, List<Taint> taints) {
    Set<Taint> lasting = Set.copyOf(keys.lasting(taints));
    Comparator<RegionPool> likeness =
        Comparator.<RegionPool, Boolean>comparing(pool -> isNamed(pool, names))
            .thenComparing(pool -> selects(pool, labels))
            .thenComparing(pool -> hasTheSameKeys(pool, labels))
            .thenComparing(pool -> agreement(pool, labels))
            .thenComparing(pool -> Set.copyOf(keys.lasting(pool.open().taints())).equals(lasting));
    return declared.stream()
        .filter(
            pool -> (isNamed(pool, names) && !isNamesake(pool, labels)) || selects(pool, labels))
        .max(likeness);
  }

  /** By its own name, or by the cloud's name for it among its labels. */
  static boolean isNamed(RegionPool pool, Collection<String> names) {
    return names.contains(pool.name())
        || Conventions.POOL_LABELS.stream()
            .anyMatch(key -> !Collections.disjoint(pool.open().valuesOf(key), names));
  }

  /** Karpenter's pools and a cloud's may share a name. */
  private static boolean isNamesake(RegionPool pool, Map<String, List<String>> labels) {
    Map<String, List<String>> own = pool.open().labels();
    return !Collections.disjoint(own.keySet(), Conventions.POOL_LABELS)
        && !Collections.disjoint(labels.keySet(), Conventions.POOL_LABELS)
        && own.containsKey(Conventions.KARPENTER_POOL)
            != labels.containsKey(Conventions.KARPENTER_POOL);
  }

  private static boolean selects(RegionPool pool, Map<String, List<String>> labels) {
    List<Requirement> selector = pool.declared().selector();
    // A definition need not list what the cloud adds, so the labels that it does give decide.
    List<Requirement> given =
        selector.stream()
            .filter(
                one ->
                    labels.containsKey(one.key())
                        || Conventions.POOL_LABELS.contains(one.key())
                        || TerraformFile.DECIDED_LABELS.contains(one.key())
                        || !Conventions.ADDED_LABEL.matcher(one.key()).matches())
            .toList();
    return (selector.isEmpty() || !given.isEmpty())
        && given.stream()
            .allMatch(
                one -> labels.getOrDefault(one.key(), List.of()).stream().anyMatch(one::accepts));
  }

  /** One of the cloud's pools is declared as two where workloads tell its nodes apart. */
  private boolean hasTheSameKeys(RegionPool pool, Map<String, List<String>> labels) {
    return keys.askedLabels().stream()
        .filter(keys::needsDeclaring)
        .allMatch(key -> pool.open().labels().containsKey(key) == labels.containsKey(key));
  }

  private static int agreement(RegionPool pool, Map<String, List<String>> labels) {
    int score = 0;
    for (Map.Entry<String, List<String>> label : pool.open().labels().entrySet()) {
      score +=
          Collections.disjoint(label.getValue(), labels.getOrDefault(label.getKey(), List.of()))
              ? -1
              : 1;
    }
    return score;
  }
}
