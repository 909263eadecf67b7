package berth.model.policy;

import berth.diagnostic.Position;
import java.util.List;
import java.util.Optional;

/**
 * A region, with the shared policies that cover it merged in. Apps and pools are in the order of
 * their names, and rules in that of their priorities and titles, whatever order the files have.
 */
public record Region(
    String name,
    List<App> apps,
    Optional<Entry> entry,
    List<Rule> rules,
    List<Pool> pools,
    List<PrePuller> prePullers,
    Optional<PrePuller.Gate> gate,
    boolean extendedResourceToleration,
    List<Match> recreate,
    OnyxiaForms onyxia,
    Optional<Sync> sync,
    ChartSettings charts,
    Position position) {

  /** Whether berth only checks it. */
  public boolean changesNothing() {
    return rules.isEmpty() && prePullers.isEmpty();
  }
}
