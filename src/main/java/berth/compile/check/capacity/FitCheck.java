package berth.compile.check.capacity;

import berth.compile.check.Findings;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Verdict;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Holds each pod's requests against what the nodes of its pools have left. */
public final class FitCheck {
  private static final String MEASURE =
      "Give the pool `allocatable`, from `kubectl get node NAME -o"
          + " jsonpath='{.status.allocatable}'`, or ask for less.";

  /** One sort of node that a workload may run on. */
  private record Option(RegionPool pool, Verdict verdict, NodeRoom room) {
    boolean isMeasured(String resource) {
      return pool.declared().size().allocatable().containsKey(resource);
    }
  }

  private FitCheck() {}

  public static void check(JudgedRegion region, Capacity capacity, Findings findings) {
    for (Judged judged : region.workloads()) {
      Workload workload = judged.placed().workload();
      if (judged.verdicts().isEmpty() || workload.isDormant()) {
        continue;
      }
      Demand demand = capacity.demand(judged);
      for (Diagnostic refusal : demand.refusals()) {
        findings.disprove(judged, refusal.orAt(workload.position()));
      }
      List<Option> options = new ArrayList<>();
      for (int i = 0; i < region.pools().size(); i++) {
        for (NodeRoom room :
            judged.mayRunOn(i) ? capacity.roomsFor(judged, i) : List.<NodeRoom>of()) {
          options.add(new Option(region.pools().get(i), judged.verdicts().get(i), room));
        }
      }
      for (Option option : options) {
        noteGaps(judged, demand, option, findings);
      }
      if (!demand.refusals().isEmpty()) {
        continue;
      }
      if (workload.isDaemon()) {
        checkEvery(judged, demand, options, findings);
      } else {
        checkSome(judged, demand, options, findings);
      }
    }
  }

  private static void noteGaps(Judged judged, Demand demand, Option option, Findings findings) {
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
  private static void checkEvery(
      Judged judged, Demand demand, List<Option> options, Findings findings) {
    List<Option> small = new ArrayList<>();
    List<Option> doubtful = new ArrayList<>();
    for (Option option : options) {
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

  private static void checkSome(
      Judged judged, Demand demand, List<Option> options, Findings findings) {
    boolean mayFit = false;
    Option assumed = null;
    for (Option option : options) {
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

  private static void report(
      Judged judged,
      Demand demand,
      List<Option> options,
      Code code,
      String message,
      Findings findings) {
    boolean sure = code == Code.DOES_NOT_FIT;
    List<String> notes = new ArrayList<>();
    boolean estimated = false;
    for (Option option : options) {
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
    for (String note : notes) {
      finding = finding.note(note);
    }
    findings.disprove(judged, finding);
  }

  private static String shortfall(Option option, Demand demand, String resource) {
    NodeRoom room = option.room();
    Span taken = room.taken(resource);

    return "pool %s%s: it requests %s %s, and a node has %s%s%s"
        .formatted(
            option.pool().name(),
            room.type().isEmpty() ? "" : " (" + room.type() + ")",
            resource,
            Quantities.format(resource, demand.requests().getOrDefault(resource, 0L)),
            option.isMeasured(resource) ? "" : "an estimated ",
            room.left(resource).orElseThrow().format(resource),
            taken.high() == 0 ? "" : " left, after " + taken.format(resource) + " for DaemonSets");
  }
}
