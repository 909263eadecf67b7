package berth.compile.accept;

import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.diagnostic.Suggestions;
import berth.load.LoadedRegion;
import berth.model.policy.Acceptance;
import berth.model.policy.Glob;
import berth.model.policy.Match;
import berth.model.policy.Match.Criterion;
import berth.model.policy.Policies;
import berth.model.policy.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Applies {@code spec.accept} to one run. Several threads may plan regions at once. */
public final class Acceptor {
  private final Policies policies;
  private final Ledger ledger = new Ledger();

  /** Each entry, with the names of the regions that have it. */
  private final Map<Acceptance, Set<String>> entries = new LinkedHashMap<>();

  public Acceptor(Policies policies) {
    this.policies = policies;
    for (Acceptance entry : policies.sharedAccept()) {
      entries.put(entry, new HashSet<>());
    }
    for (Region region : policies.regions()) {
      for (Acceptance entry : region.accept()) {
        entries.computeIfAbsent(entry, key -> new HashSet<>()).add(region.name());
      }
    }
  }

  /** Plans a region, more than once if it has accepted errors, and reports what is not accepted. */
  public Optional<RegionPlan> plan(
      LoadedRegion loaded,
      BiFunction<LoadedRegion, Diagnostics, Optional<RegionPlan>> planner,
      Diagnostics shown) {
    if (loaded.region().accept().isEmpty()) {
      return planner.apply(loaded, shown);
    }
    return new RegionAcceptor(loaded.region(), ledger)
        .plan((region, found) -> planner.apply(as(region, loaded), found), shown);
  }

  private static LoadedRegion as(Region region, LoadedRegion loaded) {
    return new LoadedRegion(
        region, loaded.apps(), loaded.whole(), loaded.lock(), loaded.chartFiles());
  }

  /**
   * What a run has to show in the end: its diagnostics without the accepted warnings of any stage,
   * and a warning for each entry that has covered nothing.
   */
  public List<Diagnostic> shown(Diagnostics all, Plan plan) {
    if (entries.isEmpty()) {
      return all.list();
    }
    Map<String, RegionPlan> plans = new HashMap<>();
    plan.regions().forEach(region -> plans.put(region.name(), region));
    Diagnostics shown = new Diagnostics();
    Map<String, Attribution> attributions = new HashMap<>();
    Map<String, Region> regions = new HashMap<>();
    policies.regions().forEach(region -> regions.put(region.name(), region));
    all.forEach(
        (diagnostic, scope) -> {
          if (diagnostic.isError() || !regions.keySet().containsAll(diagnostic.regions())) {
            shown.add(diagnostic);
          } else if (diagnostic.regions().isEmpty()) {
            unlessAcceptedInItsDocument(diagnostic).ifPresent(shown::add);
          } else {
            for (String name : diagnostic.regions()) {
              Region region = Objects.requireNonNull(regions.get(name));
              RegionAcceptor acceptor = new RegionAcceptor(region, ledger);
              attributions
                  .computeIfAbsent(
                      name, key -> new Attribution(region, Optional.ofNullable(plans.get(key))))
                  .of(diagnostic.inRegions(List.of(name)), scope)
                  .forEach(warning -> acceptor.unlessAccepted(warning).ifPresent(shown::add));
            }
          }
        });
    // An error may have ended the work that would have found what an entry is for.
    if (!shown.hasErrors()) {
      warnOfUnused(plans, shown);
    }
    return shown.list();
  }

  /** Complete once {@link #shown} has run. */
  public List<AcceptedFinding> accepted() {
    return ledger.findings();
  }

  /** A warning of no region is covered from its own document, or from a Policy for all regions. */
  private Optional<Diagnostic> unlessAcceptedInItsDocument(Diagnostic warning) {
    Position place = warning.position();
    List<Acceptance> covering = new ArrayList<>();
    entries.forEach(
        (entry, regions) -> {
          if (entry.code() == warning.code()
              && entry.match().isEmpty()
              && (regions.size() == policies.regions().size()
                  || (place != null && entry.sharesDocumentWith(place)))) {
            covering.add(entry);
          }
        });
    if (covering.isEmpty()) {
      return Optional.of(warning);
    }
    ledger.file("", warning, covering);
    return Optional.empty();
  }

  /** Like a rule, a shared entry has to find something in only one of its regions. */
  private void warnOfUnused(Map<String, RegionPlan> plans, Diagnostics shown) {
    boolean whole = plans.size() == policies.regions().size();
    entries.forEach(
        (entry, regions) -> {
          boolean judged =
              entry.isAboutADocument()
                  ? whole
                  : !regions.isEmpty() && plans.keySet().containsAll(regions);
          // Only `check --against` can find these, and what it finds comes and goes.
          if (judged && !ledger.isUsed(entry) && entry.code().topic() != Code.Topic.AGAINST) {
            shown.add(unused(entry, regions.stream().map(plans::get).toList()));
          }
        });
  }

  private static Diagnostic unused(Acceptance entry, List<RegionPlan> regions) {
    return Diagnostic.of(
        Code.UNUSED_ACCEPT,
        entry.position(),
        "this entry covers no `" + entry.code().id() + "` finding",
        entry
            .match()
            .map(
                match ->
                    misspelling(match, regions).orElse("Correct its `match`,") + " or remove it.")
            .orElse("Remove it."));
  }

  private static Optional<String> misspelling(Match match, List<RegionPlan> regions) {
    for (Criterion criterion : match.criteria()) {
      Set<String> known = new TreeSet<>();
      for (RegionPlan region : regions) {
        region
            .workloads()
            .forEach(one -> known.addAll(criterion.aspect().of(one.placed().subject())));
      }
      String written = criterion.globs().get(0).toString();
      Optional<String> meant = Suggestions.likely(written, known);
      if (meant.isPresent() && !Glob.anyMatches(criterion.globs(), List.copyOf(known))) {
        return Optional.of("Write `" + meant.get() + "` for `" + written + "` in its `match`,");
      }
    }
    return Optional.empty();
  }
}
