package berth.compile.check;

import berth.model.scheduling.MachinePlatform;
import berth.model.scheduling.Nodeset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Whether some DaemonSets together reach the nodes of one pool, which may differ in their labels.
 */
public record AgentCover(JudgedRegion region, int pool, List<Judged> agents) {
  public boolean missesSomeNode() {
    return region.pools().get(pool).open().splitBy(labelKeys()).stream().anyMatch(this::misses);
  }

  /** Only the nodes count that take the workload, and can attach its volumes. */
  public boolean missesNodeOf(Judged user) {
    VolumeZones volumes = new VolumeZones(user, region);
    Set<String> keys = labelKeys();
    keys.addAll(user.labelKeys());
    keys.addAll(volumes.labelKeys());
    return user.reachable(region.pools(), pool, keys).stream()
        .anyMatch(nodes -> misses(nodes) && volumes.mayAttach(nodes));
  }

  private Set<String> labelKeys() {
    Set<String> keys = new HashSet<>();
    agents.forEach(agent -> keys.addAll(agent.labelKeys()));
    return keys;
  }

  private boolean misses(Nodeset nodes) {
    return agents.stream()
        .noneMatch(
            agent ->
                agent.mayRunOn(pool)
                    && agent.judge(nodes).mayRun()
                    && !MachinePlatform.isForOtherThan(List.of(nodes), agent.placed().placement()));
  }
}
