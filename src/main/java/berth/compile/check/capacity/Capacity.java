package berth.compile.check.capacity;

import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.check.NodeAgents;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Machine;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Term;
import berth.model.scheduling.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The room on one region's nodes, once the DaemonSets have theirs. */
public final class Capacity {
  private static final Verdict OTHER_TYPE = Verdict.refusal("it selects another machine type");

  private final JudgedRegion region;
  private final Demands demands;
  private final List<Judged> agents = new ArrayList<>();
  private final Map<Integer, List<NodeRoom>> rooms = new HashMap<>();
  private final IdentityHashMap<Judged, Map<Integer, List<Verdict>>> verdicts =
      new IdentityHashMap<>();

  public Capacity(JudgedRegion region) {
    this.region = region;
    this.demands = new Demands(region);
    for (Judged judged : region.workloads()) {
      if (NodeAgents.isAgent(judged)) {
        agents.add(judged);
      }
    }
  }

  /** By pool, in the region's order, for the pools that admit it and have a size. */
  public Map<String, Seats> seats(Judged judged) {
    Map<String, Seats> seats = new LinkedHashMap<>();
    for (int i = 0; i < judged.verdicts().size(); i++) {
      List<NodeRoom> rooms = roomsFor(judged, i);
      if (!rooms.isEmpty()
          && rooms.stream().noneMatch(room -> room.allocatable().isEmpty())
          && demand(judged).refusals().isEmpty()) {
        seats.put(
            region.pools().get(i).name(), SeatCount.of(judged, i, demand(judged), rooms, pool(i)));
      }
    }
    return seats;
  }

  /** Those of the pool's nodes on which the workload's seats are counted. */
  List<NodeRoom> roomsFor(Judged judged, int pool) {
    List<NodeRoom> rooms = new ArrayList<>();
    for (NodeOption option : options(judged, pool)) {
      if (!option.isBuiltToFit() || !option.room().mayBeTooSmall(demand(judged))) {
        rooms.add(option.room());
      }
    }
    return rooms;
  }

  /** As the scheduler counts them, in its units; empty unless berth sees them all. */
  public Optional<SortedMap<String, Long>> requests(Judged judged) {
    Demand demand = demand(judged);
    SortedMap<String, Long> requests = new TreeMap<>(demand.requests());
    requests.remove(Quantities.PODS);
    return demand.whole() ? Optional.of(requests) : Optional.empty();
  }

  /** False if it surely asks for none of the resource, as with a limit of zero. */
  public boolean mayRequest(Judged judged, String resource) {
    return !demand(judged).whole() || demand(judged).requests().containsKey(resource);
  }

  Demand demand(Judged judged) {
    return demands.of(judged);
  }

  /** The resources that it is known to ask for. */
  public Set<String> requested(Judged judged) {
    return demand(judged).requests().keySet();
  }

