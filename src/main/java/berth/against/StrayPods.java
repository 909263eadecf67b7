package berth.against;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.Findings;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.FitCheck;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.ClusterPod;
import berth.inventory.cluster.ClusterPod.Template;
import berth.model.policy.Match.Subject;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The running pods that are of no workload of the region, judged as workloads are. */
final class StrayPods {
  private final RegionPlan declared;
  private final RegionKeys keys;
  private final Map<String, List<ClusterPod>> byNode = new HashMap<>();

  /** One for all the pods that are alike in what the checks read. */
  private final Map<List<Object>, Placed> workloads = new LinkedHashMap<>();

  private final IdentityHashMap<Template, Placed> byTemplate = new IdentityHashMap<>();

  StrayPods(RegionPlan declared, RegionKeys keys, List<ClusterPod> pods) {
    this.declared = declared;
    this.keys = keys;
    for (ClusterPod pod : pods) {
      if (!pod.node().isEmpty()) {
        byNode.computeIfAbsent(pod.node(), node -> new ArrayList<>()).add(pod);
        byTemplate.computeIfAbsent(
            pod.template(),
            one ->
                workloads.computeIfAbsent(
                    List.of(one.namespace(), one.isDaemon(), one.spec()),
                    key -> place(one, workloads.size())));
      }
    }
  }

  private static Placed place(Template template, int number) {
    Workload workload =
        new Workload(
            new WorkloadId("Pod", template.namespace(), "stray-" + number, ""),
            Map.of(),
            PlatformRole.NONE,
            Profile.NONE,
            Optional.of(Pod.read(template.spec(), template.isDaemon())),
            template.settings(),
            template.spec().position());
    return new Placed(
        new Subject("", workload, PlatformRole.NONE),
        workload.placement(),
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.empty());
  }

  private Judged judge(ClusterPod pod, JudgedRegion region, Map<Workload, Judged> known) {
    Placed placed = Objects.requireNonNull(byTemplate.get(pod.template()));
    return known.computeIfAbsent(
        placed.workload(),
        any -> Judged.of(placed, region.pools(), region.region(), region.objects()));
  }

  /** By node, what the DaemonSets and the static pods among them take of it. */
  Map<String, SortedMap<String, Long>> takenByNode() {
    Capacity capacity = new Capacity(declared.judged());
    Map<Workload, Judged> known = new HashMap<>();
    Map<String, SortedMap<String, Long>> taken = new HashMap<>();
    byNode.forEach(
        (node, pods) -> {
          for (ClusterPod pod : pods) {
            if (pod.template().isPerNode()) {
              SortedMap<String, Long> sum = taken.computeIfAbsent(node, any -> new TreeMap<>());
              sum.merge(Quantities.PODS, 1L, Long::sum);
              capacity
                  .requests(judge(pod, declared.judged(), known))
                  .ifPresent(
                      requests ->
                          requests.forEach(
                              (resource, amount) -> sum.merge(resource, amount, Long::sum)));
            }
          }
        });
    return taken;
  }

  /** {@code differing} names the pools that are not as declared. */
  void check(
      JudgedRegion region,
      List<Counterpart> counterparts,
      List<ActualPool> pools,
      Set<String> differing,
      Diagnostics diagnostics) {
    Map<Workload, Judged> known = new LinkedHashMap<>();
    byNode
        .values()
        .forEach(
            pods ->
                pods.stream()
                    .filter(pod -> !pod.template().isPerNode())
                    .forEach(pod -> judge(pod, region, known)));
    Set<String> tooLarge = tooLarge(region, known.values());
    for (Counterpart counterpart : counterparts) {
      boolean changed =
          counterpart.declared().isPresent() && differing.contains(counterpart.name());
      Position at =
          counterpart
              .declared()
              .map(pool -> pool.declared().position())
              .orElse(region.region().position());
      for (ClusterNode node : counterpart.nodes()) {
        List<Nodeset> future = futureOf(node, counterpart, pools);
        for (ClusterPod pod : byNode.getOrDefault(node.name(), List.of())) {
          Judged judged = judge(pod, region, known);
          boolean shrinks =
              counterpart.status() != Counterpart.Status.LIVE
                  && changed
                  && tooLarge.contains(judged.placed().toString());
          harm(pod, judged, future, shrinks, pools, region)
              .ifPresent(
                  harm ->
                      diagnostics.add(
                          Diagnostic.of(
                                  changed ? Code.POD_HURT : Code.STRAY_POD,
                                  at,
                                  "it runs on pool "
                                      + counterpart.name()
                                      + " outside the plan, and "
                                      + harm,
                                  "Change its placement in whatever makes it, or add that to the"
                                      + " region's apps."
                                      + (changed ? " Or leave the pool as it was declared." : ""))
                              .concerning("pod " + pod)));
        }
      }
    }
  }

  private static Optional<String> harm(
      ClusterPod pod,
      Judged judged,
      List<Nodeset> future,
      boolean tooLarge,
      List<ActualPool> pools,
      JudgedRegion region) {
    Optional<Taint> evicting =
        future.stream()
            .limit(1)
            .flatMap(node -> node.taints().stream())
            .filter(taint -> Consequences.evicts(taint, judged))
            .findFirst();
    if (evicting.isPresent()) {
      return Optional.of("the taint " + evicting.get() + " would evict it");
    }
    if (pod.template().isPerNode()
        || IntStream.range(0, pools.size())
            .anyMatch(
                i ->
                    !judged.mayRunOn(i)
                        && pools
                            .get(i)
                            .mayTurnOutToTake(judged, region.pools().get(i).open().taints()))) {
      return Optional.empty();
    }
    if (tooLarge) {
      return Optional.of("once it is replaced it would fit no node");
    }
    if (judged.verdicts().stream().anyMatch(Verdict::mayRun)
        || future.stream().anyMatch(node -> judged.judge(node).mayRun())) {
      return Optional.empty();
    }
    return Optional.of(
        "once it is replaced no pool would admit it: "
            + (future.isEmpty() ? "its own is gone" : judged.judge(future.get(0)).reason()));
  }

  /** The node as the files would have it. It keeps the labels that no pool declares. */
  private List<Nodeset> futureOf(
      ClusterNode node, Counterpart counterpart, List<ActualPool> pools) {
    if (counterpart.status() == Counterpart.Status.LIVE) {
      return List.of(new Nodeset(node.labelValues(), keys.lasting(node.taints())));
    }
    List<Nodeset> future = new ArrayList<>();
    for (ActualPool pool : pools) {
      if (pool.counterpart().name().equals(counterpart.name())) {
        SortedMap<String, List<String>> labels = node.labelValues();
        counterpart
            .declared()
            .ifPresent(before -> labels.keySet().removeAll(before.open().labels().keySet()));
        labels.putAll(pool.pool().nodes().labels());
        future.add(new Nodeset(labels, keys.lasting(pool.pool().nodes().taints())));
      }
    }
    return future;
  }

  /** The check's own words would show a pod's requests, so only its verdicts are taken. */
  private static Set<String> tooLarge(JudgedRegion region, Collection<Judged> strays) {
    Diagnostics found = new Diagnostics();
    FitCheck.check(
        new JudgedRegion(
            region.region(),
            region.pools(),
            List.copyOf(strays),
            region.objects(),
            region.sources()),
        new Capacity(region),
        new Findings(found));
    Set<String> names = new HashSet<>();
    found.forEach(
        (finding, scope) ->
            names.addAll(finding.code() == Code.DOES_NOT_FIT ? finding.workloads() : List.of()));
    return names;
  }
}
