package berth.compile.platform;

import berth.diagnostic.Diagnostics;
import berth.load.LoadedApp;
import berth.load.Release;
import berth.model.policy.App;
import berth.model.policy.Match.Subject;
import berth.model.policy.Region;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.List;
import java.util.Map;

/** A region's apps and workloads, before any rule is applied. */
public record RegionWorkloads(
    Region region, List<Member> apps, List<Subject> subjects, Diagnostics diagnostics) {

  /**
   * An app, with what was found in it.
   *
   * @param objectOf the object that each workload comes from: its own, or else its release's
   */
  public record Member(LoadedApp loaded, List<Carrier> carriers, Map<Workload, Manifest> objectOf) {
    public App app() {
      return loaded.app();
    }

    public List<Release> releases() {
      return loaded.releases();
    }
  }
}
