package berth.compile.resolve;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.Match.Subject;
import berth.model.policy.Rule;
import berth.model.scheduling.SourcedSetting;

/** The errors for values that cannot both hold. */
final class Conflicts {
  private static final String RANK = "Give one a higher `priority`, or narrow a `match`.";

  private Conflicts() {}

  static Diagnostic ofSelectors(
      Subject subject, SourcedSetting first, SourcedSetting second, boolean regionWide) {
    return Diagnostic.of(
            Code.RULE_CONFLICT,
            second.position(),
            second.origin()
                + " sets "
                + second.setting()
                + ", and "
                + first.origin()
                + " sets "
                + first.setting()
                + " with the same priority",
            regionWide ? "Move one into a rule, which ranks above region-wide fields." : RANK)
        .note("the other is here", first.position())
        .concerning(subject.toString());
  }

  static Diagnostic ofPools(Subject subject, Rule first, Rule second) {
    return Diagnostic.of(
            Code.RULE_CONFLICT,
            second.poolsPosition(),
            second.title()
                + " and "
                + first.title()
                + " name different pools with the same priority",
            RANK)
        .note("the other is here", first.poolsPosition())
        .concerning(subject.toString());
  }

  static Diagnostic withBase(
      Subject subject, SourcedSetting own, SourcedSetting wanted, boolean regionWide) {
    return Diagnostic.of(
            Code.BASE_CONFLICT,
            wanted.position(),
            wanted.origin()
                + " sets "
                + wanted.setting()
                + ", but "
                + own.origin()
                + " sets "
                + own.setting(),
            regionWide
                ? "Keep the workload out with `spec.exclude`, or set the key in a rule with"
                    + " `override: true`."
                : "Add `override: true` to replace the value, or `exclude` the workload.")
        .note(own.origin() + " sets it here", own.position())
        .concerning(subject.toString());
  }
}
