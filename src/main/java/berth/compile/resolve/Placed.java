package berth.compile.resolve;

import berth.model.policy.Match.Subject;
import berth.model.policy.Rule;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A workload with the policies applied.
 *
 * @param changes what the overlay must do to the base's placement, in order
 * @param setAside the values of the base and of rules that have no effect
 * @param rules all that apply, whether or not they win anything
 * @param withheld for a workload that is left alone, what the rules would have made of it
 */
public record Placed(
    Subject subject,
    Placement placement,
    List<SourcedSetting> changes,
    List<Decision> setAside,
    List<Rule> rules,
    Optional<PoolChoice> pools,
    Optional<Placed> withheld) {

  /** The workload as its base has it, because an error about this placement is accepted. */
  Placed leftAlone() {
    return new Placed(
        subject,
        workload().placement(),
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.of(this));
  }

  public String app() {
    return subject.app();
  }

  public Workload workload() {
    return subject.workload();
  }

  public PlatformRole platformRole() {
    return subject.platformRole();
  }

  /** What the rules want of it, whether or not the base has that already. */
  public List<Setting> wanted() {
    List<Setting> wanted = SourcedSetting.settings(changes);
    for (Decision decision : setAside) {
      Setting setting = decision.given().setting();
      if (decision.outcome() == Decision.Outcome.REDUNDANT && !wanted.contains(setting)) {
        wanted.add(setting);
      }
    }
    return wanted;
  }

  /** Every value that was given, those in effect first. */
  public List<Decision> decisions() {
    List<Decision> all = new ArrayList<>();
    for (SourcedSetting own : workload().given()) {
      if (setAside.stream().noneMatch(decision -> decision.given().equals(own))) {
        all.add(new Decision(own, Decision.Outcome.KEPT));
      }
    }
    for (SourcedSetting change : changes) {
      all.add(new Decision(change, Decision.Outcome.ADDED));
    }
    all.addAll(setAside);
    for (SourcedSetting change : withheld.map(Placed::changes).orElse(List.of())) {
      all.add(new Decision(change, Decision.Outcome.WITHHELD));
    }
    return all;
  }

  @Override
  public String toString() {
    return subject.toString();
  }
}
