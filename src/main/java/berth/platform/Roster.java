package berth.platform;

import berth.base.Base;
import berth.diagnostic.Diagnostics;
import berth.helm.Release;
import berth.policy.App;
import berth.policy.Match.Subject;
import berth.policy.Region;
import java.util.List;

/** A region's apps and workloads, before any rule is applied. */
public record Roster(
    Region region, List<Member> apps, List<Subject> subjects, Diagnostics diagnostics) {

  /** An app, with what was found in its base. */
  public record Member(App app, Base base, List<Release> releases, List<Carrier> carriers) {}
}
