package berth.compile.platform;

import berth.compile.helm.Release;
import berth.model.workload.PlatformRole;
import berth.render.Manifest;
import java.util.List;
import java.util.Optional;

/** What berth knows of one system that makes or gates pods. Each method is optional. */
public interface Platform {
  /** What the pods of this object do for the platform. */
  default PlatformRole platformRoleOf(Manifest manifest) {
    return PlatformRole.NONE;
  }

  /** The pods that the platform's rendered objects make at run time. */
  default List<Carrier> runtimePods(Survey survey) {
    return List.of();
  }

  /** All pods of a release, if its chart is the platform's. */
  default List<Carrier> chartPods(Release release, Survey survey) {
    return List.of();
  }

  /** The platform's part in a region's gate. */
  default Optional<Gatekeeper> gatekeeper(RegionWorkloads regionWorkloads) {
    return Optional.empty();
  }
}
