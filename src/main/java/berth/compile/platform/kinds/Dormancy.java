package berth.compile.platform.kinds;

import berth.model.policy.WorkloadKind;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Set;

/** Tells which templates start no pod as their base stands. */
final class Dormancy {
  private static final Set<String> SUSPENDABLE =
      Set.of("batch/CronJob", "batch/Job", "argoproj.io/CronWorkflow");

  /** How autoscalers, Argo Rollouts and Flagger name the workload whose pods they start. */
  private static final List<String> REFERENCES =
      List.of("scaleTargetRef", "workloadRef", "targetRef");

  private Dormancy() {}

  /** Whether the object, or the part of it at this path, is stopped with nothing to start it. */
  static boolean isStopped(Manifest manifest, WorkloadKind layout, Pointer at, Manifests objects) {
    Node spec = manifest.node().get("spec");
    if (SUSPENDABLE.contains(manifest.group() + "/" + manifest.kind())) {
      // Kueue keeps a job suspended only until it has room.
      boolean queued =
          manifest.node().get("metadata", "labels", "kueue.x-k8s.io/queue-name").isPresent();
      return !queued && (spec.get("suspend").isTrue() || isZero(spec.get("parallelism")));
    }
    if (manifest.group().equals("ray.io")) {
      return isZero(manifest.node().at(at).get("maxReplicas"));
    }
    boolean onePod = layout.pods().size() == 1 && layout.pods().get(0).at().equals(at);
    return onePod && isZero(spec.get("replicas")) && !isStartedByAnother(manifest, objects);
  }

  private static boolean isZero(Node count) {
    return count.text().equals("0");
  }

  private static boolean isStartedByAnother(Manifest target, Manifests objects) {
    for (Manifest other : objects.all()) {
      for (String field : REFERENCES) {
        Node reference = other.node().get("spec", field);
        if (reference.get("name").text().equals(target.name())
            && reference.get("kind").textOr("Deployment").equals(target.kind())
            && mayShareNamespace(other, target)
            && !other.kind().equals("VerticalPodAutoscaler")) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean mayShareNamespace(Manifest one, Manifest other) {
    return one.namespace().isEmpty()
        || other.namespace().isEmpty()
        || one.namespace().equals(other.namespace());
  }
}
