package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.inventory.CloudLabels;
import berth.model.policy.Glob;
import berth.model.policy.Provenance.Kind;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Term;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.List;
import java.util.Optional;

/** Tells where the files that define a region's pools do not show all of its nodes. */
public final class ImportedPools {
  static final String OTHER_NODES =
      "Name their file under `poolsFrom`, or declare them under `spec.pools`. `ignorePools:"
          + " [\"*\"]` leaves the NodePools out.";

  private ImportedPools() {}

  static void check(JudgedRegion region, Findings findings) {
    for (RegionPool pool : region.pools()) {
      for (String gap : pool.declared().provenance().gaps()) {
        findings.noData(gap, pool.name());
      }
    }
    if (areAllDeployed(region.pools())) {
      findings.noData("regions of whose nodes only Karpenter's are known", region.region().name());
    }
    for (Judged judged : region.workloads()) {
      Optional<Node> profile = fargateSelector(judged.placed(), region.pools());
      if (profile.isPresent() && !judged.placed().workload().isDormant()) {
        findings.disprove(
            judged,
            Diagnostic.of(
                Code.UNSEEN_PLACEMENT,
                profile.get().position(),
                "a Fargate profile takes its pods, and berth does not judge Fargate",
                "Narrow the profile if it should run on a node group, or accept the finding."));
      }
    }
  }

  /** Whether the region has pools only because it deploys NodePools. */
  private static boolean areAllDeployed(List<RegionPool> pools) {
    for (RegionPool pool : pools) {
      if (pool.declared().provenance().kind() != Kind.DEPLOYED_NODE_POOL) {
        return false;
      }
    }
    return !pools.isEmpty();
  }

  /** A finding about a pod with no place, and what to do if it has one that berth does not know. */
  public static Diagnostic withWayOut(Diagnostic finding, List<RegionPool> pools) {
    return areAllDeployed(pools)
        ? finding.note(
            "berth knows only the NodePools that the region deploys. Does it have other nodes? "
                + OTHER_NODES)
        : finding;
  }

  /** Whether it keeps off Karpenter's nodes, as Karpenter itself does, and no others are known. */
  static boolean needsOtherNodes(Placed placed, List<RegionPool> pools) {
    List<Term> terms = placed.workload().placement().required().terms();
    return !terms.isEmpty()
        && pools.stream().allMatch(pool -> pool.declared().provenance().kind().isKarpenter())
        && terms.stream()
            .allMatch(
                term ->
                    term.labels().stream()
                        .anyMatch(
                            one ->
                                one.key().equals(CloudLabels.NODE_POOL)
                                    && one.operator().equals(Requirement.DOES_NOT_EXIST)));
  }

  /** EKS hands the pods that one selects to another scheduler, whatever their placement. */
  static Optional<Node> fargateSelector(Placed placed, List<RegionPool> pools) {
    Workload workload = placed.workload();
    for (RegionPool pool : workload.isDaemon() ? List.<RegionPool>of() : pools) {
      for (Node selector : pool.declared().provenance().fargate()) {
        if (Glob.read(selector.get("namespace")).matches(workload.id().namespaceOrDefault())
            && selector.get("labels").keys().stream()
                .allMatch(
                    key ->
                        workload.labels().entrySet().stream()
                            .anyMatch(
                                label ->
                                    Glob.read(key).matches(label.getKey())
                                        && Glob.read(selector.get("labels", key.written()))
                                            .matches(label.getValue())))) {
          return Optional.of(selector);
        }
      }
    }
    return Optional.empty();
  }
}
