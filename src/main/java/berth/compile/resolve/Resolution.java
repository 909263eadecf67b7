package berth.compile.resolve;

import berth.compile.resolve.Decision.Outcome;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Match.Aspect;
import berth.model.policy.Match.Subject;
import berth.model.policy.Rule;
import berth.model.scheduling.Placement;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Decides, for one workload, which of the values that its rules give take effect. */
final class Resolution {
  /** A rule's bid for one selector key. */
  private record Bid(Rule rule, SourcedSetting given, Selection selection) {}

  private final Subject subject;
  private final Placement base;
  private final Map<String, String> chosenByUser;
  private final Diagnostics diagnostics;
  private final List<SourcedSetting> changes = new ArrayList<>();
  private final List<Decision> setAside = new ArrayList<>();

  private final Map<String, List<Bid>> bids = new TreeMap<>();

  /** By their text, so that neither the order nor the names of rules reach the output. */
  private final Map<String, List<SourcedSetting>> tolerations = new TreeMap<>();

  private final Map<String, List<SourcedSetting>> affinities = new TreeMap<>();

  Resolution(Subject subject, Diagnostics diagnostics) {
    this.subject = subject;
    this.base = subject.workload().placement();
    this.chosenByUser = subject.workload().profile().selector();
    this.diagnostics = diagnostics;
  }

  /** The rules and their pool choices come in the order of rank. */
  Placed resolve(List<Rule> rules, List<PoolChoice> choices, List<SourcedSetting> exclusive) {
    Optional<PoolChoice> pools = choosePools(choices);
    for (Rule rule : rules) {
      rule.given().forEach(given -> offer(rule, given));
      if (pools.isPresent() && pools.get().rule().equals(rule)) {
        pools.get().given().forEach(given -> offer(rule, given));
      }
    }
    pools.ifPresent(this::clearTheWay);
    exclusive.forEach(this::offerToAdd);
    addTolerations();
    bids.values().forEach(this::select);
    addAffinities();
    Placement result = base.with(SourcedSetting.settings(changes));
    return new Placed(
        subject,
        result,
        List.copyOf(changes),
        List.copyOf(setAside),
        List.copyOf(rules),
        pools,
        Optional.empty());
  }

  private Optional<PoolChoice> choosePools(List<PoolChoice> choices) {
    PoolChoice winner = null;
    boolean yielded = false;
    for (PoolChoice choice : choices) {
      boolean yields =
          !chosenByUser.isEmpty() && !namesProfile(choice.rule()) && !choice.canMeet(chosenByUser);
      if (winner == null && !yields) {
        winner = choice;
        continue;
      }
      boolean tie = winner != null && winner.rule().priority() == choice.rule().priority();
      boolean same = winner != null && winner.samePoolsAs(choice);
      if (winner != null && tie && !same && !yields) {
        diagnostics.add(Conflicts.ofPools(subject, winner.rule(), choice.rule()));
      }
      for (SourcedSetting given : choice.given()) {
        if (winner == null && !yielded && given.setting() instanceof Toleration) {
          // The machine is the user's choice; nothing says that the rule's taints are not on it.
          offerToAdd(given);
        } else {
          setAside(given, yields ? Outcome.YIELDED : same ? Outcome.REDUNDANT : Outcome.OUTRANKED);
        }
      }
      yielded |= yields;
    }
    return Optional.ofNullable(winner);
  }

  /**
   * Several pools become affinity, which bids for no selector key. They still outrank, and with
   * {@code override} remove, the values that one of those pools alone would have replaced.
   */
  private void clearTheWay(PoolChoice choice) {
    Rule rule = choice.rule();
    for (List<Bid> forKey : bids.values()) {
      for (Iterator<Bid> each = forKey.iterator(); each.hasNext(); ) {
        Bid bid = each.next();
        if (bid.rule().priority() < rule.priority()
            && choice.contradicts(bid.selection().key(), bid.selection().value())) {
          setAside(bid.given(), Outcome.OUTRANKED);
          each.remove();
        }
      }
    }
    bids.values().removeIf(List::isEmpty);
    for (Map.Entry<String, String> label : base.nodeSelector().entrySet()) {
      String key = label.getKey();
      if (rule.overrides() && !bids.containsKey(key) && choice.contradicts(key, label.getValue())) {
        offer(
            rule, new SourcedSetting(new Selection(key, null), rule.title(), rule.poolsPosition()));
      }
    }
  }

