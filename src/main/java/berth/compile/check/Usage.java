package berth.compile.check;

import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.compile.resolve.PoolChoice;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.NameIndex;
import berth.diagnostic.Suggestions;
import berth.model.policy.Glob;
import berth.model.policy.Match;
import berth.model.policy.Match.Aspect;
import berth.model.policy.Match.Criterion;
import berth.model.policy.Match.Subject;
import berth.model.policy.PrePuller;
import berth.model.policy.Region;
import berth.model.policy.Rule;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one region gives rules to act on. Fleets are uneven, so a rule is at fault only when it
 * finds nothing in any of its regions.
 */
public final class Usage {
  private final List<Subject> subjects = new ArrayList<>();

  /** Each rule that applies, with the forms that it takes once its placeholders are filled in. */
  private final Map<Rule, Set<Rule>> applied = new HashMap<>();

  private final Set<Rule> chosePools = new HashSet<>();
  private final Gating gating;
  private final Map<Aspect, Map<String, List<Subject>>> byName = new EnumMap<>(Aspect.class);

  /** For each list of regions that starts with this one, since many rules cover the same. */
  private final Map<List<Usage>, Map<Aspect, NameIndex>> indexes = new HashMap<>();

  public Usage(List<Judged> workloads, Gating gating) {
    this.gating = gating;
    for (Judged judged : workloads) {
      Placed placed = judged.placed().withheld().orElse(judged.placed());
      subjects.add(placed.subject());
      for (Rule rule : placed.rules()) {
        applied.computeIfAbsent(rule.asWritten(), key -> new LinkedHashSet<>()).add(rule);
      }
      if (placed.pools().isPresent()) {
        chosePools.add(placed.pools().get().rule().asWritten());
      }
    }
  }

  private Map<String, List<Subject>> byName(Aspect aspect) {
    Map<String, List<Subject>> known = byName.get(aspect);
    if (known == null) {
      known = new HashMap<>();
      for (Subject subject : subjects) {
        for (String name : aspect.of(subject)) {
          known.computeIfAbsent(name, k -> new ArrayList<>()).add(subject);
        }
      }
      byName.put(aspect, known);
    }
    return known;
  }

  private boolean hasAny(Match match) {
    List<Glob> names = match.globs(Aspect.NAMES);
    Stream<Subject> candidates =
        names.isEmpty() || !names.stream().allMatch(Glob::isLiteral)
            ? subjects.stream()
            : names.stream()
                .flatMap(
                    name -> byName(Aspect.NAMES).getOrDefault(name.toString(), List.of()).stream());
    return candidates.anyMatch(match::picks);
  }

  /** Checks a rule against all the regions that it covers. */
  public static void check(Rule rule, List<Usage> regions, Diagnostics diagnostics) {
    boolean applies = false;
    boolean chosePools = false;
    for (Usage region : regions) {
      applies |= region.applied.containsKey(rule);
      chosePools |= region.chosePools.contains(rule);
    }
    if (!applies && !rule.mayMatchNothing()) {
      diagnostics.add(unmatched(rule, regions));
    }
    if (!applies) {
      return;
    }
    if (rule.isRegionWide() || !rule.mayMatchNothing()) {
      warnOfUnknownNames(rule.match(), false, regions, diagnostics);
      if (rule.exclude().isPresent()) {
        warnOfUnknownNames(rule.exclude().get(), true, regions, diagnostics);
      }
    }
    // Where a rule decides, a lone name has been checked already.
    if (rule.pools().size() > (chosePools ? 1 : 0)) {
      checkPoolNames(rule, regions, diagnostics);
    }
  }

  public static void check(PrePuller block, List<Usage> regions, Diagnostics diagnostics) {
    boolean anyPuller = false;
    for (Usage region : regions) {
      anyPuller |= !region.gating.pullers().isEmpty();
    }
    if (block.needsPullers() && !anyPuller) {
      diagnostics.add(
          Diagnostic.of(
              Code.NO_PULLER,
              block.position(),
              "no image puller is there to get these tolerations",
              "Add the app with JupyterHub's pullers, or name other pullers under"
                  + " `prePuller.match`."));
    } else if (block.match().isPresent()) {
      warnOfUnknownNames(block.match().get(), true, regions, diagnostics);
    }
  }

  /** Checks each {@code spec.recreate} against all the regions that have it. */
  public static void checkRecreation(
      List<Region> regions, Map<String, Usage> usages, Diagnostics diagnostics) {
    Map<Match, List<String>> covered = new LinkedHashMap<>();
    for (Region region : regions) {
      for (Match match : region.recreate()) {
        covered.computeIfAbsent(match, k -> new ArrayList<>()).add(region.name());
      }
    }
    covered.forEach(
        (match, names) -> {
          if (usages.keySet().containsAll(names)) {
            warnOfUnknownNames(match, true, names.stream().map(usages::get).toList(), diagnostics);
          }
        });
  }

