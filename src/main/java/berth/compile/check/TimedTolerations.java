package berth.compile.check;

import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import java.util.List;
import java.util.stream.Stream;

/** Warns of a pod that tolerates a pool's NoExecute taint only for a while. */
final class TimedTolerations {
  private TimedTolerations() {}

  static void check(Judged judged, JudgedRegion region, Findings findings) {
    for (int i = 0; i < region.pools().size(); i++) {
      RegionPool pool = region.pools().get(i);
      for (Taint taint : judged.mayRunOn(i) ? pool.open().taints() : List.<Taint>of()) {
        // Kubernetes' own taints follow a node's condition, and go again.
        if (taint.effect().equals(Taint.NO_EXECUTE)
            && !taint.key().startsWith("node.kubernetes.io/")) {
          check(judged, pool, taint, findings);
        }
      }
    }
  }

  /**
   * Eviction goes by the first toleration that matches, so a later one without a limit is no help.
   */
  private static void check(Judged judged, RegionPool pool, Taint taint, Findings findings) {
    Toleration first =
        judged.admission().outcomes().get(0).pod().tolerations().stream()
            .filter(one -> one.tolerates(taint))
            .findFirst()
            .orElse(null);
    if (first == null || first.seconds() == null) {
      return;
    }
    Position given =
        Stream.of(
                judged.placed().workload().given(),
                judged.placed().changes(),
                judged.admission().added())
            .flatMap(List::stream)
            .filter(one -> one.setting().equals(first))
            .map(SourcedSetting::position)
            .findFirst()
            .orElse(pool.declared().position());
    findings.disprove(
        judged,
        judged.finding(
            Code.TIMED_TOLERATION,
            given,
            "pool "
                + pool.name()
                + " keeps the taint "
                + taint
                + ", so each of its pods there is evicted after "
                + Math.max(0, first.seconds())
                + "s",
            "Remove `tolerationSeconds` from this toleration."));
  }
}
