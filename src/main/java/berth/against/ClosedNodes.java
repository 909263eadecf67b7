package berth.against;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.inventory.cluster.ClusterNode;
import berth.inventory.cluster.ClusterPod;
import berth.inventory.input.ClusterFiles;
import berth.model.scheduling.Taint;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Finds the nodes that have long been behind a gate. */
final class ClosedNodes {
  /** Time enough to pull large images. */
  private static final Duration LONG = Duration.ofMinutes(30);

  private ClosedNodes() {}

  static void check(
      List<Counterpart> pools,
      ClusterFiles files,
      List<ClusterPod> pullers,
      RegionKeys keys,
      Position region,
      Instant now,
      Diagnostics diagnostics) {
    // The list may have been saved long ago. Kubelets report every few minutes, which dates it.
    Instant listed =
        files.nodes().stream()
            .flatMap(node -> node.heartbeat().stream())
            .max(Comparator.naturalOrder())
            .orElse(now);
    // A gate closes again while its puller's pod is replaced.
    Map<String, Instant> pullingSince = new HashMap<>();
    pullers.forEach(
        pod ->
            pod.created()
                .ifPresent(
                    time ->
                        pullingSince.merge(
                            pod.node(), time, BinaryOperator.maxBy(Comparator.naturalOrder()))));
    for (Counterpart pool : pools) {
      for (ClusterNode node : pool.nodes()) {
        Instant since = pullingSince.getOrDefault(node.name(), node.created().orElse(listed));
        if (since.plus(LONG).isAfter(listed)) {
          continue;
        }
        for (Taint gate : node.taints().stream().filter(keys::isGate).toList()) {
          diagnostics.add(
              Diagnostic.of(
                      Code.GATE_STUCK,
                      pool.declared().map(one -> one.declared().position()).orElse(region),
                      "in pool "
                          + pool.name()
                          + ", it still has the gate "
                          + gate
                          + " after more than "
                          + LONG.toMinutes()
                          + " minutes",
                      pullingSince.containsKey(node.name())
                          ? "See why the puller's pod there is not ready, and that whatever lifts"
                              + " the gate is running."
                          : "No puller's pod is on it. See what keeps the puller off the node.")
                  .concerning("node " + node.name()));
        }
      }
    }
  }
}
