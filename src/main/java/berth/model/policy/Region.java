package berth.model.policy;

import berth.diagnostic.Position;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A region, with the shared policies that cover it merged in. Apps and pools are in the order of
 * their names, and rules in that of their priorities and titles, whatever order the files have.
 *
 * @param pools the declared ones, until {@link #withPools} has settled them
 * @param leftAlone the keys of the workloads that get nothing from any rule, because an error about
 *     them is accepted
 */
public record Region(
    String name,
    List<App> apps,
    Optional<Entry> entry,
    List<Rule> rules,
    List<Pool> pools,
    PoolSources poolSources,
    List<PrePuller> prePullers,
    Optional<PrePuller.Gate> gate,
    boolean extendedResourceToleration,
    List<Match> recreate,
    OnyxiaForms onyxia,
    Optional<Sync> sync,
    ChartSettings charts,
    Position position,
    List<Acceptance> accept,
    Set<String> leftAlone) {

  public Region leavingAlone(Set<String> workloads) {
    return with(pools, poolSources, workloads);
  }

  /** With these pools and no others: neither {@code poolsFrom} nor a NodePool adds to them. */
  public Region withPools(List<Pool> all) {
    return with(all, poolSources.asSettled(), leftAlone);
  }

  public Region withPoolSources(PoolSources sources) {
    return with(pools, sources, leftAlone);
  }

  private Region with(List<Pool> otherPools, PoolSources sources, Set<String> workloads) {
    return new Region(
        name,
        apps,
        entry,
        rules,
        otherPools,
        sources,
        prePullers,
        gate,
        extendedResourceToleration,
        recreate,
        onyxia,
        sync,
        charts,
        position,
        accept,
        Set.copyOf(workloads));
  }

  /** Whether berth only checks it. */
  public boolean changesNothing() {
    return rules.isEmpty() && prePullers.isEmpty();
  }
}
