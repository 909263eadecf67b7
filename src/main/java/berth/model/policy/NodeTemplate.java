package berth.model.policy;

import berth.model.scheduling.Nodeset;
import java.util.Set;

/**
 * The node that an autoscaler expects of a pool that has none, and tries a pending pod on.
 *
 * @param resources those that tags give it, besides CPU, memory and NVIDIA's GPUs
 */
public record NodeTemplate(Nodeset nodes, Set<String> resources) {
  /** How the tags begin that tell Cluster Autoscaler on AWS. */
  public static final String TAG = "k8s.io/cluster-autoscaler/node-template/";
}
