package berth.model.scheduling;

import berth.diagnostic.Suggestions;
import java.util.List;
import java.util.Optional;

/** Why a pod stays off a node. The words, with their near misses, are made only when asked for. */
public sealed interface Obstacle {
  String describe();

  /** A taint that none of the pod's tolerations covers. */
  record Untolerated(Taint taint, List<Toleration> tolerations, Pod pod) implements Obstacle {
    @Override
    public String describe() {
      return "taint " + taint + " is not tolerated" + hint().map(h -> " (" + h + ")").orElse("");
    }

    private Optional<String> hint() {
      for (Toleration near : tolerations) {
        if (near.key().equals(taint.key())) {
          boolean valueFits = near.accepts(taint.value());
          return Optional.of(
              "near miss: toleration " + near + " has another " + (valueFits ? "effect" : "value"));
        }
      }
      if (pod.toleratedOnAdmission().contains(taint.key())
          && taint.effect().equals(Taint.NO_SCHEDULE)) {
        return Optional.of(
            "the pod requests that resource: if the cluster has the admission plugin, give the"
                + " region `extendedResourceToleration: true`");
      }
      return Suggestions.likely(taint.key(), tolerations.stream().map(Toleration::key).toList())
          .filter(key -> !key.isEmpty())
          .map(key -> "near miss: a toleration has the key " + key);
    }
  }

  /** A label that is missing or has another value. */
  record Unmet(Setting.Field field, Requirement requirement, Nodeset nodes) implements Obstacle {
    @Override
    public String describe() {
      String key = requirement.key();
      List<String> values = nodes.valuesOf(key);
      String wanted = field + " needs " + requirement;
      if (!values.isEmpty()) {
        boolean near =
            values.stream()
                .anyMatch(
                    value ->
                        !requirement.values().contains(value)
                            && Suggestions.likely(value, requirement.values()).isPresent());
        return wanted
            + ", the pool has "
            + new Requirement(key, Requirement.IN, values)
            + (near && requirement.operator().equals(Requirement.IN) ? " (near miss)" : "");
      }
      if (nodes.mayHaveUndeclared(key) && !nodes.describe(key).isEmpty()) {
        return wanted + ", the pool " + nodes.describe(key);
      }
      return wanted
          + ", the pool has no such label"
          + Suggestions.likely(key, nodes.labels().keySet())
              .map(near -> " (near miss: it has " + near + ")")
              .orElse("");
    }
  }

  /** Conditions that no node anywhere can meet. */
  record Impossible(String conditions) implements Obstacle {
    @Override
    public String describe() {
      return "no node can meet " + conditions;
    }
  }

  /** Something that keeps the pod off these nodes whatever their labels and taints. */
  record Stated(String reason) implements Obstacle {
    @Override
    public String describe() {
      return reason;
    }
  }
}
