package berth.view;

import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.compile.resolve.Gate;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.model.policy.Provenance;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells which taints the nodes of gated pools have to register with, and which tags let a pool
 * start from zero.
 */
final class StartupAdvice {
  private static final int MOST_TAINTS = 10;

  private StartupAdvice() {}

  static String of(Plan plan) {
    return forDeclaredPools(plan) + forImportedPools(plan) + ScalingAdvice.of(plan);
  }

  /** Their files show whether they have the taint, and are where it goes. */
  private static String forImportedPools(Plan plan) {
    Map<String, Set<String>> placesByLines = new LinkedHashMap<>();
    boolean needsFlag = false;
    for (RegionPlan region : plan.regions()) {
      for (RegionPool pool : region.gating().pools()) {
        Provenance from = pool.declared().provenance();
        List<Taint> missing = new ArrayList<>(from.isImported() ? pool.gateTaints() : List.of());
        missing.removeIf(from::lists);
        if (!missing.isEmpty()) {
          placesByLines
              .computeIfAbsent(lines(from, missing), k -> new TreeSet<>())
              .add(placeOf(pool));
          needsFlag |=
              from.kind().isNodeGroup()
                  && missing.stream()
                      .anyMatch(taint -> !taint.key().startsWith(Gate.AUTOSCALER_PREFIX + "/"));
        }
      }
    }
    StringBuilder text = new StringBuilder();
    placesByLines.forEach(
        (lines, places) -> {
          text.append("These gated pools lack their startup taint:\n");
          places.forEach(place -> text.append("  " + Words.printable(place) + "\n"));
          text.append(lines);
        });
    if (needsFlag) {
      text.append("Pass its key to Cluster Autoscaler with `--startup-taint`.\n");
    }
    return text.toString();
  }

  private static String placeOf(RegionPool pool) {
    Position at = pool.declared().provenance().definition().position();
    return pool.name() + ", in " + at.file() + (at.source().isFile() ? ":" + at.line() : "");
  }

  private static String lines(Provenance from, List<Taint> missing) {
    if (from.kind() == Provenance.Kind.BUILT_IN_NODE_POOL) {
      return "A built-in NodePool cannot be given one. Gate a NodePool of your own.\n";
    }
    boolean map = from.definition().get("taints") instanceof Node.Mapping;
    StringBuilder text =
        new StringBuilder(
            from.kind().isKarpenter()
                ? "Add to `spec.template.spec.startupTaints` of each NodePool:\n"
                : "Add to `taints` of each node group:\n");
    for (Taint taint : missing) {
      text.append(
          map
              ? "  " + taint.key() + ": \"" + taint.value() + ":" + taint.effect() + "\"\n"
              : "  - " + taint.inline() + "\n");
    }
    return text.toString();
  }

  private static String forDeclaredPools(Plan plan) {
    Map<String, Set<String>> poolsByTaint = new LinkedHashMap<>();
    boolean needsPrefix = false;
    for (RegionPlan region : plan.regions()) {
      for (RegionPool pool : region.gating().pools()) {
        for (Taint taint :
            pool.declared().provenance().isImported() ? List.<Taint>of() : pool.gateTaints()) {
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
