package berth.compile.check.capacity;

import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.check.NodeAgents;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Term;
import berth.model.scheduling.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The room on one region's nodes, once the DaemonSets have theirs. */
public final class Capacity {
  private final JudgedRegion region;
  private final Demands demands;
  private final List<Judged> agents = new ArrayList<>();
  private final Map<Integer, List<NodeRoom>> rooms = new HashMap<>();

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
      List<NodeRoom> rooms = judged.mayRunOn(i) ? roomsFor(judged, i) : List.of();
      if (!rooms.isEmpty()
          && rooms.stream().noneMatch(room -> room.allocatable().isEmpty())
          && demand(judged).refusals().isEmpty()) {
        seats.put(
            region.pools().get(i).name(), SeatCount.of(judged, i, demand(judged), rooms, pool(i)));
      }
    }
    return seats;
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

  /** A room for each of the pool's machine types that the workload's selectors accept. */
  List<NodeRoom> roomsFor(Judged judged, int pool) {
    List<NodeRoom> all =
        judged.placed().workload().isDaemon()
            ? rooms(pool, judged)
            : rooms.computeIfAbsent(pool, index -> rooms(index, judged));
    List<NodeRoom> accepted = new ArrayList<>();
    for (NodeRoom room : all) {
      if (accepts(judged, room.type())) {
        accepted.add(room);
      }
    }
    return accepted;
  }

  /** Whether the pool's nodes have some of a resource; empty if that is unknown. */
  public Optional<Boolean> offers(int pool, String resource) {
    PoolSize size = pool(pool).size();
    boolean unknown = false;
    for (String type : types(size)) {
      Span amount = allocatable(size, type).get(resource);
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

  private static List<String> types(PoolSize size) {
    return size.instanceTypes().isEmpty() ? List.of("") : size.instanceTypes();
  }

  private List<NodeRoom> rooms(int pool, Judged besides) {
    PoolSize size = pool(pool).size();
    List<NodeRoom> all = new ArrayList<>();
    for (String type : types(size)) {
      Map<String, Span> taken = new HashMap<>();
      size.reserved().forEach((resource, amount) -> taken.put(resource, Span.exactly(amount)));
      NodeRoom empty = new NodeRoom(type, allocatable(size, type), taken, true);
      all.add(empty.allocatable().isEmpty() ? empty : withAgents(empty, pool, besides));
    }
    return all;
  }

  private NodeRoom withAgents(NodeRoom empty, int pool, Judged besides) {
    Map<String, Span> taken = new HashMap<>(empty.taken());
    boolean whole = true;
    for (Judged agent : agents) {
      if (agent.placed().workload().equals(besides.placed().workload())
          || !agent.mayRunOn(pool)
          || !accepts(agent, empty.type())
          || isForOtherSystem(agent.verdicts().get(pool))) {
        continue;
      }
      Demand demand = demand(agent);
      // One that cannot run has its own error, and takes nothing.
      if (demand.refusals().isEmpty() && !empty.isTooSmall(demand)) {
        boolean sure = isOnEveryNode(agent.verdicts().get(pool));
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

  private static Map<String, Span> allocatable(PoolSize size, String type) {
    Map<String, Span> amounts = new HashMap<>();
    if (!type.isEmpty()) {
      amounts.putAll(InstanceTypes.estimate(type));
    }
    size.allocatable().forEach((resource, amount) -> amounts.put(resource, Span.exactly(amount)));
    if (!amounts.isEmpty()) {
      amounts.putIfAbsent(Quantities.PODS, Span.exactly(InstanceTypes.USUAL_PODS));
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
