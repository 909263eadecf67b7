package berth.compile.resolve;

import berth.model.scheduling.SourcedSetting;
import java.util.Locale;

/** What became of one value that the base or a rule gives a workload. */
public record Decision(SourcedSetting given, Outcome outcome) {
  /** The fates of a value. */
  public enum Outcome {
    /** The base's, and still there. */
    KEPT,
    /** Put in by the overlay. */
    ADDED,
    /** The workload has it already. */
    REDUNDANT,
    /** The base's, replaced or removed by a rule with {@code override}. */
    OVERRIDDEN,
    /** A rule with a higher priority decides. */
    OUTRANKED,
    /** The user's choice of machine decides. */
    YIELDED,
    /** An error about the workload is accepted, so it gets nothing from any rule. */
    WITHHELD;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
