package berth.platform.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.helm.Release;
import berth.helm.Release.OtherValues;
import berth.platform.Delivery;
import berth.resolve.Placed;
import berth.yaml.Pointer;
import java.util.List;

/** Refuses a release whose placement may partly come from values that berth cannot see. */
public final class HiddenValues {
  private HiddenValues() {}

  /** They matter once berth writes over them, or has to vouch for the gate. */
  public static void check(
      Release release, List<Pointer> values, List<Placed> placed, Delivery delivery) {
    boolean changes = placed.stream().anyMatch(one -> !one.changes().isEmpty());
    if (!changes && placed.stream().allMatch(one -> delivery.forbiddenTo(one).isEmpty())) {
      return;
    }
    for (OtherValues other : release.otherValuesFor(values)) {
      String promise = "`releases: {" + release.key() + ": {onlyInlinePlacement: true}}`";
      delivery
          .diagnostics()
          .add(
              Diagnostic.of(
                      Code.HIDDEN_VALUES,
                      delivery.app().position(),
                      release.manifest()
                          + " takes values from "
                          + other.what()
                          + ", which "
                          + (changes
                              ? "the overlay could overwrite or lose to"
                              : "could tolerate the gate's taint"),
                      "Move what it says of placement into the inline values"
                          + (other.sets().length() > 0
                              ? "."
                              : ", then give the app " + promise + "."))
                  .note("it is named here", other.position()));
    }
  }
}