  /** One for each of the pool's machine types that the workload's selectors accept. */
  List<NodeOption> options(Judged judged, int pool) {
    if (!judged.mayRunOn(pool)) {
      return List.of();
    }
    List<NodeRoom> all =
        judged.placed().workload().isDaemon()
            ? rooms(pool, judged)
            : rooms.computeIfAbsent(pool, index -> rooms(index, judged));
    List<Verdict> verdicts = verdictsByType(judged, pool);
    List<NodeOption> accepted = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      if (verdicts.get(i).mayRun()) {
        accepted.add(new NodeOption(region.pools().get(pool), verdicts.get(i), all.get(i)));
      }
    }
    return accepted;
  }

  /** In the order of {@link #types}. */
  private List<Verdict> verdictsByType(Judged judged, int pool) {
    return verdicts
        .computeIfAbsent(judged, key -> new HashMap<>())
        .computeIfAbsent(
            pool,
            index -> {
              Nodeset nodes = region.pools().get(index).open();
              Provisioning provisioning = nodes.provisioning();
              Verdict whole = judged.verdicts().get(index);
              if (provisioning.machines().isEmpty()) {
                return types(index).stream()
                    .map(type -> accepts(judged, type) ? whole : OTHER_TYPE)
                    .toList();
              }
              boolean tellsApart =
                  judged.labelKeys().stream()
                      .map(provisioning::usualKey)
                      .anyMatch(provisioning.machineKeys()::contains);
              return tellsApart && !whole.hangsOnAdmission()
                  ? provisioning.machines().stream()
                      .map(machine -> judged.judge(nodes.of(List.of(machine))))
                      .toList()
                  : Collections.nCopies(provisioning.machines().size(), whole);
            });
  }

  /** Whether the pool's nodes have some of a resource; empty if that is unknown. */
  public Optional<Boolean> offers(int pool, String resource) {
    boolean unknown = false;
    for (String type : types(pool)) {
      Span amount = allocatable(pool(pool), type).get(resource);
      if (amount != null && amount.low() > 0) {
        return Optional.of(true);
      }
      unknown |= amount == null;
    }
    return unknown ? Optional.empty() : Optional.of(false);
  }

  private Pool pool(int index) {
    return region.pools().get(index).declared();
  }

  /** A type that is unknown has the empty name. */
  private List<String> types(int pool) {
    List<Machine> machines = pool(pool).nodes().provisioning().machines();
    List<String> named = pool(pool).size().instanceTypes();
    return !machines.isEmpty()
        ? machines.stream().map(Machine::type).toList()
        : named.isEmpty() ? List.of("") : named;
  }

  private List<NodeRoom> rooms(int pool, Judged besides) {
    Map<String, Span> reserved = new HashMap<>();
    pool(pool)
        .size()
        .reserved()
        .forEach((resource, amount) -> reserved.put(resource, Span.exactly(amount)));
    List<NodeRoom> all = new ArrayList<>();
    for (String type : types(pool)) {
      NodeRoom empty = new NodeRoom(type, allocatable(pool(pool), type), reserved, true);
      all.add(empty.allocatable().isEmpty() ? empty : withAgents(empty, pool, all.size(), besides));
    }
    return all;
  }

  private NodeRoom withAgents(NodeRoom empty, int pool, int type, Judged besides) {
    Map<String, Span> taken = new HashMap<>(empty.taken());
    boolean whole = true;
    for (Judged agent : agents) {
      if (agent.placed().workload().equals(besides.placed().workload()) || !agent.mayRunOn(pool)) {
        continue;
      }
      Verdict verdict = verdictsByType(agent, pool).get(type);
      Demand demand = demand(agent);
      // One that cannot run has its own error, and takes nothing. Karpenter passes over such a
      // type.
      if (verdict.mayRun()
          && !isForOtherSystem(verdict)
          && demand.refusals().isEmpty()
          && (pool(pool).nodes().provisioning().toOrder() || !empty.isTooSmall(demand))) {
        boolean sure = isOnEveryNode(verdict);
        whole &= demand.whole();
        demand
            .requests()
            .forEach(
                (name, each) -> taken.merge(name, new Span(sure ? each : 0, each), Span::plus));
      }
    }
    return new NodeRoom(empty.type(), empty.allocatable(), taken, whole);
  }

  static boolean isOnEveryNode(Verdict verdict) {
    return verdict.mayRun() && !verdict.isDoubtful() && verdict.obstacles().isEmpty();
  }

  /** A pool that does not say so is taken to run Linux. */
  private static boolean isForOtherSystem(Verdict verdict) {
    return verdict.assumed().stream().anyMatch(one -> one.contains("kubernetes.io/os=windows"));
  }

  private static Map<String, Span> allocatable(Pool pool, String type) {
    PoolSize size = pool.size();
    Map<String, Span> amounts = new HashMap<>();
    if (!type.isEmpty()) {
      amounts.putAll(SizeEstimate.of(type, size.kubelet(), pool.nodes().provisioning().toOrder()));
    }
    size.allocatable().forEach((resource, amount) -> amounts.put(resource, Span.exactly(amount)));
    if (!amounts.isEmpty()) {
      amounts.putIfAbsent(Quantities.PODS, Span.exactly(SizeEstimate.USUAL_PODS));
    }
    return amounts;
  }

  private static boolean accepts(Judged judged, String type) {
    Placement placement = judged.placed().placement();
    if (type.isEmpty()) {
      return true;
    }
    if (!placement.nodeSelector().getOrDefault(PoolSize.TYPE_LABEL, type).equals(type)) {
      return false;
    }
    for (Term term : placement.required().terms()) {
      if (term.labels().stream()
          .allMatch(one -> !one.key().equals(PoolSize.TYPE_LABEL) || one.accepts(type))) {
        return true;
      }
    }
    return placement.required().isEmpty();
  }
}
