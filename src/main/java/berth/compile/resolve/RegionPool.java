package berth.compile.resolve;

import berth.model.policy.Match.Subject;
import berth.model.policy.Pool;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.List;

/**
 * A pool, with its gate worked out for one region.
 *
 * @param open its nodes once the gate's taints are gone
 * @param awaited the pullers that a new node waits for
 */
public record RegionPool(
    Pool declared, Nodeset open, List<Taint> gateTaints, List<Subject> awaited) {
  public String name() {
    return declared.name();
  }

  RegionPool selectedBy(List<Requirement> labels) {
    return new RegionPool(declared.selectedBy(labels), open, gateTaints, awaited);
  }

  public boolean isGated() {
    return !gateTaints.isEmpty();
  }

  /** Its nodes as they join. */
  public Nodeset closed() {
    List<Taint> taints = new ArrayList<>(open.taints());
    taints.addAll(gateTaints);
    return open.tainted(taints);
  }

  public boolean waitsFor(String app) {
    for (Subject puller : awaited) {
      if (puller.app().equals(app)) {
        return true;
      }
    }
    return false;
  }
}
