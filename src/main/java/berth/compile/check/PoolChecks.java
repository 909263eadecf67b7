package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.compile.resolve.PoolChoice;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.model.scheduling.AdmittedPod;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Verdict;
import berth.model.workload.PlatformRole;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Checks that a workload has somewhere to run, and that it can go where its rule sends it. */
public final class PoolChecks {
  private PoolChecks() {}

  /** {@code app} is the policy's line to show when no rule is to blame. */
  public static void check(
      Judged judged, List<RegionPool> pools, Position app, Diagnostics diagnostics) {
    Placed placed = judged.placed();
    boolean unknownPool = placed.pools().isPresent() && placed.pools().get().pools().isEmpty();
    if (judged.verdicts().isEmpty()
        || unknownPool
        || placed.workload().isDormant()
        || judged.idle()
        || judged.admission().rejection().isPresent()) {
      return;
    }
    boolean sure = judged.surelyHasPool();
    Set<String> assumed = new TreeSet<>();
    for (Verdict verdict : judged.verdicts()) {
      assumed.addAll(verdict.assumed());
    }
    if (!sure && assumed.isEmpty()) {
      Diagnostic finding =
          ImportedPools.needsOtherNodes(placed, pools)
              ? Diagnostic.of(
                  Code.ASSUMED_POOL,
                  app,
                  "it keeps off Karpenter's nodes, and berth knows no others",
                  ImportedPools.OTHER_NODES)
              : ImportedPools.withWayOut(noPool(judged, pools, app), pools);
      diagnostics.add(finding.concerning(placed.toString()));
      return;
    }
    if (!sure && assumed.contains(Verdict.ADMISSION)) {
      diagnostics.add(hangsOnAdmission(judged, pools, app).concerning(placed.toString()));
    } else if (!sure) {
      diagnostics.add(
          Diagnostic.of(
                  Code.ASSUMED_POOL,
                  lineToBlame(placed, app),
                  "it has a pool only if "
                      + String.join(", ", assumed)
                      + " matches, which no pool declares",
                  "Declare the label on the pools that have it.")
              .concerning(placed.toString()));
    }
    if (placed.pools().isPresent()) {
      checkNamedPools(judged, placed.pools().get(), pools, diagnostics);
    }
  }

  private static Diagnostic hangsOnAdmission(Judged judged, List<RegionPool> pools, Position app) {
    Admission admission = judged.admission();
    if (!admission.unseen().isEmpty()) {
      return Diagnostic.of(
          Code.UNSEEN_PLACEMENT,
          app,
          "berth cannot see what " + admission.unseen() + " will add to its placement",
          "Keep that object in a base of the region, without variables; or accept the finding.");
    }
    Admission.Outcome outcome =
        admission.withoutPool(Judged.nodesOf(pools)).orElse(admission.outcomes().get(0));
    Diagnostic warning =
        Diagnostic.of(
            Code.ASSUMED_POOL,
            app,
            "it may have no pool if the admission plugin " + outcome.condition(),
            "Send it by a rule to a pool that its namespace's annotations allow, which holds either"
                + " way. If that is not how the cluster is set, accept the finding.");
    if (outcome.pod().rejection().isPresent()) {
      AdmittedPod.Rejection rejection = outcome.pod().rejection().get();
      return warning
          .note("the API server then refuses its pods: " + rejection.reason())
          .note(rejection.remedy());
    }
    for (RegionPool pool : pools) {
      warning =
          warning.note("pool " + pool.name() + ": " + outcome.pod().judge(pool.open()).reason());
    }
    return warning;
  }

  private static Diagnostic noPool(Judged judged, List<RegionPool> pools, Position app) {
    Optional<String> label = awaitedLabel(judged, pools);
    if (label.isPresent()) {
      return Diagnostic.of(
          Code.UNREACHABLE_POOL,
          app,
          "it selects the label " + label.get() + ", which no pool has, so it makes no pod",
          "Declare the label on the pools that have it. If the DaemonSet is meant to be idle,"
              + " accept the finding.");
    }
    // A DaemonSet makes no pod for a node that refuses it, and the gate's checks find any harm.
    boolean pulls =
        judged.placed().platformRole().isPuller() && judged.placed().workload().isDaemon();
    Diagnostic error =
        Diagnostic.of(
            pulls ? Code.UNREACHABLE_POOL : Code.NO_POOL,
            lineToBlame(judged.placed(), app),
            "no pool admits it, so "
                + (pulls ? "it pulls no images" : "its pods would stay Pending"),
            "Send it to a pool with a rule (`pools: [NAME]`), or correct what the pools declare."
                + " `berth explain` shows where each value comes from.");
    for (int i = 0; i < pools.size(); i++) {
      error = error.note("pool " + pools.get(i).name() + ": " + judged.verdicts().get(i).reason());
    }
    return error;
  }

  /** Charts ship DaemonSets that wait for a feature's label, as NVIDIA's does for MPS. */
  private static Optional<String> awaitedLabel(Judged judged, List<RegionPool> pools) {
    Placed placed = judged.placed();
    if (!placed.workload().isDaemon()
        || placed.platformRole() != PlatformRole.NONE
        || placed.pools().isPresent()) {
      return Optional.empty();
    }
    return placed.workload().placement().nodeSelector().keySet().stream()
        .filter(key -> placed.placement().nodeSelector().containsKey(key))
        .filter(
            key ->
                pools.stream()
                    .map(RegionPool::open)
                    .noneMatch(
                        nodes -> nodes.labels().containsKey(key) || nodes.mayHaveUndeclared(key)))
        .findFirst();
  }

  private static void checkNamedPools(
      Judged judged, PoolChoice choice, List<RegionPool> pools, Diagnostics diagnostics) {
    // A user's choice of machine is meant to rule out the other pools.
    if (!judged.placed().workload().profile().selector().isEmpty() && choice.pools().size() > 1) {
      return;
    }
    // Labels ask for any pool that has them, where names ask for each.
    if (!choice.rule().poolLabels().isEmpty()) {
      return;
    }
    for (int i = 0; i < pools.size(); i++) {
      if (!judged.mayRunOn(i) && choice.includes(pools.get(i))) {
        diagnostics.add(
            Diagnostic.of(
                    Code.UNREACHABLE_POOL,
                    choice.rule().poolsPosition(),
                    choice.rule().title()
                        + " names pool "
                        + pools.get(i).name()
                        + ", which it cannot reach",
                    "Take the pool out of the rule, or remove what keeps the workload off it.")
                .note(judged.verdicts().get(i).reason())
                .concerning(judged.placed().toString()));
      }
    }
  }

  /** The last value that narrows the workload, or else the last that a rule gives it at all. */
  static Position lineToBlame(Placed placed, Position otherwise) {
    Position line = otherwise;
    for (SourcedSetting change : placed.changes()) {
      line = change.setting().field() == Field.PREFERRED_AFFINITY ? line : change.position();
    }
    return line;
  }
}
