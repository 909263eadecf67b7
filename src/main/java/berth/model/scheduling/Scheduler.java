package berth.model.scheduling;

import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.Verdict.Fit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * kube-scheduler's filters for taints, node selectors and required node affinity, for one pod. A
 * pod with a {@code nodeName} meets those of the kubelet instead.
 */
public final class Scheduler {

  private final Pod pod;
  private final Placement placement;
  private final Map<String, List<Toleration>> tolerationsByKey = new HashMap<>();

  /** The selector joined with each affinity term. A node must meet one of them whole. */
  private final List<List<Condition>> alternatives = new ArrayList<>();

  private final AlternativeIndex index;

  public Scheduler(Pod pod, Placement placement, boolean extendedResourceToleration) {
    this.pod = pod;
    this.placement = placement;
    List<Toleration> tolerations =
        pod.addedTolerations(placement.tolerations(), extendedResourceToleration);
    tolerations.addAll(placement.tolerations());
    for (Toleration toleration : tolerations) {
      tolerationsByKey.computeIfAbsent(toleration.key(), k -> new ArrayList<>()).add(toleration);
    }
    if (placement.required().isEmpty()) {
      alternatives.add(conditions(List.of(), List.of()));
    }
    for (Term term : placement.required().terms()) {
      if (!term.isEmpty()) {
        alternatives.add(conditions(term.labels(), term.fields()));
      }
    }
    this.index = new AlternativeIndex(alternatives);
  }

  private List<Condition> conditions(List<Requirement> labels, List<Requirement> fields) {

    List<Condition> all = new ArrayList<>();
    for (Map.Entry<String, String> label : placement.nodeSelector().entrySet()) {
      all.add(
          new Condition(
              Field.NODE_SELECTOR, Requirement.equalTo(label.getKey(), label.getValue())));
    }
    for (Requirement requirement : labels) {
      all.add(new Condition(Field.REQUIRED_AFFINITY, requirement));
    }
    for (Requirement requirement : fields) {
      all.add(new Condition(Condition.NODE_NAME, Field.REQUIRED_AFFINITY, requirement));
    }
    return all;
  }

  public Verdict judge(Nodeset nodes) {
    if (pod.nodeName().isEmpty()) {
      return filter(nodes);
    }
    if (nodes.valuesOf(Nodeset.HOSTNAME).contains(pod.nodeName())) {
      return filter(nodes.where(Nodeset.HOSTNAME, pod.nodeName()));
    }
    // A node's name need not be its host name, so any pool may have it.
    Verdict verdict = filter(nodes);
    return verdict.mayRun()
        ? new Verdict(Fit.ASSUMED, List.of(), Set.of("nodeName " + pod.nodeName()))
        : verdict;
  }

  private Verdict filter(Nodeset nodes) {
    List<Obstacle> obstacles = new ArrayList<>();
    for (Taint taint : nodes.taints()) {
      if (heeds(taint) && !tolerates(taint)) {
        obstacles.add(new Obstacle.Untolerated(taint, placement.tolerations(), pod));
      }
    }
    Verdict byLabels = judgeLabels(nodes);
    if (obstacles.isEmpty()) {
      return byLabels;
    }
    if (!byLabels.mayRun()) {
      obstacles.addAll(byLabels.obstacles());
    }
    return new Verdict(Fit.REFUSES, obstacles, Set.of());
  }

  private boolean heeds(Taint taint) {
    return (pod.nodeName().isEmpty() || pod.daemon())
        ? taint.keepsPodsOff()
        : taint.effect().equals(Taint.NO_EXECUTE);
  }

  private boolean tolerates(Taint taint) {
    for (String key : List.of(taint.key(), "")) {
      for (Toleration toleration : tolerationsByKey.getOrDefault(key, List.of())) {
        if (toleration.tolerates(taint)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean canHaveNodesLater(Provisioning provisioning) {
    return provisioning.machineKeys().isEmpty() || !provisioning.machines().isEmpty();
  }

  private Verdict judgeLabels(Nodeset nodes) {
    // A DaemonSet waits for no node, and has to suit the pool for when it has some again.
    if (!nodes.provisioning().fault().isEmpty()
        && !(pod.daemon() && canHaveNodesLater(nodes.provisioning()))) {
      return Verdict.refusal(nodes.provisioning().fault());
    }
    return alternatives.size() == 1 && alternatives.get(0).isEmpty()
        ? Verdict.ADMITS
        : new LabelMatch(index.candidatesFor(nodes), nodes, pod.daemon()).verdict();
  }
}
