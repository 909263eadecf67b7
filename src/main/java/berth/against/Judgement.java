package berth.against;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.CapacityChecks;
import berth.compile.check.Findings;
import berth.compile.check.GateChecks;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.check.PodChecks;
import berth.compile.check.PoolChecks;
import berth.compile.resolve.Gating;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Match.Subject;
import berth.model.policy.Pool;
import berth.model.policy.Region;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The checks of a region's workloads, as they are placed, on some set of pools.
 *
 * @param plan with the verdicts of those pools. Its edits are still those of the declared pools.
 * @param lacking the sorts of data that these checks lacked
 */
record Judgement(RegionPlan plan, List<Diagnostic> findings, Set<String> lacking) {
  /** {@code outdated} are the sorts of missing data that the declared pools were the cause of. */
  static Judgement of(RegionPlan placed, List<Pool> pools, Set<String> outdated) {
    Diagnostics diagnostics = new Diagnostics();
    Region region = placed.region().withPools(pools);
    List<Subject> subjects =
        placed.workloads().stream().map(one -> one.placed().subject()).toList();
    Gating gating = new Gating(region, subjects, placed.gating().gates(), diagnostics);
    Map<String, List<Judged>> byApp = new HashMap<>();
    List<Judged> all = new ArrayList<>();
    for (AppPlan app : placed.apps()) {
      for (Judged before : app.workloads()) {
        Judged after =
            Judged.of(before.placed(), gating.pools(), region, placed.judged().objects());
        all.add(after);
        byApp.computeIfAbsent(app.name(), name -> new ArrayList<>()).add(after);
        PoolChecks.check(after, gating.pools(), app.app().position(), diagnostics);
        if (pools.isEmpty()
            && !placed.gating().pools().isEmpty()
            && after.placed().workload().pod().isPresent()
            && !after.placed().workload().isDormant()) {
          diagnostics.add(
              Diagnostic.of(
                      Code.NO_POOL,
                      app.app().position(),
                      "no pool is left, so its pods would stay Pending",
                      "Keep a pool for it.")
                  .concerning(after.placed().toString()));
        }
      }
    }
    JudgedRegion whole =
        new JudgedRegion(
            region, gating.pools(), all, placed.judged().objects(), placed.judged().sources());
    Findings findings = new Findings(diagnostics);
    PodChecks.check(whole, findings);
    CapacityChecks.check(whole, findings);
    GateChecks.check(all, gating, diagnostics);
    List<AppPlan> apps = new ArrayList<>();
    for (AppPlan app : placed.apps()) {
      List<Judged> own = byApp.getOrDefault(app.name(), List.of());
      Set<Workload> unproved = new HashSet<>(app.unproved());
      for (Judged one : own) {
        Workload workload = one.placed().workload();
        // Without declared pools, nothing has noted which workloads berth sees only in part.
        if (placed.gating().pools().isEmpty()
            || findings.unproved().contains(workload)
            || (!one.surelyHasPool() && !workload.isDormant())) {
          unproved.add(workload);
        }
      }
      apps.add(
          new AppPlan(
              app.loaded(),
              own,
              unproved,
              app.objects(),
              app.patches(),
              app.configMaps(),
              app.rendered()));
    }
    SortedMap<String, SortedSet<String>> unjudged = new TreeMap<>(placed.unjudged());
    unjudged.keySet().removeAll(outdated);
    unjudged.putAll(findings.unjudged());
    List<Diagnostic> each = new ArrayList<>();
    diagnostics.forEach((one, scope) -> each.add(one));
    return new Judgement(
        new RegionPlan(region, gating, whole, unjudged, apps, placed.documents(), placed.lock()),
        each,
        Set.copyOf(findings.unjudged().keySet()));
  }

  /** The findings that another judgement does not have. */
  List<Diagnostic> beyond(Judgement other) {
    Set<List<Object>> known =
        other.findings.stream().map(Judgement::identity).collect(Collectors.toSet());
    return findings.stream().filter(one -> !known.contains(identity(one))).toList();
  }

  private static List<Object> identity(Diagnostic finding) {
    return List.of(finding.code(), finding.workloads(), finding.message());
  }
}
