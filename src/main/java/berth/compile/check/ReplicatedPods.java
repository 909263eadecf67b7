package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.model.scheduling.HostPort;
import berth.model.scheduling.LabelSelector;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A workload that keeps a number of like pods running.
 *
 * @param count the fewest that it runs
 * @param labels its pods' own
 */
record ReplicatedPods(
    Judged judged, Manifest object, long count, Map<String, String> labels, List<HostPort> ports) {
  private static final Set<String> KINDS =
      Set.of(
          "apps/Deployment",
          "apps/StatefulSet",
          "apps/ReplicaSet",
          "/ReplicationController",
          "argoproj.io/Rollout");
  private static final Set<String> REVISION_LABELS =
      Set.of("pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash");

  static Optional<ReplicatedPods> of(Judged judged, JudgedRegion region) {
    Manifest object = region.sources().get(judged.placed().workload());
    // A pod with a nodeName passes the scheduler by, which alone keeps pods apart.
    if (object == null
        || !KINDS.contains(object.group() + "/" + object.kind())
        || !judged.pod().nodeName().isEmpty()
        || !object.kind().equals(judged.placed().workload().id().kind())) {
      return Optional.empty();
    }
    long count = Requirement.integer(fewest(judged, object, region.objects())).orElse(0);
    return count < 1
        ? Optional.empty()
        : Optional.of(
            new ReplicatedPods(
                judged,
                object,
                count,
                object.node().get("spec", "template", "metadata", "labels").textsByKey(),
                HostPort.of(judged.pod())));
  }

  /** An autoscaler's minimum replaces the object's own number. */
  private static String fewest(Judged judged, Manifest object, DeployedObjects objects) {
    List<DeployedObjects.Deployed> scalers =
        new ArrayList<>(objects.ofKind("autoscaling", "HorizontalPodAutoscaler"));
    scalers.addAll(objects.ofKind("keda.sh", "ScaledObject"));
    for (DeployedObjects.Deployed scaler : scalers) {
      Node spec = scaler.node().get("spec");
      Node target = spec.get("scaleTargetRef");
      if (target.get("name").text().equals(object.name())
          && target.get("kind").textOr("Deployment").equals(object.kind())
          && judged.isIn(scaler.namespace(), scaler.app())) {
        return scaler.manifest().group().equals("keda.sh")
            ? spec.get("minReplicaCount").textOr("0")
            : spec.get("minReplicas").textOr("1");
      }
    }
    return object.node().get("spec", "replicas").textOr("1");
  }

  static List<Node> antiAffinity(Judged judged) {
    return judged.spec().get("affinity").get("podAntiAffinity").get(RequiredAffinity.FIELD).items();
  }

  /** The first term that keeps its pods out of a domain of this label where the other has one. */
  Optional<Node> termAgainst(ReplicatedPods other, String key) {
    return antiAffinity(judged).stream()
        .filter(term -> term.get("topologyKey").text().equals(key) && selects(term, other))
        .findFirst();
  }

  Optional<HostPort> portAgainst(ReplicatedPods other, String key) {
    return key.equals(Nodeset.HOSTNAME) ? HostPort.clash(ports, other.ports) : Optional.empty();
  }

  /** Whether a pod of each cannot share a domain of this label. */
  boolean excludes(ReplicatedPods other, String key) {
    return portAgainst(other, key).isPresent()
        || termAgainst(other, key).isPresent()
        || other.termAgainst(this, key).isPresent();
  }

  /**
   * Whether one of its anti-affinity terms or spread constraints surely selects the other's pods.
   */
  boolean selects(Node term, ReplicatedPods other) {
    for (String key : term.get("matchLabelKeys").texts()) {
      boolean same =
          REVISION_LABELS.contains(key)
              ? object.equals(other.object)
              : labels.containsKey(key) && Objects.equals(labels.get(key), other.labels.get(key));
      if (!same) {
        return false;
      }
    }
    return term.get("labelSelector").isPresent()
        && term.get("mismatchLabelKeys").items().isEmpty()
        && looksIn(term, other.judged.placed())
        && LabelSelector.read(term.get("labelSelector")).selects(other.labels);
  }

  private boolean looksIn(Node term, Placed other) {
    List<String> named = term.get("namespaces").texts();
    Node selector = term.get("namespaceSelector");
    String namespace = other.workload().id().namespace();
    return (named.isEmpty() && selector.isNull())
        ? judged.isIn(namespace, other.app())
        : named.contains(namespace)
            || (selector.isPresent() && LabelSelector.read(selector).requirements().isEmpty());
  }

  /** Whether a term counts the pods of an earlier revision too. */
  static boolean spansRevisions(Node term) {
    return Collections.disjoint(term.get("matchLabelKeys").texts(), REVISION_LABELS);
  }

  /** Whether a rollout stops no old pod until a new one is ready. */
  boolean needsSpareToRoll() {
    Node strategy = object.node().get("spec", "strategy");
    if (!object.is("apps", "Deployment") || strategy.get("type").text().equals("Recreate")) {
      return false;
    }
    String unavailable = strategy.get("rollingUpdate", "maxUnavailable").textOr("25%");
    long amount = Requirement.integer(unavailable.replace("%", "")).orElse(Integer.MAX_VALUE);
    // Where it may neither surge nor lose a pod, the controller stops one all the same.
    return (unavailable.endsWith("%") ? amount * count / 100 : amount) == 0
        && !Set.of("0", "0%").contains(strategy.get("rollingUpdate", "maxSurge").text());
  }
}
