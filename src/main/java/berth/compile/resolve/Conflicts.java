package berth.compile.resolve;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.Match.Subject;
import berth.model.policy.Rule;
import berth.model.scheduling.Given;

/** The errors for values that cannot both hold. */
final class Conflicts {
  private static final String RANK = "Give one a higher `priority`, or narrow a `match`.";

  private Conflicts() {}

  static Diagnostic ofSelectors(Subject subject, Given first, Given second, boolean regionWide) {
    return Diagnostic.of(
            Code.RULE_CONFLICT,
            second.position(),
            second.giver()
                + " sets "
                + second.setting()
                + ", and "
                + first.giver()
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

  static Diagnostic withBase(Subject subject, Given own, Given wanted, boolean regionWide) {
    return Diagnostic.of(
            Code.BASE_CONFLICT,
            wanted.position(),
            wanted.giver()
                + " sets "
                + wanted.setting()
                + ", but "
                + own.giver()
                + " sets "
                + own.setting(),
            regionWide
                ? "Keep the workload out with `spec.exclude`, or set the key in a rule with"
                    + " `override: true`."
                : "Add `override: true` to replace the value, or `exclude` the workload.")
        .note(own.giver() + " sets it here", own.position())
        .concerning(subject.toString());
  }
}