  private static Diagnostic unmatched(Rule rule, List<Usage> regions) {
    String optional = " If the rule may match nothing, add `optional: true`.";
    String message = rule.title() + " matches no workload";
    for (Criterion criterion : rule.match().criteria()) {
      NameIndex known = allNames(criterion.aspect(), regions);
      if (!regions.isEmpty()
          && criterion.globs().stream().noneMatch(glob -> isAmong(glob, known.names()))) {
        Glob glob = criterion.globs().get(0);
        List<String> nearest = known.nearest(glob.toString());
        // Making a misspelt rule optional would hide that it places nothing.
        boolean misspelt = Suggestions.likely(glob.toString(), nearest).isPresent();
        return Diagnostic.of(
            Code.UNMATCHED_RULE,
            glob.position(),
            message + ": nothing has `" + glob + "` among its " + criterion.aspect().field(),
            hint(nearest) + (misspelt ? "" : optional));
      }
    }
    boolean excluded =
        rule.exclude().isPresent()
            && regions.stream().anyMatch(region -> region.hasAny(rule.match()));
    String why =
        regions.isEmpty()
            ? "Its policy covers no region."
            : excluded
                ? "`exclude` takes away all that `match` picks."
                : "No workload meets all the fields of `match` at once; `berth explain` lists"
                    + " them.";
    return Diagnostic.of(Code.UNMATCHED_RULE, rule.position(), message, why + optional);
  }

  private static boolean isAmong(Glob glob, Set<String> names) {
    return glob.isLiteral()
        ? names.contains(glob.toString())
        : names.stream().anyMatch(glob::matches);
  }

  private static String hint(List<String> nearest) {
    return nearest.isEmpty()
        ? "No workload has any."
        : "The nearest: `" + String.join("`, `", nearest) + "`.";
  }

  /** A misspelt name beside good ones, or in an exclusion, quietly changes who is placed. */
  private static void warnOfUnknownNames(
      Match match, boolean evenAlone, List<Usage> regions, Diagnostics diagnostics) {
    for (Criterion criterion : match.criteria()) {
      Aspect aspect = criterion.aspect();
      if (criterion.globs().size() == 1 && !evenAlone) {
        continue;
      }
      for (Glob glob : criterion.globs()) {
        boolean known = !glob.isLiteral();
        for (int i = 0; i < regions.size() && !known; i++) {
          known = regions.get(i).byName(aspect).containsKey(glob.toString());
        }
        if (known) {
          continue;
        }
        List<String> nearest = allNames(aspect, regions).nearest(glob.toString());
        // People name kinds and roles that they do not have yet, to be safe.
        boolean precaution = aspect == Aspect.KINDS || aspect == Aspect.ROLES;
        if (!precaution || Suggestions.likely(glob.toString(), nearest).isPresent()) {
          diagnostics.add(
              Diagnostic.of(
                  Code.UNMATCHED_NAME,
                  glob.position(),
                  "no workload has `" + glob + "` among its " + aspect.field(),
                  hint(nearest)));
        }
      }
    }
  }

  private static void checkPoolNames(Rule rule, List<Usage> regions, Diagnostics diagnostics) {
    List<RegionPool> pools = new ArrayList<>();
    regions.forEach(region -> pools.addAll(region.gating.pools()));
    Set<String> names = pools.stream().map(RegionPool::name).collect(Collectors.toSet());
    List<Rule> forms =
        regions.stream()
            .flatMap(region -> region.applied.getOrDefault(rule, Set.of()).stream())
            .distinct()
            .toList();
    for (int i = 0; i < rule.pools().size() && !pools.isEmpty(); i++) {
      int index = i;
      List<Glob> globs = forms.stream().map(form -> form.pools().get(index)).toList();
      if (globs.stream().noneMatch(glob -> isAmong(glob, names))) {
        diagnostics.add(PoolChoice.unknown(forms.get(0), globs.get(0), pools));
      }
    }
  }

  private static NameIndex allNames(Aspect aspect, List<Usage> regions) {
    if (regions.isEmpty()) {
      return new NameIndex(Set.of());
    }
    return regions
        .get(0)
        .indexes
        .computeIfAbsent(regions, k -> new EnumMap<>(Aspect.class))
        .computeIfAbsent(
            aspect,
            k -> {
              Set<String> all = new HashSet<>();
              regions.forEach(region -> all.addAll(region.byName(aspect).keySet()));
              return new NameIndex(all);
            });
  }
}
