package berth.model.policy;

import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Taint;
import java.util.Set;

/**
 * The node that an autoscaler expects of a pool that has none, and tries a pending pod on.
 *
 * @param resources those that tags give it, besides CPU, memory and NVIDIA's GPUs
 */
public record NodeTemplate(Nodeset nodes, Set<String> resources) {
  /** How the tags begin that tell Cluster Autoscaler on AWS. */
  public static final String TAG = "k8s.io/cluster-autoscaler/node-template/";

  /** As a line of YAML. */
  public static String labelTag(String key, String value) {
    return TAG + "label/" + key + ": \"" + value + "\"";
  }

  public static String taintTag(Taint taint) {
    return TAG + "taint/" + taint.key() + ": \"" + taint.value() + ":" + taint.effect() + "\"";
  }
}
