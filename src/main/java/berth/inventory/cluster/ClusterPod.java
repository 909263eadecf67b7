package berth.inventory.cluster;

import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A pod that has not ended.
 *
 * @param node empty until it is bound
 */
public record ClusterPod(String name, String node, Optional<Instant> created, Template template) {
  /** An object that makes pods. */
  public record Owner(String kind, String name) {}

  /**
   * What pods of one sort share. There is one instance for each, so that a large cluster fits the
   * heap.
   *
   * @param owners its controller, and what may have made that
   * @param component the label by which platforms tell their pods apart
   * @param spec its placement and its containers' resources, and nothing else
   */
  public record Template(String namespace, List<Owner> owners, String component, Node spec) {
    public boolean isDaemon() {
      return owners.stream().anyMatch(owner -> owner.kind().equals("DaemonSet"));
    }

    /** Whether it belongs to its node: a DaemonSet's pod, or a static one. */
    public boolean isPerNode() {
      return isDaemon() || owners.stream().anyMatch(owner -> owner.kind().equals("Node"));
    }

    public List<SourcedSetting> settings() {
      return SourcedSetting.readAll(
          spec.get("tolerations"), spec.get("nodeSelector"), spec.get("nodeAffinity"), "the pod");
    }
  }

  @Override
  public String toString() {
    return template.namespace() + "/" + name;
  }
}
