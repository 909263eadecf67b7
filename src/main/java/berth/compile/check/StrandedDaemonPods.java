package berth.compile.check;

import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Scheduler;
import berth.model.scheduling.SourcedSetting;
import java.util.ArrayList;
import java.util.List;

/**
 * Warns of a DaemonSet to whose pods admission adds a selector. Its controller does not know of
 * that, and makes pods for nodes that they then cannot run on.
 */
final class StrandedDaemonPods {
  private StrandedDaemonPods() {}

  static void check(Judged judged, JudgedRegion region, Findings findings) {
    List<SourcedSetting> added = judged.admission().added();
    Admission.Outcome outcome = judged.admission().outcomes().get(0);
    if (!judged.pod().daemon() || added.isEmpty() || outcome.pod().rejection().isPresent()) {
      return;
    }
    Scheduler controller = new Scheduler(judged.pod(), judged.placed().placement(), false);
    List<String> stranded = new ArrayList<>();
    for (RegionPool pool : region.pools()) {
      if (pool.open().splitBy(judged.labelKeys()).stream()
          .anyMatch(
              nodes -> controller.judge(nodes).isSure() && !outcome.pod().judge(nodes).mayRun())) {
        stranded.add(pool.name());
      }
    }
    if (!stranded.isEmpty()) {
      Diagnostic warning =
          judged.finding(
              Code.AGENT_MISSES_POOL,
              added.get(0).position(),
              "its pods on "
                  + String.join(", ", stranded)
                  + " would stay Pending"
                  + (outcome.condition().isEmpty() ? "" : " if " + outcome.condition()),
              "Give the DaemonSet the same selector, so that it makes no pods for other nodes. If"
                  + " it must run there, keep admission from adding one.");
      for (SourcedSetting one : added) {
        warning =
            warning.note("admission adds " + one.setting().describe() + " from " + one.origin());
      }
      findings.report(judged, warning);
    }
  }
}
