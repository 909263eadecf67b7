package berth.compile.platform.charts;

import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Release;
import berth.load.UnreadValues;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Refuses a release whose placement may partly come from values that berth cannot see. */
public final class HiddenValues {
  private HiddenValues() {}

  /** They leave it unproved, and are an error once berth writes over them or vouches for a gate. */
  public static void check(
      Release release, List<Pointer> values, List<Placed> placed, Delivery delivery) {
    boolean changes = placed.stream().anyMatch(one -> !one.changes().isEmpty());
    boolean refused =
        changes || placed.stream().anyMatch(one -> !delivery.forbiddenTo(one).isEmpty());
    for (UnreadValues other : release.unreadValuesFor(values)) {
      String promise = "`releases: {" + release.key() + ": {onlyInlinePlacement: true}}`";
      String harm =
          changes
              ? "the overlay could overwrite or lose to"
              : refused ? "could tolerate the gate's taint" : "berth cannot read";
      Diagnostic report =
          Diagnostic.of(
                  refused ? Code.HIDDEN_VALUES : Code.UNSEEN_PLACEMENT,
                  delivery.app().position(),
                  release.manifest() + " takes values from " + other.what() + ", which " + harm,
                  "Move what it says of placement into the inline values"
                      + (other.sets().length() > 0 ? "." : ", then give the app " + promise + "."))
              .note("it is named here", other.position());
      if (refused) {
        delivery.diagnostics().add(report);
      } else {
        placed.forEach(one -> delivery.proof().leaveOut(one.subject(), report));
      }
    }
  }

  /** Whether they may set what the pods request. `onlyInlinePlacement` promises nothing of that. */
  public static boolean maySetRequests(Release release) {
    for (UnreadValues other : release.unread()) {
      String path = other.sets().dotted().toLowerCase(Locale.ROOT);
      if (other.sets().length() == 0
          || Stream.of("resource", "cpu", "memory").anyMatch(path::contains)
          || release.allValues().at(other.sets()) instanceof Node.Mapping) {
        return true;
      }
    }
    return false;
  }
}
