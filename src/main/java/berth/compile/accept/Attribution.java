package berth.compile.accept;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Scope;
import berth.model.policy.Acceptance;
import berth.model.policy.App;
import berth.model.policy.Match.Subject;
import berth.model.policy.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells which of a region's workloads a diagnostic is about. */
final class Attribution {
  /**
   * A diagnostic that names one workload at most.
   *
   * @param app empty if it is about none in particular
   * @param subjects the workloads that it is about; empty if the plan has none of them
   * @param around all that berth was working on, such as the pods of one object or release
   */
  record Finding(Diagnostic diagnostic, String app, List<Subject> subjects, List<Subject> around) {
    /** A match has to pick all that the finding is about, or it would hide some of it unasked. */
    boolean isCoveredBy(Acceptance entry) {
      return entry.code() == diagnostic.code()
          && (subjects.isEmpty()
              ? entry.match().map(match -> !app.isEmpty() && match.picksAllOf(app)).orElse(true)
              : subjects.stream().allMatch(entry::picks));
    }
  }

  private final Region region;
  private final Map<String, List<Subject>> byApp = new LinkedHashMap<>();
  private final Map<String, List<Subject>> byName = new HashMap<>();

  /** A region whose errors leave it without a plan has no known workloads. */
  Attribution(Region region, Optional<RegionPlan> plan) {
    this.region = plan.map(RegionPlan::region).orElse(region);
    for (Judged judged : plan.map(RegionPlan::workloads).orElse(List.of())) {
      Subject subject = judged.placed().subject();
      byApp.computeIfAbsent(subject.app(), app -> new ArrayList<>()).add(subject);
      byName.computeIfAbsent(subject.toString(), name -> new ArrayList<>()).add(subject);
    }
  }

  /** One finding for each workload that the diagnostic names, since a match may pick only some. */
  List<Finding> of(Diagnostic diagnostic, Optional<Scope> scope) {
    if (diagnostic.workloads().isEmpty()) {
      return List.of(unnamed(diagnostic, scope));
    }
    return diagnostic.workloads().stream()
        .map(name -> named(diagnostic.concerning(name), name, scope))
        .toList();
  }

  private Finding named(Diagnostic diagnostic, String name, Optional<Scope> scope) {
    List<Subject> namesakes = byName.getOrDefault(name, List.of());
    List<Subject> subjects =
        narrowed(namesakes, one -> scope.isPresent() && isIn(scope.get(), one));
    return new Finding(diagnostic, Subject.appIn(name), subjects, within(scope));
  }

  private Finding unnamed(Diagnostic diagnostic, Optional<Scope> scope) {
    List<Subject> around = within(scope);
    if (!around.isEmpty()) {
      return new Finding(diagnostic, around.get(0).app(), around, around);
    }
    Predicate<Subject> standsThere = one -> one.workload().position().equals(diagnostic.position());
    String app = scope.map(Scope::app).or(() -> appAt(diagnostic)).orElse("");
    List<Subject> subjects =
        app.isEmpty()
            ? byApp.values().stream().flatMap(List::stream).filter(standsThere).toList()
            : narrowed(byApp.getOrDefault(app, List.of()), standsThere);
    return new Finding(diagnostic, app, subjects, subjects);
  }

  private Optional<String> appAt(Diagnostic diagnostic) {
    List<App> there =
        region.apps().stream().filter(app -> app.position().equals(diagnostic.position())).toList();
    return there.size() == 1 ? Optional.of(there.get(0).name()) : Optional.empty();
  }

  private List<Subject> within(Optional<Scope> scope) {
    return scope.stream()
        .flatMap(one -> byApp.getOrDefault(one.app(), List.of()).stream().filter(s -> isIn(one, s)))
        .toList();
  }

  private static boolean isIn(Scope scope, Subject subject) {
    return scope.workloads().contains(subject.key());
  }

  /** Those that pass the test, or all if none does. */
  private static List<Subject> narrowed(List<Subject> all, Predicate<Subject> test) {
    List<Subject> passing = all.stream().filter(test).toList();
    return passing.isEmpty() ? all : passing;
  }
}
