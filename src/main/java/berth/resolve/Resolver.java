package berth.resolve;

import berth.diagnostic.Diagnostics;
import berth.policy.Match.Subject;
import berth.policy.Region;
import berth.policy.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies one region's rules to its workloads. */
public final class Resolver {
  private final RuleIndex rules;
  private final Gating gating;
  private final Diagnostics diagnostics;
  private final Map<Rule, PoolChoice> poolChoices = new HashMap<>();

  public Resolver(Region region, Gating gating, Diagnostics diagnostics) {
    this.rules = new RuleIndex(region.rules());
    this.gating = gating;
    this.diagnostics = diagnostics;
  }

  public Placed place(Subject subject) {
    List<Rule> applying = rules.applyingTo(subject);
    List<PoolChoice> choices = new ArrayList<>();
    for (Rule rule : applying) {
      if (!rule.pools().isEmpty()) {
        choices.add(
            poolChoices.computeIfAbsent(rule, r -> PoolChoice.of(r, gating.pools(), diagnostics)));
      }
    }
    return new Resolution(subject, diagnostics)
        .resolve(applying, choices, gating.tolerationsFor(subject));
  }
}
