package berth.compile.platform.jupyterhub;

import berth.model.workload.Duty;
import java.util.Map;
import java.util.Optional;

/**
 * The chart's workloads. They are known by a label, because {@code fullnameOverride} renames them.
 */
enum Component {
  HUB("hub", "Deployment", Duty.CORE),
  PROXY("proxy", "Deployment", Duty.CORE),
  AUTOHTTPS("autohttps", "Deployment", Duty.CORE),
  USER_SCHEDULER("user-scheduler", "Deployment", Duty.CORE),
  /** Despite its label, it pulls nothing. */
  AWAITER("image-puller", "Job", Duty.AWAITER),
  PLACEHOLDER("user-placeholder", "StatefulSet", Duty.PLACEHOLDER),
  HOOK_PULLER("hook-image-puller", "DaemonSet", Duty.HOOK_PULLER),
  CONTINUOUS_PULLER("continuous-image-puller", "DaemonSet", Duty.CONTINUOUS_PULLER);

  static final String LABEL = "component";
  static final String STANDARD_LABEL = "app.kubernetes.io/component";

  private final String label;
  private final String kind;
  private final Duty duty;

  Component(String label, String kind, Duty duty) {
    this.label = label;
    this.kind = kind;
    this.duty = duty;
  }

  static Optional<Component> of(Map<String, String> labels, String kind) {
    String label = labels.getOrDefault(LABEL, labels.getOrDefault(STANDARD_LABEL, ""));
    for (Component component : values()) {
      if (component.label.equals(label) && component.kind.equals(kind)) {
        return Optional.of(component);
      }
    }
    return Optional.empty();
  }

  /** Whether other charts use its label too. */
  boolean hasCommonName() {
    return this == HUB || this == PROXY;
  }

  String label() {
    return label;
  }

  /** Without the prefix that {@code fullnameOverride} gives. */
  String objectName() {
    return this == AWAITER ? "hook-image-awaiter" : label;
  }

  String kind() {
    return kind;
  }

  Duty duty() {
    return duty;
  }
}
