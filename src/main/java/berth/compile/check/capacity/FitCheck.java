package berth.compile.check.capacity;

import berth.compile.check.Findings;
import berth.compile.check.ImportedPools;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Quantities;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds each pod's requests against what the nodes of its pools have left. */
public final class FitCheck {
  private static final int MOST_NOTES = 20;
  private static final String MEASURE =
      "Give the pool `allocatable`, from `kubectl get node NAME -o"
          + " jsonpath='{.status.allocatable}'`, or ask for less.";

  private final List<RegionPool> pools;

  private FitCheck(List<RegionPool> pools) {
    this.pools = pools;
  }

  public static void check(JudgedRegion region, Capacity capacity, Findings findings) {
    FitCheck check = new FitCheck(region.pools());
    for (Judged judged : region.workloads()) {
      Workload workload = judged.placed().workload();
      if (judged.verdicts().isEmpty() || workload.isDormant()) {
        continue;
      }
      Demand demand = capacity.demand(judged);
      for (Diagnostic refusal : demand.refusals()) {
        findings.disprove(judged, refusal.orAt(workload.position()));
      }
      List<NodeOption> options = new ArrayList<>();
      for (int i = 0; i < region.pools().size(); i++) {
        options.addAll(capacity.options(judged, i));
      }
      options = roomiest(options, demand);
      for (NodeOption option : options) {
        noteGaps(judged, demand, option, findings);
      }
      if (!demand.refusals().isEmpty()) {
        continue;
      }
      if (workload.isDaemon()) {
        check.checkEvery(judged, demand, options, findings);
      } else {
        check.checkSome(judged, demand, options, findings);
      }
    }
  }

  /** Of a pool whose nodes are built to fit, only the best option counts; and the best sure one. */
  private static List<NodeOption> roomiest(List<NodeOption> options, Demand demand) {
    List<NodeOption> kept = new ArrayList<>();
    Map<String, NodeOption> best = new LinkedHashMap<>();
    Map<String, Double> shares = new HashMap<>();
    for (NodeOption option : options) {
      if (!option.isBuiltToFit()) {
        kept.add(option);
        continue;
      }
      String sort = option.pool().name() + " " + option.verdict().isDoubtful();
      double share = option.room().share(demand);
      if (share > shares.getOrDefault(sort, -1.0)) {
        shares.put(sort, share);
        best.put(sort, option);
      }
    }
    kept.addAll(best.values());
    return kept;
  }

  private static void noteGaps(Judged judged, Demand demand, NodeOption option, Findings findings) {
    NodeRoom room = option.room();
    if (room.allocatable().isEmpty()) {
      findings.noData("pools without a size", option.pool().name());
      return;
    }
    for (String resource : room.unknown(demand)) {
      findings.noData("pools without a figure for " + resource, option.pool().name());
    }
    if (!demand.whole()) {
      findings.noData("workloads with unknown requests", judged.placed().toString());
    }
  }

  /** A DaemonSet has a pod on each node, so each must have room. */
  private void checkEvery(
      Judged judged, Demand demand, List<NodeOption> options, Findings findings) {
    List<NodeOption> small = new ArrayList<>();
    List<NodeOption> doubtful = new ArrayList<>();
    for (NodeOption option : options) {
      if (Capacity.isOnEveryNode(option.verdict()) && option.room().mayBeTooSmall(demand)) {
        (option.room().isTooSmall(demand) ? small : doubtful).add(option);
      }
    }
    if (!small.isEmpty()) {
      report(
          judged,
          demand,
          small,
          Code.DOES_NOT_FIT,
          "it does not fit every node that it selects",
          findings);
    } else if (!doubtful.isEmpty()) {
      report(
          judged,
          demand,
          doubtful,
          Code.MAY_NOT_FIT,
          "it may not fit every node that it selects",
          findings);
    }
  }

  private void checkSome(
      Judged judged, Demand demand, List<NodeOption> options, Findings findings) {
    boolean mayFit = false;
    NodeOption assumed = null;
    for (NodeOption option : options) {
      if (!option.room().mayBeTooSmall(demand)) {
        // With only assumed pools, it has that warning already.
        if (!option.verdict().isDoubtful()
            || options.stream().allMatch(one -> one.verdict().isDoubtful())) {
          return;
        }
        assumed = option;
      }
      mayFit |= !option.room().isTooSmall(demand);
    }
    if (assumed != null) {
      findings.disprove(
          judged,
          Diagnostic.of(
              Code.ASSUMED_POOL,
              assumed.pool().declared().position(),
              "it has room only on pool "
                  + assumed.pool().name()
                  + ", "
                  + assumed.verdict().reason(),
              "Declare the label on that pool, or ask for less."));
    } else if (mayFit) {
      report(
          judged, demand, options, Code.MAY_NOT_FIT, "it may fit no node of its pools", findings);
    } else if (!options.isEmpty()) {
      report(judged, demand, options, Code.DOES_NOT_FIT, "it fits no node of its pools", findings);
    }
  }

  private void report(
      Judged judged,
      Demand demand,
      List<NodeOption> options,
      Code code,
      String message,
      Findings findings) {
    boolean sure = code == Code.DOES_NOT_FIT;
    List<String> notes = new ArrayList<>();
    boolean estimated = false;
    for (NodeOption option : options) {
      for (Map.Entry<String, Span> copies : option.room().copies(demand).entrySet()) {
        Span count = copies.getValue();
        if (count.high() == 0 || (count.low() == 0 && !option.room().isTooSmall(demand))) {
          notes.add(shortfall(option, demand, copies.getKey()));
          estimated |= count.high() > 0 && !option.isMeasured(copies.getKey());
        }
      }
    }
    Diagnostic finding =
        Diagnostic.of(
            code,
            options.get(0).pool().declared().position(),
            message + (sure ? ", so its pods would stay Pending" : ""),
            sure
                ? "Ask for less, or send it to a pool with larger nodes."
                : estimated
                    ? MEASURE
                    : "Ask for less, or declare the pool so that each DaemonSet selects all of it"
                        + " or none.");
    for (String note : notes.subList(0, Math.min(notes.size(), MOST_NOTES))) {
      finding = finding.note(note);
    }
    if (notes.size() > MOST_NOTES) {
      finding = finding.note("and " + (notes.size() - MOST_NOTES) + " more");
    }
    findings.disprove(judged, ImportedPools.withWayOut(finding, pools));
  }

  private static String shortfall(NodeOption option, Demand demand, String resource) {
    NodeRoom room = option.room();
    Span taken = room.taken(resource);

    return "pool %s%s: it requests %s %s, and a node has %s%s%s"
        .formatted(
            option.pool().name(),
            room.type().isEmpty()
                ? ""
                : " (" + (option.isBuiltToFit() ? "at best " : "") + room.type() + ")",
            resource,
            Quantities.format(resource, demand.requests().getOrDefault(resource, 0L)),
            option.isMeasured(resource) ? "" : "an estimated ",
            room.left(resource).orElseThrow().format(resource),
            taken.high() == 0 ? "" : " left, after " + taken.format(resource) + " for DaemonSets");
  }
}
