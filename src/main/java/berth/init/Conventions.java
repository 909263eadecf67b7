package berth.init;

import java.util.List;
import java.util.regex.Pattern;

/** What the clouds and the usual controllers mean by their labels and taints. */
final class Conventions {
  /** Karpenter's come first, because its nodes on AKS have an agent pool too. */
  static final List<String> POOL_LABELS =
      List.of(
          "karpenter.sh/nodepool",
          "karpenter.sh/provisioner-name",
          "cloud.google.com/gke-nodepool",
          "eks.amazonaws.com/nodegroup",
          "alpha.eksctl.io/nodegroup-name",
          "kubernetes.azure.com/agentpool",
          "agentpool");

  /** They show GKE, EKS or AKS, which all run the ExtendedResourceToleration admission plugin. */
  static final List<String> MANAGED_LABELS =
      List.of(
          "cloud.google.com/gke-nodepool",
          "eks.amazonaws.com/nodegroup",
          "alpha.eksctl.io/nodegroup-name",
          "kubernetes.azure.com/agentpool");

  static final String ROLE_PREFIX = "node-role.kubernetes.io/";
  static final String REGION_LABEL = "topology.kubernetes.io/region";
  static final String HOSTNAME_LABEL = "kubernetes.io/hostname";

  /** Taints that a node has while it starts, ails or leaves. */
  static final Pattern PASSING_TAINT =
      anyOf(
          "node.kubernetes.io/*",
          "node.cloudprovider.kubernetes.io/*",
          "node.cluster.x-k8s.io/*",
          "*ClusterAutoscaler",
          "*.cluster-autoscaler.kubernetes.io/*",
          "karpenter.sh/disrupted",
          "karpenter.sh/disruption",
          "karpenter.sh/unregistered",
          "cloud.google.com/impending-node-termination",
          "aws-node-termination-handler/*",
          "remediator.kubernetes.azure.com/*",
          "weave.works/kured*",
          "*/agent-not-ready",
          "cni.istio.io/not-ready",
          "nidhogg.uswitch.com/*",
          "readiness.k8s.io/*");

  /** Among the tolerations that only the pullers have, those that are for a gate. */
  static final Pattern GATE_TOLERATION =
      anyOf(
          "nidhogg.uswitch.com/*",
          "readiness.k8s.io/*",
          "startup-taint.cluster-autoscaler.kubernetes.io/*",
          "ignore-taint.cluster-autoscaler.kubernetes.io/*",
          "*image-pull*",
          "*prepull*",
          "*pre-pull*");

  /** nidhogg's taint for a hub's puller, under any prefix. The group is the namespace. */
  static final Pattern PULLER_GATE =
      Pattern.compile("[^/]+/([a-z0-9-]+)\\.[a-z0-9-]*continuous-image-puller");

  /** Labels that tell of one node, of its software's version, or of what another label says. */
  static final Pattern INCIDENTAL_LABEL =
      anyOf(
          "*beta.kubernetes.io/*",
          "feature.node.kubernetes.io/*",
          "k8s.io/cloud-provider-aws",
          "*/instance-id",
          "*-version",
          "*-hash",
          "eks.amazonaws.com/nodegroup-image",
          "eks.amazonaws.com/sourceLaunchTemplate*",
          "karpenter.sh/initialized",
          "karpenter.sh/registered",
          "kubernetes.azure.com/consolidated-additional-properties",
          "kubernetes.azure.com/kubelet-identity-client-id",
          "kubernetes.azure.com/network-*",
          "kubernetes.azure.com/*subscription",
          "nvidia.com/gfd.timestamp");

  private Conventions() {}

  private static Pattern anyOf(String... globs) {
    return Pattern.compile(String.join("|", globs).replace(".", "\\.").replace("*", ".*"));
  }
}
