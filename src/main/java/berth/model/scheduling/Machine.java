package berth.model.scheduling;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The labels that follow from a node's machine type, and so go together. */
public record Machine(Map<String, String> labels) {
  /** In place of a label's value, where berth does not know it or whether the label is there. */
  public static final String UNKNOWN = "?";

  /** Empty if it is unknown. */
  public String type() {
    String type = labels.getOrDefault(Nodeset.TYPE, UNKNOWN);
    return type.equals(UNKNOWN) ? "" : type;
  }

  public boolean isUnknown(String key) {
    return UNKNOWN.equals(labels.get(key));
  }

  /** False only if one of its known labels fails a requirement on that key. */
  public boolean mayMeet(String key, List<Requirement> requirements) {
    return isUnknown(key) || LabelValues.meets(requirements, labels.get(key));
  }

  public Machine with(String key, String value) {
    Map<String, String> changed = new HashMap<>(labels);
    changed.put(key, value);
    return new Machine(changed);
  }
}
