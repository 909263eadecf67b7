package berth.compile.accept;

import berth.compile.Plan.RegionPlan;
import berth.compile.accept.Attribution.Finding;
import berth.compile.resolve.Gating;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.model.policy.Acceptance;
import berth.model.policy.Match.Subject;
import berth.model.policy.Region;
import berth.model.workload.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Plans one region under its {@code spec.accept}.
 *
 * <p>An accepted error is never just dropped, since the plan that has it may hold half a patch. Its
 * workloads are left alone instead, as their bases have them, and the region is planned anew. So
 * every overlay comes from a plan in which nothing was refused.
 */
final class RegionAcceptor {
  private final Region region;
  private final Ledger ledger;

  /** By their keys. */
  private final Set<String> leftAlone = new HashSet<>();

  RegionAcceptor(Region region, Ledger ledger) {
    this.region = region;
    this.ledger = ledger;
  }

  Optional<RegionPlan> plan(
      BiFunction<Region, Diagnostics, Optional<RegionPlan>> planner, Diagnostics shown) {
    while (true) {
      Diagnostics found = new Diagnostics();
      Optional<RegionPlan> plan = planOnce(planner, found);
      Attribution attribution = new Attribution(region, plan);
      List<Finding> findings = new ArrayList<>();
      found.forEach((one, scope) -> findings.addAll(attribution.of(one, scope)));
      Set<String> more = new HashSet<>();
      for (Finding finding : findings) {
        if (finding.diagnostic().isError() && plan.isPresent()) {
          acceptError(finding, plan.get().gating()).forEach(one -> more.add(one.key()));
        }
      }
      if (!leftAlone.addAll(more)) {
        findings.forEach(finding -> settle(finding, plan.isPresent()).ifPresent(shown::add));
        return plan;
      }
    }
  }

  private Optional<RegionPlan> planOnce(
      BiFunction<Region, Diagnostics, Optional<RegionPlan>> planner, Diagnostics found) {
    try {
      return planner.apply(region.leavingAlone(leftAlone), found);
    } catch (Failure failure) {
      found.addAll(failure.diagnostics());
      return Optional.empty();
    }
  }

  /** Returns the further workloads to leave alone. More are tried only if the error comes again. */
  private List<Subject> acceptError(Finding error, Gating gating) {
    List<Acceptance> entries = entriesFor(error);
    if (entries.isEmpty()) {
      return List.of();
    }
    // Most errors that name no workload are about the pods that a platform starts for its users.
    List<Subject> likely =
        error.diagnostic().workloads().isEmpty()
            ? error.subjects().stream()
                .filter(one -> one.platformRole().roles().contains(Role.USER.id()))
                .toList()
            : error.subjects();
    for (List<Subject> suspects : List.of(likely, error.subjects(), error.around())) {
      List<Subject> further =
          suspects.stream()
              .filter(one -> !leftAlone.contains(one.key()))
              // A puller without its exclusive toleration would keep the gate closed for good.
              .filter(one -> gating.tolerationsFor(one).isEmpty())
              .filter(one -> entries.stream().anyMatch(entry -> entry.picks(one)))
              .toList();
      if (!further.isEmpty()) {
        ledger.file(region.name(), error.diagnostic(), entries);
        return further;
      }
    }
    return List.of();
  }

  /** Picking one workload is enough: if leaving it alone does not help, the error is shown. */
  private List<Acceptance> entriesFor(Finding error) {
    return region.accept().stream()
        .filter(entry -> entry.code() == error.diagnostic().code())
        .filter(
            entry -> entry.match().isEmpty() || error.subjects().stream().anyMatch(entry::picks))
        .toList();
  }

  /** What is to be shown of a finding of the last plan. */
  private Optional<Diagnostic> settle(Finding finding, boolean planned) {
    Diagnostic diagnostic = finding.diagnostic();
    boolean ofLeftAlone =
        !finding.subjects().isEmpty()
            && finding.subjects().stream().allMatch(one -> leftAlone.contains(one.key()));
    if (ofLeftAlone && diagnostic.code() == Code.NO_POOL) {
      return unlessAccepted(
          new Finding(stranded(diagnostic), finding.app(), finding.subjects(), finding.around()));
    }
    if (diagnostic.isError()) {
      List<Acceptance> entries = planned ? entriesFor(finding) : List.of();
      return Optional.of(
          entries.isEmpty()
              ? diagnostic
              : diagnostic.note(
                  "`accept` leaves the workloads that it picks as they are, and the gate or another"
                      + " workload needs more than that",
                  entries.get(0).position()));
    }
    // Once no rule reaches a workload, this warning takes the place of its accepted error.
    return unlessAccepted(finding)
        .filter(warning -> !ofLeftAlone || warning.code() != Code.UNSEEN_PLACEMENT);
  }

  Optional<Diagnostic> unlessAccepted(Finding warning) {
    List<Acceptance> entries = region.accept().stream().filter(warning::isCoveredBy).toList();
    if (entries.isEmpty()) {
      return Optional.of(warning.diagnostic());
    }
    ledger.file(region.name(), warning.diagnostic(), entries);
    return Optional.empty();
  }

  /** As an error, the result of an accepted one would hold up all other workloads after all. */
  private static Diagnostic stranded(Diagnostic noPool) {
    Diagnostic warning =
        Diagnostic.of(
            Code.UNREACHABLE_POOL,
            noPool.position(),
            "`accept` leaves it as its base has it, and then no pool admits it",
            "Place it in its base. If something else places it, accept `unreachable-pool` too.");
    for (Diagnostic.Note note : noPool.notes()) {
      warning = warning.note(note.text(), note.position());
    }
    return noPool.workloads().isEmpty() ? warning : warning.concerning(noPool.workloads().get(0));
  }
}
