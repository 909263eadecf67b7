package berth.compile.platform;

import berth.load.Release;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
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

  /** The same for the objects of a rendered release, whose workloads are {@code pods}. */
  default List<Carrier> runtimePodsOf(Release release, List<Workload> pods, Survey survey) {
    return List.of();
  }

  /** Whether {@link #chartPods} is right for a chart in this version, range or none. */
  default boolean knowsChart(String name, String version) {
    return false;
  }

  /** All pods of a release that is not rendered, if its chart is the platform's. */
  default List<Carrier> chartPods(Release release, Survey survey) {
    return List.of();
  }

  /** The platform's part in a region's gate. */
  default Optional<Gatekeeper> gatekeeper(RegionWorkloads regionWorkloads) {
    return Optional.empty();
  }
}
