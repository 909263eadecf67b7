package berth.model.scheduling;

import berth.model.scheduling.Setting.Field;
import java.util.ArrayList;
import java.util.List;

/** A pod's requirement on a node, and the field that it stands in. */
record Condition(String key, Field field, Requirement requirement) {
  /** The key of a condition on the node's name. No label key starts with a dot. */
  static final String NODE_NAME = ".metadata.name";

  Condition(Field field, Requirement requirement) {
    this(requirement.key(), field, requirement);
  }

  static List<Requirement> requirements(List<Condition> conditions) {
    List<Requirement> requirements = new ArrayList<>();
    for (Condition condition : conditions) {
      requirements.add(condition.requirement());
    }
    return requirements;
  }
}
