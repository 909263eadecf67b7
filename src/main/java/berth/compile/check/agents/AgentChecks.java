package berth.compile.check.agents;

import berth.compile.check.AgentCover;
import berth.compile.check.DeployedObjects.Deployed;
import berth.compile.check.Findings;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.check.NodeAgents;
import berth.compile.check.RoomyPools;
import berth.compile.check.Volume;
import berth.compile.check.capacity.Capacity;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Words;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Checks that DaemonSets reach the pools where other workloads run. */
public final class AgentChecks {
  private final JudgedRegion region;
  private final Capacity capacity;
  private final Findings findings;
  private final AgentReach reach;
  private final List<Agent> agents = new ArrayList<>();

  /** For each agent, the pools that lack it, and on each the workloads that need it, by need. */
  private final Map<Agent, SortedMap<Integer, SortedMap<String, SortedSet<String>>>> missed =
      new LinkedHashMap<>();

  private AgentChecks(JudgedRegion region, Capacity capacity, Findings findings) {
    this.region = region;
    this.capacity = capacity;
    this.findings = findings;
    this.reach = new AgentReach(region);
    for (Judged judged : region.workloads()) {
      if (NodeAgents.isAgent(judged) && !judged.verdicts().isEmpty()) {
        agents.add(new Agent(judged));
      }
    }
  }

  public static void check(JudgedRegion region, Capacity capacity, Findings findings) {
    AgentChecks checks = new AgentChecks(region, capacity, findings);
    checks.findNeeds();
    checks.missed.forEach(checks::reportNeeded);
    checks.agents.forEach(checks::warnOfTaints);
    for (int pool = 0; pool < region.pools().size(); pool++) {
      if (!region.pools().get(pool).declared().startupTaints().isEmpty()) {
        new NodeStartup(region, pool, checks.agents).check(findings);
      }
    }
  }

  private void findNeeds() {
    List<Agent> csi = agents.stream().filter(Agent::isCsiPlugin).toList();
    if (!csi.isEmpty()) {
      for (Judged user : region.workloads()) {
        for (Volume volume : Volume.of(user, region)) {
          findVolumeNeed(user, volume.driver(), csi);
        }
      }
    }
    for (Judged user : region.workloads()) {
      Optional<Pod> pod = user.placed().workload().pod();
      for (String resource : pod.isPresent() ? pod.get().extendedResources() : Set.<String>of()) {
        findDeviceNeed(user, resource);
      }
    }
  }

  private void findVolumeNeed(Judged user, String driver, List<Agent> csi) {
    List<Agent> plugins = driver.isEmpty() ? List.of() : pluginsOf(driver, csi);
    List<Judged> judged = plugins.stream().map(Agent::judged).toList();
    for (int pool : plugins.isEmpty() ? List.<Integer>of() : poolsOf(user)) {
      if (new AgentCover(region, pool, judged).missesNodeOf(user)) {
        need(plugins, pool, user, "to mount volumes of " + driver);
      }
    }
  }

  /** Where no folder is named for the driver, its plugin comes with its CSIDriver object. */
  private List<Agent> pluginsOf(String driver, List<Agent> csi) {
    List<Agent> named = csi.stream().filter(one -> one.servesVolumesOf(driver)).toList();
    if (!named.isEmpty()) {
      return named;
    }
    List<Deployed> drivers = region.objects().ofKind("storage.k8s.io", "CSIDriver");
    return csi.stream()
        .filter(
            one ->
                drivers.stream()
                    .anyMatch(
                        object ->
                            object.manifest().name().equals(driver)
                                && object.app().equals(one.judged().placed().app())))
        .filter(
            one ->
                drivers.stream().noneMatch(object -> one.servesVolumesOf(object.manifest().name())))
        .toList();
  }

  /** A pod goes only where its device is offered, so a pool without the device needs no plugin. */
  private void findDeviceNeed(Judged user, String resource) {
    if (!capacity.mayRequest(user, resource)) {
      return;
    }
    List<Agent> plugins = agents.stream().filter(one -> one.advertises(resource)).toList();
    List<Integer> sure = new ArrayList<>();
    List<Integer> possible = new ArrayList<>();
    for (int pool : poolsOf(user)) {
      boolean marked =
          region.pools().get(pool).open().taints().stream()
              .anyMatch(taint -> taint.key().equals(resource));
      Optional<Boolean> offered = capacity.offers(pool, resource);
      if (offered.orElse(true)) {
        (offered.isPresent() || marked ? sure : possible).add(pool);
      }
    }
    if (sure.isEmpty() && possible.stream().noneMatch(pool -> anyRunsOn(plugins, pool))) {
      sure = possible;
    }
    for (int pool : sure) {
      if (!anyRunsOn(plugins, pool)) {
        need(plugins, pool, user, "to get " + resource);
      }
    }
  }

