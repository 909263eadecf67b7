package berth.compile.check;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.workload.PlatformRole;
import java.util.List;

/** Checks that a build pod finds its container engine, whose socket it mounts from its node. */
final class BuildEngines {
  private BuildEngines() {}

  static void check(JudgedRegion region, Findings findings) {
    for (Judged build : region.workloads()) {
      if (build.placed().platformRole() == PlatformRole.BUILD) {
        check(build, region, findings);
      }
    }
  }

  private static void check(Judged build, JudgedRegion region, Findings findings) {
    List<Judged> engines =
        region.workloads().stream()
            .filter(one -> one.placed().platformRole() == PlatformRole.BUILD_ENGINE)
            .filter(one -> one.placed().app().equals(build.placed().app()))
            .toList();
    for (int i = 0; i < build.verdicts().size() && !engines.isEmpty(); i++) {
      int pool = i;
      if (build.mayRunOn(pool)
          && !build.verdicts().get(pool).isDoubtful()
          && engines.stream().noneMatch(engine -> engine.mayRunOn(pool))) {
        Judged engine = engines.get(0);
        findings.disprove(
            build,
            Diagnostic.of(
                    Code.AGENT_NEEDED,
                    PoolChecks.lineToBlame(
                        build.placed(), region.pools().get(pool).declared().position()),
                    "it can run on pool "
                        + region.pools().get(pool).name()
                        + ", which its container engine cannot reach, so builds there never start",
                    "Send both to the same pools, with a rule that has `match: {roles: [build]}`.")
                .note(
                    engine.placed().workload().id() + ": " + engine.verdicts().get(pool).reason()));
      }
    }
  }
}
