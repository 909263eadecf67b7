package berth.view;

import berth.compile.Plan;
import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.accept.AcceptedFinding;
import berth.compile.check.Judged;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Words;
import berth.emit.Drift;
import berth.pipeline.Build;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What {@code compile} did, or what {@code check} found. */
public final class Summary implements Report {
  private final Plan plan;
  private final List<AcceptedFinding> accepted;
  private final Unjudged unjudged;
  private final boolean failed;
  private final boolean onlyChecked;
  private final Drift drift;
  private final String out;
  private final boolean written;
  private final List<String> unchecked = new ArrayList<>();
  private int overlays;
  private int workloads;
  private int changed;
  private int proved;
  private int unproved;
  private int leftAlone;

  /** {@code diagnostics} are all that the command reports beside it. */
  public Summary(
      Build build, Drift drift, String out, boolean written, List<Diagnostic> diagnostics) {
    this.plan = build.plan();
    this.accepted = build.accepted();
    this.onlyChecked = build.onlyChecked().size() == plan.regions().size();
    this.failed =
        diagnostics.stream().anyMatch(one -> one.isError() && one.code() != Code.STALE_OVERLAY);
    this.unjudged = new Unjudged(plan.regions().stream().map(RegionPlan::unjudged).toList());
    this.drift = drift;
    this.out = out;
    this.written = written;
    for (RegionPlan region : plan.regions()) {
      if (region.gating().pools().isEmpty()) {
        unchecked.add(region.name());
      }
      for (AppPlan app : region.apps()) {
        overlays++;
        unproved += app.unproved().size();
        for (Judged judged : app.workloads()) {
          workloads++;
          leftAlone += judged.placed().withheld().isPresent() ? 1 : 0;
          changed += judged.placed().changes().isEmpty() ? 0 : 1;
          proved +=
              judged.surelyHasPool() && !app.unproved().contains(judged.placed().workload())
                  ? 1
                  : 0;
        }
      }
    }
  }

  @Override
  public String text(Style style) {
    StringBuilder text = new StringBuilder();
    text.append(
            style.bold(
                Words.count(plan.regions().size(), "region")
                    + ", "
                    + Words.count(overlays, hasEntry() ? "app" : "overlay")))
        .append(
            ": "
                + changed
                + " of "
                + Words.count(workloads, "workload")
                + " placed by a policy.\n");
    if (unchecked.size() < plan.regions().size()) {
      text.append(proof()).append('\n');
    }
    if (!unchecked.isEmpty()) {
      text.append(
          "Placement was not checked in "
              + Words.some(unchecked, 5)
              + ": no pools are declared.\n");
    }
    text.append(unjudged.line());
    if (!accepted.isEmpty()) {
      text.append("Accepted: " + Words.count(accepted.size(), "finding") + leftAlone() + ".\n");
    }
    text.append(StartupAdvice.of(plan));
    return text.append(state(style)).append('\n').toString();
  }

  /** The apps of such a region share one Component. */
  private boolean hasEntry() {
    return plan.regions().stream().anyMatch(region -> region.region().entry().isPresent());
  }

  private String proof() {
    if (unchecked.isEmpty() && unproved == 0 && !failed) {
      return "Every workload has a pool.";
    }
    return "Proved to have a pool: "
        + Words.count(proved, "workload")
        + "."
        + (unproved == 0
            ? ""
            : " Unproved: "
                + unproved
                + "; the "
                + (accepted.isEmpty() ? "warnings" : "findings")
                + " say why.");
  }

  private String leftAlone() {
    return leftAlone == 0 ? "" : ", leaving " + Words.count(leftAlone, "workload") + " unplaced";
  }

  private String state(Style style) {
    String folder = Words.printable(out);
    if (drift.isEmpty() && onlyChecked && !written) {
      return style.green("No policy changes anything.");
    }
    if (drift.isEmpty()) {
      return style.green("The overlays in " + folder + " are up to date.");
    }
    if (!written) {
      return style.yellow("The overlays in " + folder + " are out of date.");
    }
    String removed = drift.leftOver().isEmpty() ? "" : ", and removed " + drift.leftOver().size();
    return style.green(
        "Wrote " + Words.count(drift.outdated().size(), "file") + " in " + folder + removed + ".");
  }

  @Override
  public Map<String, Object> json() {
    List<Object> regions = new ArrayList<>();
    for (RegionPlan region : plan.regions()) {
      regions.add(
          Nodes.map(
              "name",
              region.name(),
              "apps",
              region.apps().stream().map(AppPlan::name).toList(),
              "placementChecked",
              !unchecked.contains(region.name()),
              "pools",
              Matrix.poolsAsJson(region),
              "unjudged",
              new Unjudged(List.of(region.unjudged())).json()));
    }
    return Nodes.map(
        "regions",
        regions,
        "overlays",
        overlays,
        "workloads",
        workloads,
        "placedWorkloads",
        changed,
        "provedWorkloads",
        proved,
        "unprovedWorkloads",
        unproved,
        "unjudged",
        unjudged.json(),
        "acceptedFindings",
        accepted.size(),
        "accepted",
        DiagnosticData.acceptedAsJson(accepted),
        "upToDate",
        drift.isEmpty(),
        written ? "written" : "outdated",
        inOut(drift.outdated()),
        written ? "removed" : "leftOver",
        inOut(drift.leftOver()));
  }

  private List<String> inOut(List<String> paths) {
    return paths.stream().sorted().map(path -> out + "/" + path).toList();
  }
}
