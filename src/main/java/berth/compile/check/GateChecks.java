package berth.compile.check;

import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Match.Subject;
import berth.model.scheduling.Verdict;
import berth.model.scheduling.Verdict.Fit;
import berth.model.workload.PlatformRole;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that gated nodes open, that a first install finishes, and that users find images pulled.
 */
public final class GateChecks {
  private final List<Judged> judged = new ArrayList<>();
  private final List<RegionPool> pools;

  private final Diagnostics diagnostics;

  private GateChecks(List<RegionPool> pools, Diagnostics diagnostics) {
    this.pools = pools;

    this.diagnostics = diagnostics;
  }

  public static void check(List<Judged> workloads, Gating gating, Diagnostics diagnostics) {

    GateChecks checks = new GateChecks(gating.pools(), diagnostics);
    for (Judged one : workloads) {
      if (!one.verdicts().isEmpty()
          && one.placed().platformRole() != PlatformRole.NONE
          // A stopped placeholder still shares its values with the pullers.
          && (!one.placed().workload().isDormant()
              || one.placed().platformRole() == PlatformRole.PLACEHOLDER)) {
        checks.judged.add(one);
      }
    }
    for (Judged one : checks.judged) {
      PlatformRole platformRole = one.placed().platformRole();
      if (Gating.canHoldGate(one.placed().subject())) {
        checks.opensItsPools(one);
      }
      if (platformRole == PlatformRole.AWAITER || platformRole == PlatformRole.GATEKEEPER) {
        checks.runsBeforeAnyGateOpens(one);
      }
      if (platformRole == PlatformRole.USER_SERVER) {
        checks.findsImagesPulled(one);
      }
    }
  }

  private void opensItsPools(Judged one) {
    Placed puller = one.placed();
    for (RegionPool pool : pools) {
      if (!pool.isGated() || !pool.awaited().contains(puller.subject())) {
        continue;
      }
      Verdict verdict = one.judge(pool.closed());
      if (!verdict.obstacles().isEmpty()) {
        PullerRule rule = new PullerRule(puller, judged, pools);
        diagnostics.add(
            Diagnostic.of(
                    Code.GATE_NEVER_OPENS,
                    pool.declared().position(),
                    "it cannot reach the gated pool "
                        + pool.name()
                        + ", whose nodes would wait for it for ever",
                    "Remove `gated` from the pool, or let the pullers reach it. " + rule.remedy())
                .note(verdict.reason())
                .note(rule.need())
                .concerning(puller.toString()));
      } else if (verdict.fit() == Fit.ASSUMED && verdict.isDoubtful()) {
        diagnostics.add(
            Diagnostic.of(
                    Code.ASSUMED_POOL,
                    pool.declared().position(),
                    "it opens the gated pool " + pool.name() + " only " + verdict.reason(),
                    verdict.hangsOnAdmission()
                        ? "Let admission add no selector that rules the pool out."
                        : "Declare the label on the pool.")
                .concerning(puller.toString()));
      }
    }
  }

  private void runsBeforeAnyGateOpens(Judged one) {
    Placed placed = one.placed();
    List<RegionPool> reachable = new ArrayList<>();
    for (int i = 0; i < pools.size(); i++) {
      if (one.mayRunOn(i)) {
        RegionPool pool = pools.get(i);
        if (!pool.isGated() || one.judge(pool.closed()).mayRun()) {
          return;
        }
        reachable.add(pool);
      }
    }
    if (!reachable.isEmpty()) {
      String why =
          placed.platformRole() == PlatformRole.AWAITER
              ? "it runs before the continuous puller exists"
              : "it is what opens the nodes";
      diagnostics.add(
          Diagnostic.of(
                  Code.INSTALL_DEADLOCK,
                  PoolChecks.lineToBlame(placed, reachable.get(0).declared().position()),
                  "a first install cannot finish: " + why + ", but only gated pools admit it",
                  "Send it to a pool that is not gated.")
              .note(
                  "it can run on "
                      + String.join(", ", reachable.stream().map(RegionPool::name).toList()))
              .concerning(placed.toString()));
    }
  }

  private void findsImagesPulled(Judged user) {
    Subject subject = user.placed().subject();
    for (int i = 0; i < pools.size(); i++) {
      RegionPool pool = pools.get(i);
      if (!user.mayRunOn(i) || (pool.isGated() && pool.waitsFor(subject.app()))) {
        continue;
      }
      for (Judged puller : judged) {
        if (puller.placed().platformRole().isPuller()
            && Gating.sameInstall(puller.placed().subject(), subject)
            && !puller.mayRunOn(i)) {
          PullerRule rule = new PullerRule(puller.placed(), judged, pools);
          diagnostics.add(
              Diagnostic.of(
                      Code.POOL_NOT_PREPULLED,
                      pool.declared().position(),
                      "it can run on pool "
                          + pool.name()
                          + ", which the pullers cannot reach, so users wait for their images"
                          + " there",
                      rule.remedy())
                  .note(puller.placed().workload().id() + ": " + puller.verdicts().get(i).reason())
                  .note(rule.need())
                  .concerning(subject.toString()));
          break;
        }
      }
    }
  }
}
