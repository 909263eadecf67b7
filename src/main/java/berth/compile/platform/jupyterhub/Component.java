package berth.compile.platform.jupyterhub;

import berth.model.workload.PlatformRole;
import java.util.Map;
import java.util.Optional;

/**
 * The chart's workloads. They are known by a label, because {@code fullnameOverride} renames them.
 */
enum Component {
  HUB("hub", "Deployment", PlatformRole.CORE),
  PROXY("proxy", "Deployment", PlatformRole.CORE),
  AUTOHTTPS("autohttps", "Deployment", PlatformRole.CORE),
  USER_SCHEDULER("user-scheduler", "Deployment", PlatformRole.CORE),
  /** Despite its label, it pulls nothing. */
  AWAITER("image-puller", "Job", PlatformRole.AWAITER),
  PLACEHOLDER("user-placeholder", "StatefulSet", PlatformRole.PLACEHOLDER),
  HOOK_PULLER("hook-image-puller", "DaemonSet", PlatformRole.HOOK_PULLER),
  CONTINUOUS_PULLER("continuous-image-puller", "DaemonSet", PlatformRole.CONTINUOUS_PULLER);

  static final String LABEL = "component";
  static final String STANDARD_LABEL = "app.kubernetes.io/component";

  private final String label;
  private final String kind;
  private final PlatformRole platformRole;

  Component(String label, String kind, PlatformRole platformRole) {
    this.label = label;
    this.kind = kind;
    this.platformRole = platformRole;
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

  PlatformRole platformRole() {
    return platformRole;
  }
}
