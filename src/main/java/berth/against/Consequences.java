package berth.against;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.Seats;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** What the files' pools do to a region's workloads, beyond what the declared ones do. */
final class Consequences {
  private final RegionPlan declared;
  private final List<ActualPool> pools;
  private final Judgement baseline;
  private final Judgement judgement;
  private final Capacity capacity;
  private final Set<String> unproved = new HashSet<>();

  Consequences(RegionPlan declared, List<ActualPool> pools) {
    this.declared = declared;
    this.pools = pools;
    this.baseline =
        Judgement.of(
            declared,
            declared.gating().pools().stream().map(RegionPool::declared).toList(),
            Set.of());
    this.judgement =
        Judgement.of(declared, pools.stream().map(ActualPool::pool).toList(), baseline.lacking());
    this.capacity = new Capacity(judgement.plan().judged());
  }

  /** Returns the plan as judged on the files' pools. {@code files} names those. */
  RegionPlan report(String files, Diagnostics diagnostics) {
    Set<String> mayBeSaved = new HashSet<>();
    List<Judged> before = declared.workloads();
    List<Judged> after = judgement.plan().workloads();
    for (int i = 0; i < after.size(); i++) {
      if (!after.get(i).verdicts().isEmpty()
          && !after.get(i).placed().workload().isDormant()
          && !after.get(i).idle()) {
        checkEviction(before.get(i), after.get(i), diagnostics);
        if (checkUnknowns(after.get(i), diagnostics)) {
          mayBeSaved.add(after.get(i).placed().toString());
        }
      }
    }
    for (Diagnostic finding : judgement.beyond(baseline)) {
      if (!finding.isError() || Collections.disjoint(finding.workloads(), mayBeSaved)) {
        diagnostics.add(
            finding.note(
                "judged on the pools of "
                    + files
                    + ", with the placement that the declared pools give"));
      }
    }
    RegionPlan plan =
        judgement
            .plan()
            .leavingOut(
                app ->
                    app.workloads().stream()
                        .filter(one -> unproved.contains(one.placed().subject().key()))
                        .map(one -> one.placed().workload())
                        .toList());
    pools.stream()
        .filter(pool -> !pool.unknown().isEmpty())
        .forEach(
            pool ->
                plan.unjudged()
                    .computeIfAbsent("pools with values not yet known", sort -> new TreeSet<>())
                    .add(pool.pool().name()));
    return plan;
  }

  /** Pods that are running there go, even if another pool would take their successors. */
  private void checkEviction(Judged before, Judged after, Diagnostics diagnostics) {
    for (int i = 0; i < pools.size(); i++) {
      Counterpart counterpart = pools.get(i).counterpart();
      int was = counterpart.declared().map(declared.gating().pools()::indexOf).orElse(-1);
      Nodeset nodes = judgement.plan().gating().pools().get(i).open();
      if (was < 0 || !before.mayRunOn(was) || !after.judge(nodes.untainted()).mayRun()) {
        continue;
      }
      for (Taint taint : nodes.taints()) {
        if (!declared.gating().pools().get(was).open().taints().contains(taint)
            && evicts(taint, after)) {
          unproved.add(after.placed().subject().key());
          diagnostics.add(
              Diagnostic.of(
                      Code.EVICTED,
                      pools.get(i).pool().position(),
                      "its pods on pool "
                          + counterpart.name()
                          + " would be evicted by the taint "
                          + taint
                          + " that "
                          + counterpart.file()
                          + " has",
                      "Leave the taint off. Or first give the workload its toleration, or send it"
                          + " to another pool, and deploy that.")
                  .concerning(after.placed().toString()));
        }
      }
    }
  }

  /** Eviction goes by the first toleration that matches, and a timed one only puts it off. */
  static boolean evicts(Taint taint, Judged judged) {
    return taint.effect().equals(Taint.NO_EXECUTE)
        && judged.admission().outcomes().get(0).pod().tolerations().stream()
            .filter(one -> one.tolerates(taint))
            .findFirst()
            .map(one -> one.seconds() != null)
            .orElse(true);
  }

  /** Returns whether a pool that refuses it on its declared values may yet take it. */
  private boolean checkUnknowns(Judged judged, Diagnostics diagnostics) {
    List<ActualPool> doubtful = new ArrayList<>();
    boolean mayBeSaved = false;
    for (int i = 0; i < pools.size(); i++) {
      ActualPool pool = pools.get(i);
      if (!judged.mayRunOn(i)) {
        if (pool.mayTurnOutToTake(
            judged, judgement.plan().gating().pools().get(i).open().taints())) {
          mayBeSaved = true;
          doubtful.add(pool);
        }
      } else if (pool.isInDoubtFor(judged)) {
        doubtful.add(pool);
      }
    }
    if (doubtful.isEmpty()
        || IntStream.range(0, pools.size())
            .anyMatch(i -> !doubtful.contains(pools.get(i)) && surelyTakes(i, judged))) {
      return false;
    }
    unproved.add(judged.placed().subject().key());
    Diagnostic warning =
        Diagnostic.of(
            Code.NOT_YET_KNOWN,
            doubtful.get(0).pool().position(),
            "whether it has a pool hangs on what berth cannot know yet",
            "Check again once that is known: against the state after the apply, or against the"
                + " nodes.");
    for (ActualPool pool : doubtful) {
      warning =
          warning.note(
              "pool "
                  + pool.pool().name()
                  + ": "
                  + pool.counterpart().file()
                  + " leaves open "
                  + pool.unknown());
    }
    diagnostics.add(warning.concerning(judged.placed().toString()));
    return mayBeSaved;
  }

  private boolean surelyTakes(int pool, Judged judged) {
    Seats seats = capacity.seats(judged).get(pools.get(pool).pool().name());
    return judged.verdicts().get(pool).isSure()
        && (seats == null || seats.perNode().orElse(seats.perNodeAtMost()) > 0);
  }
}
