package berth.model.scheduling;

import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.Verdict.Fit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * kube-scheduler's filters for taints, node selectors and required node affinity, for one pod. A
 * pod with a {@code nodeName} meets those of the kubelet instead.
 */
public final class Scheduler {
  private static final String NODE_NAME = "metadata.name";

  /** A requirement, and the field that it stands in. */
  private record Condition(Field field, Requirement requirement) {}

  private final Pod pod;
  private final Placement placement;
  private final List<Toleration> tolerations;

  /** The selector joined with each affinity term, by key. A node must meet one of them whole. */
  private final List<Map<String, List<Condition>>> alternatives = new ArrayList<>();

  public Scheduler(Pod pod, Placement placement, boolean extendedResourceToleration) {
    this.pod = pod;
    this.placement = placement;
    this.tolerations = pod.addedTolerations(placement.tolerations(), extendedResourceToleration);
    tolerations.addAll(placement.tolerations());
    if (placement.required().isEmpty()) {
      alternatives.add(conditions(List.of(), List.of()));
    }
    for (Term term : placement.required().terms()) {
      if (!term.isEmpty()) {
        alternatives.add(conditions(term.labels(), term.fields()));
      }
    }
  }

  private Map<String, List<Condition>> conditions(
      List<Requirement> labels, List<Requirement> fields) {
    Map<String, List<Condition>> byKey = new LinkedHashMap<>();
    List<Condition> all = new ArrayList<>();
    for (Map.Entry<String, String> label : placement.nodeSelector().entrySet()) {
      all.add(
          new Condition(
              Field.NODE_SELECTOR, Requirement.equalTo(label.getKey(), label.getValue())));
    }
    for (Requirement requirement : labels) {
      all.add(new Condition(Field.REQUIRED_AFFINITY, requirement));
    }
    for (Condition condition : all) {
      byKey.computeIfAbsent(condition.requirement().key(), k -> new ArrayList<>()).add(condition);
    }
    for (Requirement requirement : fields) {
      // No label key starts with a dot, so a label cannot be taken for the field.
      byKey
          .computeIfAbsent("." + NODE_NAME, k -> new ArrayList<>())
          .add(new Condition(Field.REQUIRED_AFFINITY, requirement));
    }
    return byKey;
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
    for (Toleration toleration : tolerations) {
      if (toleration.tolerates(taint)) {
        return true;
      }
    }
    return false;
  }

  /** Tries each kind of node in the set, as far as the pod can tell them apart. */
  private Verdict judgeLabels(Nodeset nodes) {
    Verdict best = null;
    Verdict refusal = null;
    Set<String> assumed = new TreeSet<>();
    for (Map<String, String> node : kindsOfNode(nodes)) {
      Verdict verdict = judgeNode(node, nodes);
      assumed.addAll(verdict.assumed());
      refusal = refusal == null && !verdict.mayRun() ? verdict : refusal;
      best = best == null || verdict.fit().compareTo(best.fit()) < 0 ? verdict : best;
    }
    if (best == null || !best.mayRun()) {
      return best == null ? Verdict.ADMITS : best;
    }
    if (refusal != null) {
      Fit fit = best.fit() == Fit.ADMITS ? Fit.PARTLY : Fit.ASSUMED;
      return new Verdict(fit, refusal.obstacles(), best.assumed());
    }
    return assumed.isEmpty() ? best : new Verdict(Fit.ASSUMED, List.of(), assumed);
  }

  private List<Map<String, String>> kindsOfNode(Nodeset nodes) {
    List<Map<String, String>> kinds = List.of(new HashMap<>());
    for (Map.Entry<String, List<String>> label : nodes.labels().entrySet()) {
      if (!asksFor(label.getKey())) {
        continue;
      }
      List<Map<String, String>> more = new ArrayList<>();
      for (Map<String, String> kind : kinds) {
        for (String value : label.getValue()) {
          Map<String, String> node = new HashMap<>(kind);
          node.put(label.getKey(), value);
          more.add(node);
        }
      }
      kinds = more;
    }
    return kinds;
  }

  private boolean asksFor(String key) {
    for (Map<String, List<Condition>> alternative : alternatives) {
      if (alternative.containsKey(key)) {
        return true;
      }
    }
    return false;
  }

  /** The verdict of the alternative that comes nearest to holding. */
  private Verdict judgeNode(Map<String, String> node, Nodeset nodes) {
    Verdict best = null;
    for (Map<String, List<Condition>> alternative : alternatives) {
      Verdict verdict = judgeAlternative(alternative, node, nodes);
      if (verdict.fit() == Fit.ADMITS) {
        return verdict;
      }
      best = best == null || distance(verdict) < distance(best) ? verdict : best;
    }
    return best != null
        ? best
        : new Verdict(
            Fit.REFUSES, List.of(new Obstacle.Impossible("an empty affinity term")), Set.of());
  }

  private static int distance(Verdict verdict) {
    return verdict.obstacles().size() * 2 + (verdict.isDoubtful() ? 1 : 0);
  }

  private static Verdict judgeAlternative(
      Map<String, List<Condition>> alternative, Map<String, String> node, Nodeset nodes) {
    List<Obstacle> obstacles = new ArrayList<>();
    Set<String> assumed = new TreeSet<>();
    for (Map.Entry<String, List<Condition>> entry : alternative.entrySet()) {
      String key = entry.getKey();
      if (key.startsWith(".") || nodes.mayHaveUndeclared(key)) {
        List<Requirement> all = entry.getValue().stream().map(Condition::requirement).toList();
        assumed.add(UnknownLabel.assumption(all));
        if (all.size() > 1 && !UnknownLabel.canMeet(all)) {
          obstacles.add(new Obstacle.Impossible(new Term(all, List.of()).toString()));
        }
        continue;
      }
      for (Condition condition : entry.getValue()) {
        if (!condition.requirement().accepts(node.get(key))) {
          obstacles.add(new Obstacle.Unmet(condition.field(), condition.requirement(), nodes));
        }
      }
    }
    if (!obstacles.isEmpty()) {
      return new Verdict(Fit.REFUSES, obstacles, Set.of());
    }
    return assumed.isEmpty() ? Verdict.ADMITS : new Verdict(Fit.ASSUMED, List.of(), assumed);
  }
}
