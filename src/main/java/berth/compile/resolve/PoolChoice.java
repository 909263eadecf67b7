package berth.compile.resolve;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Suggestions;
import berth.diagnostic.Words;
import berth.model.policy.Glob;
import berth.model.policy.Rule;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A rule's {@code pools} or {@code poolLabels}, in one region.
 *
 * @param pools in the order in which the rule names them
 * @param given the selector or the affinity that leads there, and the tolerations
 */
public record PoolChoice(Rule rule, List<RegionPool> pools, List<SourcedSetting> given) {
  static PoolChoice of(Rule rule, List<RegionPool> declared, Diagnostics diagnostics) {
    List<RegionPool> chosen = new ArrayList<>();
    TreeSet<String> seen = new TreeSet<>();
    for (Glob glob : rule.pools()) {
      for (RegionPool pool : declared) {
        if (glob.matches(pool.name()) && seen.add(pool.name())) {
          chosen.add(pool);
        }
      }
    }
    Map<String, String> labels = rule.poolLabels();
    for (RegionPool pool : labels.isEmpty() ? List.<RegionPool>of() : declared) {
      if (pool.declared().offers(labels)) {
        chosen.add(pool.selectedBy(Term.of(labels).labels()));
      }
    }
    // Chosen by labels, they all have one selector, which outlives any of them.
    List<Setting> settings =
        new ArrayList<>(
            leadingTo(labels.isEmpty() || chosen.isEmpty() ? chosen : chosen.subList(0, 1)));
    for (RegionPool pool : chosen) {
      if (pool.declared().selector().isEmpty()) {
        diagnostics.add(
            Diagnostic.of(
                Code.INVALID_VALUE,
                pool.declared().position(),
                rule.title() + " cannot select pool " + pool.name() + ", which has no labels",
                "Declare a label that its nodes have."));
      }
      for (Taint taint : pool.open().taints()) {
        settings.add(taint.toleration());
      }
    }
    String origin =
        rule.title()
            + ", for "
            + (labels.isEmpty()
                ? (chosen.size() == 1 ? "pool " : "pools ") + String.join(", ", names(chosen))
                : "the pools with " + Term.of(labels));
    List<SourcedSetting> given = new ArrayList<>();
    for (Setting setting : settings) {
      given.add(new SourcedSetting(setting, origin, rule.poolsPosition()));
    }
    return new PoolChoice(rule, chosen, given);
  }

  /** The error for a name in a rule's {@code pools} that fits none of these. */
  public static Diagnostic unknown(Rule rule, Glob name, List<RegionPool> declared) {
    String written = rule.asWritten().pools().get(rule.pools().indexOf(name)).toString();
    return Diagnostic.of(
        Code.UNKNOWN_POOL,
        name.position(),
        rule.title()
            + " names the pool `"
            + name
            + "`"
            + (written.equals(name.toString()) ? "" : " through `" + written + "`")
            + ", which the region does not have",
        declared.isEmpty()
            ? "Declare it under `spec.pools`."
            : Suggestions.didYouMean(name.toString(), names(declared)));
  }

  static Diagnostic noneHasLabels(Rule rule, List<RegionPool> declared) {
    Diagnostic error =
        Diagnostic.of(
            Code.UNKNOWN_POOL,
            rule.poolsPosition(),
            rule.title()
                + " asks for the pools with "
                + Term.of(rule.poolLabels())
                + ", and the region has none",
            "Correct the labels, or give them to a pool.");
    for (String key : rule.poolLabels().keySet()) {
      TreeSet<String> values = new TreeSet<>();
      declared.forEach(pool -> values.addAll(pool.open().valuesOf(key)));
      error =
          error.note(
              values.isEmpty()
                  ? "no pool has the label " + key
                  : "the pools have " + key + ": " + Words.some(values, 8));
    }
    return error;
  }

  private static List<Setting> leadingTo(List<RegionPool> pools) {
    List<Setting> settings = new ArrayList<>();
    List<Term> terms = new ArrayList<>();
    List<RegionPool> sorted = new ArrayList<>(pools);
    sorted.sort(Comparator.comparing(RegionPool::name));
    for (RegionPool pool : sorted) {
      List<Requirement> conditions = new ArrayList<>();
      for (Requirement label : pool.declared().selector()) {
        if (pools.size() == 1 && label.values().size() == 1) {
          settings.add(new Selection(label.key(), label.values().get(0)));
        } else {
          conditions.add(label);
        }
      }
      if (!conditions.isEmpty()) {
        terms.add(new Term(conditions, List.of()));
      }
    }
    if (!terms.isEmpty()) {
      settings.add(new RequiredAffinity(joined(terms)));
    }
    return settings;
  }

  /** Pools told apart by one label read best as one term: {@code pool in (a, b)}. */
  private static List<Term> joined(List<Term> terms) {
    String key = terms.get(0).labels().get(0).key();
    TreeSet<String> values = new TreeSet<>();
    for (Term term : terms) {
      if (term.labels().size() > 1 || !term.labels().get(0).key().equals(key)) {
        return terms;
      }
      values.addAll(term.labels().get(0).values());
    }
    Requirement any = new Requirement(key, Requirement.IN, List.copyOf(values));
    return List.of(new Term(List.of(any), List.of()));
  }

  private static TreeSet<String> names(List<RegionPool> pools) {
    TreeSet<String> names = new TreeSet<>();
    pools.forEach(pool -> names.add(pool.name()));
    return names;
  }

  public boolean includes(RegionPool pool) {
    for (RegionPool chosen : pools) {
      if (chosen.name().equals(pool.name())) {
        return true;
      }
    }
    return false;
  }

  /** Whether a selector with this label would shut out a pool that is selected by its key. */
  boolean contradicts(String key, @Nullable String value) {
    for (RegionPool pool : pools) {
      for (Requirement label : pool.declared().selector()) {
        if (value != null && label.key().equals(key) && !label.accepts(value)) {
          return true;
        }
      }
    }
    return false;
  }

  boolean samePoolsAs(PoolChoice other) {
    return names(pools).equals(names(other.pools))
        && rule.poolLabels().equals(other.rule.poolLabels());
  }

  /** Whether some node of these pools could have all the labels. */
  boolean canMeet(Map<String, String> selector) {
    for (RegionPool pool : pools) {

      if (selector.entrySet().stream()
          .allMatch(
              label ->
                  pool.open().valuesOf(label.getKey()).contains(label.getValue())
                      || pool.open().mayHaveUndeclared(label.getKey()))) {
        return true;
      }
    }
    return false;
  }
}
