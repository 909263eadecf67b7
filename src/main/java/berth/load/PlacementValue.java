package berth.load;

import berth.model.policy.PodFields;
import berth.render.helm.RenderedChart;
import berth.yaml.Pointer;
import java.util.List;

/**
 * A value of a chart, and where a marker in it came out.
 *
 * @param landings without the places that merely copy a whole section of the values
 * @param copied whether there is such a place
 * @param probe the render that showed this
 */
public record PlacementValue(
    Pointer path, ValueRole role, List<Landing> landings, boolean copied, RenderedChart probe) {

  /** A place in the object that has this key in a {@link RenderedChart}. */
  public record Landing(String object, Pointer at) {}

  public PodFields fields() {
    return role.fieldsAt(path);
  }

  /** Whether it sets a field of the pod that this object keeps in these fields. */
  public boolean reaches(String object, PodFields pod) {
    return landings.stream().anyMatch(landing -> isIn(landing, object, pod));
  }

  public boolean isIn(Landing landing, String object, PodFields pod) {
    return landing.object().equals(object)
        && role.in(pod).filter(landing.at()::startsWith).isPresent();
  }
}
