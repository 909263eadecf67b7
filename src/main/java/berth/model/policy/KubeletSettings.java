package berth.model.policy;

import berth.model.scheduling.Quantities;
import berth.model.scheduling.Requirement;
import berth.yaml.Node;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What a pool's file changes of the kubelet's defaults. Amounts are in the scheduler's units.
 *
 * @param kubeReserved each entry replaces the cloud's own reservation
 * @param evictionMemory {@code evictionHard}'s {@code memory.available}, as written
 */
public record KubeletSettings(
    OptionalLong maxPods,
    Map<String, Long> kubeReserved,
    Map<String, Long> systemReserved,
    String evictionMemory) {
  public static final KubeletSettings DEFAULT =
      new KubeletSettings(OptionalLong.empty(), Map.of(), Map.of(), "");

  /** From the kubelet's own configuration, and a number of pods that outranks it. */
  public static KubeletSettings read(Node configuration, Node maxPods) {
    return new KubeletSettings(
        Requirement.integer(maxPods.textOr(configuration.get("maxPods").text())).stream()
            .filter(pods -> pods > 0)
            .findFirst(),
        Quantities.counts(configuration.get("kubeReserved")),
        Quantities.counts(configuration.get("systemReserved")),
        configuration.get("evictionHard", "memory.available").text());
  }
}
