package berth.inventory.found;

import berth.inventory.CloudLabels;
import berth.model.scheduling.Taint;
import java.util.List;
import java.util.regex.Pattern;

/** What the clouds and the usual controllers mean by their labels and taints. */
public final class Conventions {
  public static final String AKS_POOL = "kubernetes.azure.com/agentpool";
  public static final String EKSCTL_POOL = CloudLabels.GROUP;
  public static final String EKS_POOL = CloudLabels.MANAGED_GROUP;
  public static final String GKE_POOL = "cloud.google.com/gke-nodepool";
  public static final String KARPENTER_POOL = CloudLabels.NODE_POOL;

  /** Karpenter's come first, because its nodes on AKS have an agent pool too. */
  public static final List<String> POOL_LABELS =
      List.of(
          KARPENTER_POOL,
          "karpenter.sh/provisioner-name",
          GKE_POOL,
          EKS_POOL,
          EKSCTL_POOL,
          AKS_POOL,
          "agentpool");

  /** They show GKE, EKS or AKS, which all run the ExtendedResourceToleration admission plugin. */
  public static final List<String> MANAGED_LABELS =
      List.of(GKE_POOL, EKS_POOL, EKSCTL_POOL, AKS_POOL);

  public static final String GKE_ACCELERATOR = "cloud.google.com/gke-accelerator";
  public static final String NVIDIA_GPU = "nvidia.com/gpu";
  public static final String ROLE_PREFIX = "node-role.kubernetes.io/";
  public static final String REGION_LABEL = "topology.kubernetes.io/region";
  public static final String WINDOWS_TAINT = "node.kubernetes.io/os";
  public static final String HOSTNAME_LABEL = "kubernetes.io/hostname";

  /** Taints that a node has while it starts, ails or leaves. People use Kubernetes' domain too. */
  private static final Pattern PASSING_TAINT =
      anyOf(
          "node.kubernetes.io/not-ready",
          "node.kubernetes.io/unreachable",
          "node.kubernetes.io/unschedulable",
          "node.kubernetes.io/*-pressure",
          "node.kubernetes.io/network-unavailable",
          "node.kubernetes.io/out-of-disk",
          "node.kubernetes.io/out-of-service",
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
  public static final Pattern GATE_TOLERATION =
      anyOf(
          "nidhogg.uswitch.com/*",
          "readiness.k8s.io/*",
          "startup-taint.cluster-autoscaler.kubernetes.io/*",
          "ignore-taint.cluster-autoscaler.kubernetes.io/*",
          "*image-pull*",
          "*prepull*",
          "*pre-pull*");

  /** nidhogg's taint for a hub's puller, under any prefix. The group is the namespace. */
  public static final Pattern PULLER_GATE =
      Pattern.compile("[^/]+/([a-z0-9-]+)\\.[a-z0-9-]*continuous-image-puller");

  /** Labels that tell of one node, of its software's version, or of what another label says. */
  public static final Pattern INCIDENTAL_LABEL =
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

  /**
   * Labels that Kubernetes, a cloud or an agent sets, and that a pool's definition need not list.
   */
  public static final Pattern ADDED_LABEL =
      anyOf(
          "*kubernetes.io/*",
          "*k8s.io/*",
          "*cloud.google.com/*",
          "*gke.io/*",
          "*amazonaws.com/*",
          "*.aws/*",
          "*.aws.com/*",
          "*eksctl.io/*",
          "*azure.com/*",
          "karpenter.sh/*",
          "nvidia.com/*",
          "agentpool",
          "storageprofile",
          "storagetier",
          "accelerator");

  /** Among those, the ones that follow from the machine type. */
  public static final Pattern MACHINE_LABEL =
      anyOf(
          "*/instance-*",
          "*/machine-family",
          "*/arch",
          "*accelerator",
          "nvidia.com/*",
          "feature.node.kubernetes.io/*");

  private Conventions() {}

  /** Whether a node has the taint only while it starts, ails or leaves. */
  public static boolean isPassing(Taint taint) {
    // EKS marks a node group so while it upgrades it. With another value, the key is the user's.
    boolean upgrading = taint.key().equals(EKS_POOL) && taint.value().equals("unschedulable");
    return upgrading || PASSING_TAINT.matcher(taint.key()).matches();
  }

  private static Pattern anyOf(String... globs) {
    return Pattern.compile(String.join("|", globs).replace(".", "\\.").replace("*", ".*"));
  }
}
