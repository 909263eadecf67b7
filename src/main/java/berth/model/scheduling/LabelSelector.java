package berth.model.scheduling;

import berth.yaml.Node;
import java.util.List;
import java.util.Map;

/** Kubernetes' label selector. An empty one selects everything. */
public record LabelSelector(List<Requirement> requirements) {
  public static LabelSelector read(Node node) {
    List<Requirement> requirements = Requirement.readAll(node.get("matchExpressions"));
    requirements.addAll(Term.of(node.get("matchLabels").textsByKey()).labels());
    return new LabelSelector(requirements);
  }

  public boolean selects(Map<String, String> labels) {
    for (Requirement requirement : requirements) {
      if (!requirement.accepts(labels.get(requirement.key()))) {
        return false;
      }
    }
    return true;
  }
}
