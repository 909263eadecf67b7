package berth.model.workload;

import java.util.List;
import java.util.Map;

/**
 * The choices that a user made when launching a pod.
 *
 * @param names what a match's {@code profiles} are tried on
 * @param selector the part of the node selector that those choices set
 */
public record Profile(List<String> names, Map<String, String> selector) {
  public static final Profile NONE = new Profile(List.of(), Map.of());
}
