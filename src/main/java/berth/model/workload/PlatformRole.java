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
  /** A scheduler or a worker of a cluster that a user asks Dask Gateway for. */
  DASK,
  /** Builds one image for BinderHub. */
  BUILD,
  /** The container engine that the builds on its node use. */
  BUILD_ENGINE,
  /** Deletes old images from the nodes that build. */
  IMAGE_CLEANER,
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

  /** Whether each pod is made at a user's request, so that a change reaches only later ones. */
  public boolean isOnDemand() {
    return this == USER_SERVER || this == LAUNCHED || this == DASK || this == BUILD;
  }

  /** The names of its roles. */
  public List<String> roles() {
    return switch (this) {
      case NONE, GATEKEEPER -> List.of();
      case CORE, AWAITER -> List.of(Role.CORE.id());
      case USER_SERVER, PLACEHOLDER, LAUNCHED -> List.of(Role.USER.id());
      case HOOK_PULLER, CONTINUOUS_PULLER -> List.of(Role.USER.id(), Role.PRE_PULLER.id());
      case DASK -> List.of(Role.DASK.id());
      case BUILD, BUILD_ENGINE, IMAGE_CLEANER -> List.of(Role.BUILD.id());
      case OTHER_PULLER -> List.of(Role.PRE_PULLER.id());
    };
  }
}