  private static boolean namesProfile(Rule rule) {
    return !rule.match().globs(Aspect.PROFILES).isEmpty();
  }

  private void offer(Rule rule, SourcedSetting given) {
    if (!(given.setting() instanceof Selection selection)) {
      offerToAdd(given);
    } else if (chosenByUser.containsKey(selection.key()) && !namesProfile(rule)) {
      setAside(given, Outcome.YIELDED);
    } else {
      bids.computeIfAbsent(selection.key(), k -> new ArrayList<>())
          .add(new Bid(rule, given, selection));
    }
  }

  private void offerToAdd(SourcedSetting given) {
    Setting setting = given.setting();
    (setting instanceof Toleration ? tolerations : affinities)
        .computeIfAbsent(
            setting instanceof RequiredAffinity ? " " + setting : setting.toString(),
            k -> new ArrayList<>())
        .add(given);
  }

  private void addTolerations() {
    for (List<SourcedSetting> equal : tolerations.values()) {
      addOnce(equal, !((Toleration) equal.get(0).setting()).isAmong(base.tolerations()));
    }
  }

  private void addAffinities() {
    RequiredAffinity required = base.required();
    for (List<SourcedSetting> equal : affinities.values()) {
      if (!(equal.get(0).setting() instanceof RequiredAffinity more)) {
        addOnce(equal, !base.preferred().contains(equal.get(0).setting()));
      } else if (Math.max(1L, required.terms().size()) * more.terms().size()
          > RequiredAffinity.MOST_TERMS) {
        diagnostics.add(
            Diagnostic.of(
                Code.LIMIT_EXCEEDED,
                equal.get(0).position(),
                "the required affinity of "
                    + subject
                    + " would multiply to more than "
                    + RequiredAffinity.MOST_TERMS
                    + " terms",
                "List alternatives as `values` of one term, not as separate terms."));
        return;
      } else {
        RequiredAffinity narrowed = required.and(more);
        addOnce(equal, !narrowed.terms().equals(required.terms()));
        required = narrowed;
      }
    }
  }

  private void addOnce(List<SourcedSetting> equal, boolean isNew) {
    for (int i = 0; i < equal.size(); i++) {
      if (i == 0 && isNew) {
        changes.add(equal.get(i));
      } else {
        setAside(equal.get(i), Outcome.REDUNDANT);
      }
    }
  }

  private void select(List<Bid> forKey) {
    Bid winner = forKey.get(0);
    boolean mayOverride = winner.rule().overrides();
    for (Bid other : forKey.subList(1, forKey.size())) {
      boolean same = Objects.equals(other.selection().value(), winner.selection().value());
      if (other.rule().priority() == winner.rule().priority()) {
        mayOverride |= other.rule().overrides();
        if (!same) {
          diagnostics.add(
              Conflicts.ofSelectors(
                  subject, winner.given(), other.given(), other.rule().isRegionWide()));
        }
      }
      setAside(other.given(), same ? Outcome.REDUNDANT : Outcome.OUTRANKED);
    }
    String key = winner.selection().key();
    if (Objects.equals(base.nodeSelector().get(key), winner.selection().value())) {
      setAside(winner.given(), Outcome.REDUNDANT);
      return;
    }
    for (SourcedSetting own : subject.workload().given()) {
      if (own.setting() instanceof Selection selection && selection.key().equals(key)) {
        if (!mayOverride && selection.value() != null) {
          diagnostics.add(
              Conflicts.withBase(subject, own, winner.given(), winner.rule().isRegionWide()));
        }
        setAside(own, Outcome.OVERRIDDEN);
      }
    }
    changes.add(winner.given());
  }

  private void setAside(SourcedSetting given, Outcome outcome) {
    setAside.add(new Decision(given, outcome));
  }
}
