package berth.compile.resolve;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Match.Subject;
import berth.model.policy.Placeholders;
import berth.model.policy.Region;
import berth.model.policy.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies one region's rules to its workloads. */
public final class Resolver {
  /** A rule with its placeholders filled in, and what is wrong with the result. */
  private record Filled(Rule rule, List<Diagnostic> faults) {}

  private final Region region;
  private final RuleIndex rules;
  private final Gating gating;
  private final Diagnostics diagnostics;
  private final Map<Rule, PoolChoice> poolChoices = new HashMap<>();
  private final Map<Rule, Map<Placeholders, Filled>> filled = new HashMap<>();
  private final Set<Rule> lackingPools = new HashSet<>();

  public Resolver(Region region, Gating gating, Diagnostics diagnostics) {
    this.region = region;
    this.rules = new RuleIndex(region.rules());
    this.gating = gating;
    this.diagnostics = diagnostics;
  }

  public Placed place(Subject subject) {
    List<Rule> applying = rules.applyingTo(subject);
    int errorsBefore = diagnostics.errorCount();
    applying.replaceAll(rule -> rule.hasPlaceholders() ? fill(rule, subject) : rule);
    boolean filledWell = diagnostics.errorCount() == errorsBefore;
    List<PoolChoice> choices = new ArrayList<>();
    for (Rule rule : applying) {
      if (rule.choosesPools()) {
        PoolChoice choice =
            poolChoices.computeIfAbsent(rule, r -> PoolChoice.of(r, gating.pools(), diagnostics));
        // A region that lacks a shared rule's pool may outrank that rule with one of its own.
        boolean outranked =
            !choices.isEmpty() && choices.get(0).rule().priority() > rule.priority();
        if (choice.pools().isEmpty() && !outranked && filledWell && lackingPools.add(rule)) {
          diagnostics.add(
              rule.pools().isEmpty()
                  ? PoolChoice.noneHasLabels(rule, gating.pools())
                  : PoolChoice.unknown(rule, rule.pools().get(0), gating.pools()));
        }
        choices.add(choice);
      }
    }
    Placed placed =
        new Resolution(subject, diagnostics)
            .resolve(applying, choices, gating.tolerationsFor(subject));
    return !region.leftAlone().isEmpty() && region.leftAlone().contains(subject.key())
        ? placed.leftAlone()
        : placed;
  }

  private Rule fill(Rule rule, Subject subject) {
    Filled result =
        filled
            .computeIfAbsent(rule, key -> new HashMap<>())
            .computeIfAbsent(
                Placeholders.of(subject, region.name()),
                values -> {
                  List<Diagnostic> faults = new ArrayList<>();
                  return new Filled(rule.filled(values, faults::add), faults);
                });
    result.faults().forEach(fault -> diagnostics.add(fault.concerning(subject.toString())));
    return result.rule();
  }
}
