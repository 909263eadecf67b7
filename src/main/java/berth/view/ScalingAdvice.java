package berth.view;

import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Words;
import berth.model.policy.NodeTemplate;
import berth.model.policy.Pool;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Taint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Tells which tags a declared pool needs to grow from zero on AWS. An imported pool's tags are in
 * its file, so those are checked instead.
 */
final class ScalingAdvice {
  private static final int MOST_TAGS = 10;

  /** Labels of pools whose autoscaler needs no tags. */
  private static final List<String> TOLD_OTHERWISE =
      List.of(
          "cloud.google.com/",
          "kubernetes.azure.com/",
          "agentpool",
          "eks.amazonaws.com/",
          "karpenter.");

  private static final Set<String> KNOWN_ANYWAY =
      Set.of(
          Nodeset.TYPE, Nodeset.ARCH, Nodeset.OS, Nodeset.ZONE, Nodeset.REGION, Nodeset.HOSTNAME);

  private ScalingAdvice() {}

  static String of(Plan plan) {
    Map<String, Set<String>> poolsByTag = new TreeMap<>();
    for (RegionPlan region : plan.regions()) {
      List<RegionPool> pools = region.gating().pools();
      for (int i = 0; i < pools.size(); i++) {
        for (String tag :
            mayNeedTags(pools.get(i).declared()) ? tags(region, i) : Set.<String>of()) {
          poolsByTag
              .computeIfAbsent(tag, k -> new TreeSet<>())
              .add(region.name() + "/" + pools.get(i).name());
        }
      }
    }
    if (poolsByTag.isEmpty()) {
      return "";
    }
    StringBuilder text =
        new StringBuilder(
            "On AWS, a self-managed node group needs tags to grow from zero nodes:\n");
    poolsByTag.entrySet().stream()
        .limit(MOST_TAGS)
        .forEach(
            tag ->
                text.append(
                    "  " + tag.getKey() + "  # on " + Words.some(tag.getValue(), 4) + "\n"));
    if (poolsByTag.size() > MOST_TAGS) {
      text.append("  and " + (poolsByTag.size() - MOST_TAGS) + " more like them\n");
    }
    return text.toString();
  }

  private static boolean mayNeedTags(Pool pool) {
    return pool.minNodes().orElse(1) == 0
        && !pool.provenance().isImported()
        && pool.nodes().labels().keySet().stream()
            .noneMatch(key -> TOLD_OTHERWISE.stream().anyMatch(key::startsWith))
        && pool.size().instanceTypes().stream().allMatch(type -> type.contains("."));
  }

  /** For the labels that its workloads select, and for its taints. */
  private static Set<String> tags(RegionPlan region, int index) {
    Nodeset nodes = region.gating().pools().get(index).open();
    Set<String> tags = new TreeSet<>();
    for (Judged judged : region.workloads()) {
      if (judged.mayRunOn(index) && !judged.placed().workload().isDaemon()) {
        for (String key : judged.labelKeys()) {
          if (nodes.valuesOf(key).size() == 1 && !KNOWN_ANYWAY.contains(key)) {
            tags.add(NodeTemplate.labelTag(key, nodes.valuesOf(key).get(0)));
          }
        }
      }
    }
    nodes.taints().stream()
        .filter(Taint::keepsPodsOff)
        .forEach(taint -> tags.add(NodeTemplate.taintTag(taint)));
    return tags;
  }
}
