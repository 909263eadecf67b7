package berth.inventory;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.model.policy.Glob;
import berth.model.policy.Pool;
import berth.model.policy.PoolSources;
import berth.model.policy.Region;
import berth.model.scheduling.Term;
import berth.yaml.Node;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Puts a region's pools together from its files, its NodePools and its policies. */
public final class PoolInventory {
  private PoolInventory() {}

  /**
   * The region with all its pools. Throws a {@link Failure} if they cannot be told.
   *
   * @param deployed the NodePools and node classes that it deploys
   */
  public static Region settle(Region region, List<Node> deployed) {
    PoolSources sources = region.poolSources();
    if (sources.settled()) {
      return region;
    }
    List<Pool> imported =
        sources.documents().isEmpty() && deployed.isEmpty()
            ? List.of()
            : PoolReader.read(
                sources.documents(),
                deployed,
                name -> !Glob.anyMatches(sources.ignored(), List.of(name)));
    if (imported.isEmpty() && !sources.named().isEmpty()) {
      throw new Failure(
          Code.INVALID_IMPORT,
          sources.named().get(0).position(),
          "`poolsFrom` gives no node group and no NodePool",
          "Add the file that has them, or narrow `ignorePools`. Declare other nodes under"
              + " `spec.pools`.");
    }
    return region.withPools(merge(region.pools(), imported, !sources.named().isEmpty()));
  }

  /**
   * The imported pools with what the declared ones add, and the declared ones that stand alone, by
   * name. Throws a {@link Failure} with the contradictions.
   *
   * @param fromFiles whether a declared pool without labels can only be meant to add to another
   */
  public static List<Pool> merge(List<Pool> declared, List<Pool> imported, boolean fromFiles) {
    Diagnostics faults = new Diagnostics();
    Map<String, Pool> pools = new TreeMap<>();
    for (Pool pool : imported) {
      pools.put(pool.name(), pool);
    }
    for (Pool entry : declared) {
      Node written = entry.provenance().definition();
      Map<String, String> wanted = written.get("matchLabels").textsByKey();
      boolean adds = false;
      for (Pool target : imported) {
        if (wanted.isEmpty() ? target.name().equals(entry.name()) : target.offers(wanted)) {
          pools.compute(
              target.name(),
              (name, sofar) ->
                  new PoolMerger(entry, Objects.requireNonNull(sofar), faults).merge());
          adds = true;
        }
      }
      if (adds) {
        continue;
      }
      boolean bare = entry.nodes().labels().isEmpty();
      if (!wanted.isEmpty() || (bare && fromFiles)) {
        faults.add(addsToNothing(entry, wanted, imported));
      } else if (bare && written.get("selectBy").isPresent()) {
        written
            .get("selectBy")
            .items()
            .forEach(key -> faults.add(Pool.notAmongLabels(key, Set.of())));
      }
      pools.put(entry.name(), entry);
    }
    faults.failOnErrors();
    return List.copyOf(pools.values());
  }

  /** Left as a pool of its own, it would have no taints and admit nearly every pod. */
  private static Diagnostic addsToNothing(
      Pool entry, Map<String, String> wanted, List<Pool> imported) {
    List<String> names = imported.stream().map(Pool::name).toList();
    return wanted.isEmpty()
        ? Diagnostic.of(
            Code.UNKNOWN_POOL,
            entry.position(),
            "pool " + entry.name() + " has no labels, and no imported pool has its name",
            Suggestions.didYouMean(entry.name(), names)
                + " Where names change, use `matchLabels`. A pool of other nodes needs `labels`.")
        : Diagnostic.of(
            Code.UNKNOWN_POOL,
            entry.provenance().definition().positionOf("matchLabels"),
            "no imported pool has " + Term.of(wanted),
            "Compare it with the labels of the node groups and NodePools, or remove the entry.");
  }
}
