package berth.against;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.DeployedObjects.Deployed;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.inventory.input.ClusterFiles;
import berth.inventory.input.PoolDefinitions;
import berth.model.policy.Region;
import berth.yaml.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;

/**
 * What comparing one region came to.
 *
 * @param plan as judged on the files' pools
 * @param strays how many of the pods are of no workload of the region
 */
record ComparedRegion(RegionPlan plan, List<ComparedPool> pools, int nodes, int pods, int strays) {
  /** {@code taken} is what the DaemonSets outside the plan take of each node. */
  record ComparedPool(
      Counterpart counterpart, List<String> differences, SortedMap<String, Long> taken) {
    String state() {
      if (counterpart.status() == Counterpart.Status.UNSEEN) {
        return "unseen";
      }
      return counterpart.declared().isEmpty()
          ? "undeclared"
          : counterpart.isGone() ? "gone" : differences.isEmpty() ? "same" : "different";
    }
  }

  static ComparedRegion of(
      Region written,
      RegionPlan declared,
      ClusterFiles files,
      List<PoolDefinitions> definitions,
      Instant now,
      Diagnostics diagnostics) {
    RegionKeys keys = RegionKeys.of(declared);
    Position at = declared.region().position();
    RunningPods running = new RunningPods(declared, files.pods());
    StrayPods strays = new StrayPods(declared, keys, running.strays());
    Measurements measurements = new Measurements(files.nodes(), strays.takenByNode());
    List<Node> nodeClasses =
        new ArrayList<>(
            declared.judged().objects().ofKind("karpenter.k8s.aws", "EC2NodeClass").stream()
                .map(Deployed::node)
                .toList());
    nodeClasses.addAll(written.poolSources().documents());
    List<Counterpart> counterparts =
        new Counterparts(
                written, declared.gating().pools(), nodeClasses, keys, definitions, files.nodes())
            .list().stream().map(measurements::addTo).toList();

    PoolDifferences differences = new PoolDifferences(declared.region(), keys, diagnostics);
    List<ComparedPool> compared = new ArrayList<>();
    List<ActualPool> actual = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Counterpart counterpart : counterparts) {
      SortedMap<String, Long> taken = measurements.takenOf(counterpart);
      compared.add(new ComparedPool(counterpart, differences.report(counterpart), taken));
      ActualPool.of(counterpart, keys, at, names)
          .forEach(pool -> actual.add(pool.found().isPresent() ? pool : pool.reserving(taken)));
    }
    RegionPlan plan =
        new Consequences(declared, actual).report(Words.some(files.names(), 3), diagnostics);

    if (!files.pods().isEmpty()) {
      Set<String> differing =
          compared.stream()
              .filter(pool -> !pool.differences().isEmpty())
              .map(pool -> pool.counterpart().name())
              .collect(Collectors.toSet());
      strays.check(plan.judged(), counterparts, actual, differing, diagnostics);
      running.check(diagnostics);
      ClosedNodes.check(counterparts, files, running.pullers(), keys, at, now, diagnostics);
    }
    return new ComparedRegion(
        plan, compared, files.nodes().size(), files.pods().size(), running.strays().size());
  }
}
