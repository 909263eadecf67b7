package berth.compile.platform;

import berth.compile.helm.Release;
import berth.diagnostic.Diagnostics;
import berth.model.policy.App;
import berth.model.policy.Match.Subject;
import berth.model.policy.Region;
import berth.render.kustomize.Base;
import java.util.List;

/** A region's apps and workloads, before any rule is applied. */
public record RegionWorkloads(
    Region region, List<Member> apps, List<Subject> subjects, Diagnostics diagnostics) {

  /** An app, with what was found in its base. */
  public record Member(App app, Base base, List<Release> releases, List<Carrier> carriers) {}
}