  private static boolean anyRunsOn(List<Agent> agents, int pool) {
    return agents.stream().anyMatch(agent -> agent.judged().mayRunOn(pool));
  }

  /** Without a plugin among the region's apps, the cloud may run one. */
  private void need(List<Agent> plugins, int pool, Judged user, String purpose) {
    if (plugins.isEmpty() || !RoomyPools.narrow(user, region, capacity).mayRunOn(pool)) {
      return;
    }
    Agent nearest =
        plugins.stream()
            .filter(one -> !reach.repellingTaints(one.judged(), pool).isEmpty())
            .findFirst()
            .or(
                () ->
                    plugins.stream()
                        .filter(
                            one ->
                                !reach.taintsInTheWay(one.judged(), pool).isEmpty()
                                    && !one.judged().idle())
                        .findFirst())
            .or(() -> plugins.stream().filter(one -> !poolsOf(one.judged()).isEmpty()).findFirst())
            .orElse(plugins.get(0));
    missed
        .computeIfAbsent(nearest, key -> new TreeMap<>())
        .computeIfAbsent(pool, key -> new TreeMap<>())
        .computeIfAbsent(purpose, key -> new TreeSet<>())
        .add(user.placed().toString());
  }

  private void reportNeeded(
      Agent agent, SortedMap<Integer, SortedMap<String, SortedSet<String>>> pools) {
    pools.forEach(
        (index, needs) -> {
          RegionPool pool = region.pools().get(index);
          List<Taint> taints = reach.taintsInTheWay(agent.judged(), index);
          Diagnostic error =
              Diagnostic.of(
                      Code.AGENT_NEEDED,
                      pool.declared().position(),
                      "it is kept off "
                          + (agent.judged().mayRunOn(index) ? "some nodes of pool " : "pool ")
                          + pool.name()
                          + ", where workloads need it",
                      taints.isEmpty()
                          ? "Widen what it selects, or keep those workloads off the pool."
                          : reach.tolerationRule(agent.judged(), pool.name(), taints))
                  .note(agent.judged().verdicts().get(index).reason());
          for (Map.Entry<String, SortedSet<String>> need : needs.entrySet()) {
            error = error.note(need.getKey() + ": " + Words.some(need.getValue(), 3));
          }
          findings.disprove(agent.judged(), error);
        });
  }

  /** Pullers have checks of their own, and a device plugin matters only where it is needed. */
  private void warnOfTaints(Agent agent) {
    Judged judged = agent.judged();
    if (judged.placed().platformRole().isPuller() || !judged.surelyHasPool()) {
      return;
    }
    List<RegionPool> pools = new ArrayList<>();
    Set<Taint> taints = new LinkedHashSet<>();
    for (int pool = 0; pool < region.pools().size(); pool++) {
      boolean reported = missed.containsKey(agent) && missed.get(agent).containsKey(pool);
      List<Taint> repelling = reported ? List.of() : reach.repellingTaints(judged, pool);
      if (!repelling.isEmpty() && isInUse(pool)) {
        pools.add(region.pools().get(pool));
        taints.addAll(repelling);
      }
    }
    if (!pools.isEmpty() && !agent.isDevicePlugin()) {
      findings.report(
          judged,
          Diagnostic.of(
                  Code.AGENT_MISSES_POOL,
                  pools.get(0).declared().position(),
                  "a taint keeps this node agent off "
                      + (pools.size() == 1 ? "pool " : "pools ")
                      + Words.some(pools.stream().map(RegionPool::name).toList(), 5)
                      + ", where other workloads run",
                  reach.tolerationRule(judged, "tainted-nodes", taints))
              .note(
                  "it does not tolerate "
                      + Words.some(taints.stream().map(Taint::toString).toList(), 5)));
    }
  }

  private boolean isInUse(int pool) {
    for (Judged judged : region.workloads()) {
      if (!judged.placed().workload().isDaemon() && runsOn(judged, pool)) {
        return true;
      }
    }
    return false;
  }

  private List<Integer> poolsOf(Judged judged) {
    return IntStream.range(0, region.pools().size())
        .filter(pool -> runsOn(judged, pool))
        .boxed()
        .toList();
  }

  private static boolean runsOn(Judged judged, int pool) {
    return judged.mayRunOn(pool)
        && !judged.verdicts().get(pool).isDoubtful()
        && !judged.placed().workload().isDormant();
  }
}
