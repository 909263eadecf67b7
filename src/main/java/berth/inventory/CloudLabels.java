package berth.inventory;

import berth.model.scheduling.Nodeset;
import java.util.List;
import java.util.Map;

/** The labels that nodes get without anyone asking. */
public final class CloudLabels {
  public static final String NODE_POOL = "karpenter.sh/nodepool";
  public static final String MANAGED_GROUP = "eks.amazonaws.com/nodegroup";
  public static final String GROUP = "alpha.eksctl.io/nodegroup-name";
  static final String CLUSTER = "alpha.eksctl.io/cluster-name";
  static final String EBS_ZONE = "topology.ebs.csi.aws.com/zone";
  static final String ZONE_ID = "topology.k8s.aws/zone-id";

  /** Keys that have the value of another. */
  static final Map<String, String> ALIASES =
      Map.of(
          "beta.kubernetes.io/arch",
          Nodeset.ARCH,
          "beta.kubernetes.io/os",
          Nodeset.OS,
          "beta.kubernetes.io/instance-type",
          Nodeset.TYPE,
          "failure-domain.beta.kubernetes.io/zone",
          Nodeset.ZONE,
          "failure-domain.beta.kubernetes.io/region",
          Nodeset.REGION,
          EBS_ZONE,
          Nodeset.ZONE);

  private static final List<String> BEGINNINGS =
      List.of(
          "alpha.eksctl.io/",
          "eks.amazonaws.com/",
          "karpenter.",
          "kubernetes.io/",
          "node.kubernetes.io/",
          "topology.");

  private CloudLabels() {}

  /** Whether the key tells a node's group, machine or place, rather than its purpose. */
  public static boolean isAutomatic(String key) {
    return BEGINNINGS.stream().anyMatch(key::startsWith);
  }
}
