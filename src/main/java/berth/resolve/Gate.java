package berth.resolve;

import berth.diagnostic.Position;
import berth.policy.Match.Subject;
import berth.scheduling.Given;
import berth.scheduling.Taint;

/** A taint that stays on a new node until one puller is ready there. */
public record Gate(Subject puller, Taint taint, String giver, Position position) {
  public Given toleration() {
    return new Given(taint.toleration(), giver, position);
  }
}
