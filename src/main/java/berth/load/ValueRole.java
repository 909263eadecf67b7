package berth.load;

import berth.model.policy.PodFields;
import berth.model.scheduling.Setting;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a chart's value may hold of a pod's placement, going by the end of its name. */
public enum ValueRole {
  TOLERATIONS("tolerations"),
  NODE_SELECTOR("nodeSelector"),
  NODE_AFFINITY("nodeAffinity"),
  AFFINITY("affinity");

  private static final Pattern BEARS_ON_PODS =
      Pattern.compile("(?i).*(tolerations|nodeSelector|affinity|nodeName|enabled$|replicas$).*");

  private final String key;
  private final String lowerKey;

  ValueRole(String key) {
    this.key = key;
    this.lowerKey = key.toLowerCase(Locale.ROOT);
  }

  static Optional<ValueRole> of(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.endsWith("podaffinity") || lower.endsWith("antiaffinity")) {
      return Optional.empty();
    }
    for (ValueRole role : values()) {
      if (lower.endsWith(role.lowerKey)) {
        return Optional.of(role);
      }
    }
    return Optional.empty();
  }

  /** Whether a value at this path may change which pods there are, or where they run. */
  public static boolean bearsOnPods(Pointer path) {
    return path.length() == 0 || BEARS_ON_PODS.matcher(path.dotted()).matches();
  }

  String key() {
    return key;
  }

  public boolean holds(Setting.Field field) {
    return switch (field) {
      case TOLERATION -> this == TOLERATIONS;
      case NODE_SELECTOR -> this == NODE_SELECTOR;
      case REQUIRED_AFFINITY, PREFERRED_AFFINITY -> this == AFFINITY || this == NODE_AFFINITY;
    };
  }

  /** The fields of a value of this role at this path. */
  public PodFields fieldsAt(Pointer path) {
    return new PodFields(
        Optional.of(path).filter(any -> this == TOLERATIONS),
        Optional.of(path).filter(any -> this == NODE_SELECTOR),
        this == AFFINITY
            ? Optional.of(path.then("nodeAffinity"))
            : Optional.of(path).filter(any -> this == NODE_AFFINITY));
  }

  /** The field of a pod that a value of this role is for. */
  public Optional<Pointer> in(PodFields pod) {
    return switch (this) {
      case TOLERATIONS -> pod.tolerations();
      case NODE_SELECTOR -> pod.nodeSelector();
      case NODE_AFFINITY, AFFINITY -> pod.nodeAffinity();
    };
  }

  /** A list for tolerations, and a map for the others. */
  public Object empty() {
    return this == TOLERATIONS ? List.of() : Map.of();
  }

  public boolean fits(Node value) {
    return this == TOLERATIONS ? value instanceof Node.Sequence : value instanceof Node.Mapping;
  }
}
