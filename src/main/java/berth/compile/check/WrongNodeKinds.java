package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.RequiredAffinity;
import java.util.ArrayList;
import java.util.List;

/** Warns of nodes that the scheduler would pick, and that cannot run the pod. */
final class WrongNodeKinds {
  private static final String COMPUTE_TYPE = "eks.amazonaws.com/compute-type";
  private static final String WINDOWS = "windows";
  private static final String LINUX = "linux";

  private WrongNodeKinds() {}

  static void check(Judged judged, JudgedRegion region, Findings findings) {
    checkSystem(judged, region, findings);
    List<RegionPool> fargate =
        judged.pod().daemon() ? reached(judged, region, COMPUTE_TYPE, "fargate") : List.of();
    if (!fargate.isEmpty()) {
      findings.report(
          judged,
          Diagnostic.of(
              Code.WRONG_NODE_KIND,
              fargate.get(0).declared().position(),
              "Fargate runs no DaemonSets, so its pods on "
                  + names(fargate)
                  + " would stay Pending",
              "Give it, by a rule that names it, `nodeAffinity: {"
                  + RequiredAffinity.FIELD
                  + ": {nodeSelectorTerms: [{matchExpressions: [{key: "
                  + COMPUTE_TYPE
                  + ", operator: NotIn, values: [fargate]}]}]}}`."));
    }
  }

  /** The scheduler does not read {@code spec.os}; the kubelet does, and refuses the pod. */
  private static void checkSystem(Judged judged, JudgedRegion region, Findings findings) {
    String stated = judged.spec().get("os").get("name").text();
    boolean forWindows = stated.equals(WINDOWS);
    List<RegionPool> wrong = reached(judged, region, Nodeset.OS, forWindows ? LINUX : WINDOWS);
    if (wrong.isEmpty() || (stated.isEmpty() && isMeantForWindows(judged, region, wrong))) {
      return;
    }
    findings.disprove(
        judged,
        Diagnostic.of(
            Code.WRONG_NODE_KIND,
            wrong.get(0).declared().position(),
            "nothing keeps it off the "
                + (forWindows ? "Linux" : "Windows")
                + " nodes of "
                + names(wrong)
                + ", where "
                + (forWindows ? "Windows" : "Linux")
                + " containers cannot start",
            "Give it `nodeSelector: {"
                + Nodeset.OS
                + ": "
                + (forWindows ? WINDOWS : LINUX)
                + "}` by a rule, or taint those nodes."));
  }

  /**
   * It asks for Windows, is sent there, tolerates those nodes' taints by name, or has no others.
   */
  private static boolean isMeantForWindows(
      Judged judged, JudgedRegion region, List<RegionPool> windows) {
    Placed placed = judged.placed();
    return placed.workload().placement().names(Nodeset.OS, WINDOWS)
        || placed.placement().names(Nodeset.OS, WINDOWS)
        || (placed.pools().isPresent()
            && windows.stream()
                .allMatch(
                    pool ->
                        placed.pools().get().includes(pool)
                            && pool.open().valuesOf(Nodeset.OS).size() == 1))
        || placed.placement().tolerations().stream()
            .anyMatch(one -> one.value().equalsIgnoreCase(WINDOWS))
        || judged.reachable(region.pools(), List.of(Nodeset.OS)).stream()
            .allMatch(nodes -> nodes.valuesOf(Nodeset.OS).contains(WINDOWS));
  }

  private static List<RegionPool> reached(
      Judged judged, JudgedRegion region, String key, String value) {
    List<RegionPool> reached = new ArrayList<>();
    for (int i = 0; i < region.pools().size(); i++) {
      Nodeset nodes = region.pools().get(i).open();
      if (judged.mayRunOn(i)
          && nodes.valuesOf(key).contains(value)
          && judged.judge(nodes.where(key, value)).isSure()) {
        reached.add(region.pools().get(i));
      }
    }
    return reached;
  }

  private static String names(List<RegionPool> pools) {
    return String.join(", ", pools.stream().map(RegionPool::name).toList());
  }
}
