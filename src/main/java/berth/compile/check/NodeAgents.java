package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Glob;
import berth.model.policy.Match.Aspect;
import berth.model.policy.Rule;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import java.util.List;

/** Warns when a rule takes a DaemonSet off some nodes in passing. */
public final class NodeAgents {
  private NodeAgents() {}

  /** Whether it is a DaemonSet that stays on its nodes. */
  public static boolean isAgent(Judged judged) {
    Placed placed = judged.placed();
    return placed.workload().isDaemon()
        && !placed.workload().isDormant()
        && placed.platformRole() != PlatformRole.HOOK_PULLER;
  }

  public static void check(Placed placed, Diagnostics diagnostics) {
    if (!placed.workload().isDaemon() || placed.platformRole().isPuller()) {
      return;
    }
    for (Rule rule : placed.rules()) {
      // A role names it too: besides the pullers, only the DaemonSets that serve builds have one.

      if (names(rule.match().globs(Aspect.KINDS))
          || names(rule.match().globs(Aspect.NAMES))
          || names(rule.match().globs(Aspect.ROLES))) {
        continue;
      }
      List<SourcedSetting> ofPools =
          placed
              .pools()
              .filter(choice -> choice.rule().equals(rule))
              .map(choice -> choice.given())
              .orElse(List.of());
      placed.changes().stream()
          .filter(
              change ->
                  narrows(change) && (rule.given().contains(change) || ofPools.contains(change)))
          .findFirst()
          .ifPresent(
              change ->
                  diagnostics.add(
                      Diagnostic.of(
                              Code.NARROWED_AGENT,
                              change.position(),
                              rule.title()
                                  + " narrows where this node agent runs, with "
                                  + change.setting().describe(),
                              remedy(rule, placed.workload().id().kind()))
                          .concerning(placed.toString())));
    }
  }

  private static String remedy(Rule rule, String kind) {
    // A second `exclude` is a repeated key, and a further field in the first would narrow it.
    return (rule.exclude().isPresent()
            ? "Leave it out, with a narrower `match` or a wider `exclude`."
            : "Add `exclude: {kinds: [" + kind + "]}`.")
        + " If that is meant, name it with `kinds` or `names` in a rule's `match`.";
  }

  private static boolean names(List<Glob> globs) {
    return globs.stream().anyMatch(glob -> !glob.toString().equals("*"));
  }

  private static boolean narrows(SourcedSetting change) {
    return change.setting() instanceof RequiredAffinity
        || (change.setting() instanceof Selection selection && selection.value() != null);
  }
}
