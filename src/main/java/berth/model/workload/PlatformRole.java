package berth.model.workload;

import java.util.List;

/** What a workload does for its platform. Roles and the checks of the gate follow from it. */
public enum PlatformRole {
  NONE,
  CORE,
  /** Holds up an install until the images are pulled. */
  AWAITER,
  USER_SERVER,
  PLACEHOLDER,
  /** A service that a user launches, whose images no puller pulls. */
  LAUNCHED,
  /** Pulls once, before an upgrade. */
  HOOK_PULLER,
  /** Pulls on every new node, so a gate can wait for it. */
  CONTINUOUS_PULLER,
  /** Named by {@code prePuller.match}. */
  OTHER_PULLER,
  /** Takes the gate's taint off nodes. */
  GATEKEEPER;

  public boolean isPuller() {
    return this == HOOK_PULLER || this == CONTINUOUS_PULLER || this == OTHER_PULLER;
  }

  /** The names of its roles. */
  public List<String> roles() {
    return switch (this) {
      case NONE, GATEKEEPER -> List.of();
      case CORE, AWAITER -> List.of(Role.CORE.id());
      case USER_SERVER, PLACEHOLDER, LAUNCHED -> List.of(Role.USER.id());
      case HOOK_PULLER, CONTINUOUS_PULLER -> List.of(Role.USER.id(), Role.PRE_PULLER.id());
      case OTHER_PULLER -> List.of(Role.PRE_PULLER.id());
    };
  }
}
