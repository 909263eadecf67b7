package berth.against;

import berth.compile.check.Judged;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Position;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Names;
import berth.inventory.found.Unknowns;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.policy.Provenance;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Term;
import berth.model.scheduling.Toleration;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A pool that the region is judged on.
 *
 * @param found what the file shows, laid over the declaration; empty if it counts as declared
 */
record ActualPool(Counterpart counterpart, Pool pool, Optional<FoundPool> found) {
  /** None for a pool that is gone, or that can no longer have a node. */
  static List<ActualPool> of(
      Counterpart counterpart, RegionKeys keys, Position region, Set<String> takenNames) {
    Optional<Pool> declared = counterpart.declared().map(RegionPool::declared);
    if (counterpart.status() == Counterpart.Status.UNSEEN) {
      return List.of(new ActualPool(counterpart, declared.orElseThrow(), Optional.empty()));
    }
    List<ActualPool> pools = new ArrayList<>();
    for (FoundPool shown : counterpart.found()) {
      FoundPool found =
          counterpart
              .declared()
              .map(pool -> new Correction(pool, shown, keys).toJudge())
              .orElse(shown);
      String name =
          counterpart.found().size() == 1
              ? counterpart.name()
              : Names.claim(counterpart.name() + "/" + shown.name(), takenNames);
      if (shown.maxNodes().orElse(1) > 0
          || declared.map(pool -> pool.maxNodes().orElse(1) == 0).orElse(false)) {
        pools.add(
            new ActualPool(counterpart, pool(name, found, declared, region), Optional.of(found)));
      }
    }
    return pools;
  }

  private static Pool pool(String name, FoundPool found, Optional<Pool> declared, Position region) {
    List<Requirement> selector = new ArrayList<>();
    found.selectBy().stream()
        .filter(label -> found.labels().containsKey(label))
        .forEach(
            key ->
                selector.add(
                    new Requirement(
                        key, Requirement.IN, found.labels().getOrDefault(key, List.of()))));
    Optional<Pool> origin = found.imported().or(() -> declared);
    List<Taint> taints = new ArrayList<>(found.taints());
    List<Taint> startup = new ArrayList<>(found.startupTaints());
    // To Karpenter it matters in which of its lists a gate stands.
    for (Taint gate : found.imported().isPresent() ? found.gates() : List.<Taint>of()) {
      taints.remove(gate);
      startup.remove(gate);
      (found.imported().get().startupTaints().contains(gate) ? startup : taints).add(gate);
    }
    Provisioning provisioning =
        origin.map(pool -> pool.nodes().provisioning()).orElse(Provisioning.NONE);
    if (found.imported().isEmpty()
        && !provisioning.toOrder()
        && origin
            .filter(pool -> !pool.size().instanceTypes().equals(found.size().instanceTypes()))
            .isPresent()) {
      provisioning =
          new Provisioning(
              false,
              provisioning.required(),
              provisioning.open(),
              provisioning.unknown(),
              provisioning.aliases(),
              Set.of(),
              List.of(),
              Optional.empty(),
              "");
    }
    return new Pool(
        name,
        new Nodeset(found.labels(), taints, provisioning),
        declared.map(Pool::selector).orElse(selector),
        declared.map(Pool::gated).orElse(false)
            || (found.imported().isEmpty() && !found.gates().isEmpty()),
        declared.map(Pool::waitsFor).orElse(List.of()),
        found.size(),
        found.minNodes(),
        found.maxNodes(),
        startup,
        declared.map(Pool::shared).orElse(false),
        declared.map(Pool::position).orElse(region),
        origin.map(Pool::provenance).orElse(Provenance.declared(new Node.Missing(region))));
  }

  /** With at least these amounts taken off each node. */
  ActualPool reserving(Map<String, Long> amounts) {
    SortedMap<String, Long> reserved = new TreeMap<>(pool.size().reserved());
    amounts.forEach((resource, amount) -> reserved.merge(resource, amount, Math::max));
    PoolSize size =
        new PoolSize(
            pool.size().instanceTypes(),
            pool.size().allocatable(),
            reserved,
            pool.size().kubelet());
    return new ActualPool(
        counterpart,
        new Pool(
            pool.name(),
            pool.nodes(),
            pool.selector(),
            pool.gated(),
            pool.waitsFor(),
            size,
            pool.minNodes(),
            pool.maxNodes(),
            pool.startupTaints(),
            pool.shared(),
            pool.position(),
            pool.provenance()),
        found);
  }

  Unknowns unknown() {
    return found.map(FoundPool::unknown).orElse(Unknowns.none());
  }

  private boolean hides(String key) {
    return unknown().labels().contains(key) || found.filter(one -> one.hidesLabel(key)).isPresent();
  }

  /** Whether something that is not yet known may keep this workload off it. */
  boolean isInDoubtFor(Judged judged) {
    List<Toleration> tolerations = RegionKeys.placementOf(judged).tolerations();
    return hides(PoolSize.TYPE_LABEL)
        || RegionKeys.labelsAskedBy(judged).stream().anyMatch(this::hides)
        || unknown().taints().stream()
            .anyMatch(
                key ->
                    tolerations.stream()
                        .noneMatch(
                            one ->
                                one.anyValue()
                                    && one.effect().isEmpty()
                                    && (one.key().isEmpty() || one.key().equals(key))));
  }

  /** Whether it takes the workload if all that is not yet known turns out as that needs. */
  boolean mayTurnOutToTake(Judged judged, List<Taint> lasting) {
    Placement placement = RegionKeys.placementOf(judged);
    SortedMap<String, List<String>> without = new TreeMap<>(pool.nodes().labels());
    without.keySet().removeIf(this::hides);
    SortedMap<String, List<String>> with = new TreeMap<>(without);
    List<Requirement> asked = new ArrayList<>(Term.of(placement.nodeSelector()).labels());
    placement.required().terms().forEach(term -> asked.addAll(term.labels()));
    for (Requirement one : asked) {
      if (hides(one.key())) {
        // The extremes meet Gt, Lt, NotIn and Exists.
        List<String> values =
            new ArrayList<>(
                with.getOrDefault(one.key(), List.of("0", Long.toString(Long.MAX_VALUE))));
        values.addAll(one.values());
        with.put(one.key(), values);
      }
    }
    List<Taint> sure =
        lasting.stream()
            .filter(
                taint ->
                    !unknown().hidesTaint(taint.key())
                        || counterpart.found().stream()
                            .anyMatch(one -> one.taints().contains(taint)))
            .toList();
    return !unknown().isEmpty()
        && (judged.judge(new Nodeset(with, sure)).mayRun()
            || judged.judge(new Nodeset(without, sure)).mayRun());
  }
}
