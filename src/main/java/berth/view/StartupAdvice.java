package berth.view;

import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.compile.resolve.Gate;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Words;
import berth.model.scheduling.Taint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Tells which taints the nodes of gated pools have to register with. */
final class StartupAdvice {
  private static final int MOST_TAINTS = 10;

  private StartupAdvice() {}

  static String of(Plan plan) {
    Map<String, Set<String>> poolsByTaint = new LinkedHashMap<>();
    boolean needsPrefix = false;
    for (RegionPlan region : plan.regions()) {
      for (RegionPool pool : region.gating().pools()) {
        for (Taint taint : pool.gateTaints()) {
          poolsByTaint
              .computeIfAbsent(taint.toString(), k -> new TreeSet<>())
              .add(region.name() + "/" + pool.name());
          needsPrefix |=
              !taint.key().startsWith(Gate.AUTOSCALER_PREFIX + "/")
                  && region.gating().gates().stream().anyMatch(gate -> gate.taint().equals(taint));
        }
      }
    }
    if (poolsByTaint.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    text.append("Gated pools need their startup taint, on the node pool and in the autoscaler:\n");
    int shown = 0;
    for (Map.Entry<String, Set<String>> taint : poolsByTaint.entrySet()) {
      if (++shown > MOST_TAINTS) {
        text.append(
            "  and " + (poolsByTaint.size() - MOST_TAINTS) + " more: see `berth explain`\n");
        break;
      }
      text.append("  " + taint.getKey() + "  on " + Words.some(taint.getValue(), 4) + "\n");
    }
    if (needsPrefix) {
      text.append("On GKE and AKS, the autoscaler knows it only by its prefix. There, first set\n");
      text.append("  prePuller: {gate: {taintNamePrefix: " + Gate.AUTOSCALER_PREFIX + "}}\n");
    }
    text.append("On AKS, make it a node initialization taint: an ordinary one stays for good.\n");
    return text.toString();
  }
}
