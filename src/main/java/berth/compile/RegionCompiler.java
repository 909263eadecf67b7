package berth.compile;

import berth.compile.RegionEdits.AppEdits;
import berth.compile.check.CapacityChecks;
import berth.compile.check.DeployedObjects;
import berth.compile.check.Exclusivity;
import berth.compile.check.Findings;
import berth.compile.check.GateChecks;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.compile.check.KindChecks;
import berth.compile.check.NodeAgents;
import berth.compile.check.Ownership;
import berth.compile.check.PodChecks;
import berth.compile.check.PoolChecks;
import berth.compile.patch.Edits;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Gatekeeper;
import berth.compile.platform.Platform;
import berth.compile.platform.Proof;
import berth.compile.platform.RegionWorkloads;
import berth.compile.platform.RegionWorkloads.Member;
import berth.compile.resolve.Gate;
import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.compile.resolve.Resolver;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.load.LoadedRegion;
import berth.model.policy.Match;
import berth.model.policy.Match.Subject;
import berth.model.policy.PrePuller;
import berth.model.policy.Region;
import berth.model.scheduling.Verdict;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Compiles one region: find the gates, apply the rules, check the result, and work out the edits.
 */
final class RegionCompiler {
  private final LoadedRegion loaded;
  private final Region region;
  private final List<Member> members;
  private final Diagnostics diagnostics;
  private final List<Subject> subjects = new ArrayList<>();
  private final Map<String, Edits> edits = new HashMap<>();

  RegionCompiler(LoadedRegion loaded, List<Member> members, Diagnostics diagnostics) {
    this.loaded = loaded;
    this.region = loaded.region();
    this.members = members;
    this.diagnostics = diagnostics;
    List<Match> otherPullers = new ArrayList<>();
    for (PrePuller block : region.prePullers()) {
      block.match().ifPresent(otherPullers::add);
    }
    for (Member member : members) {
      edits.put(member.app().name(), new Edits());
      for (Carrier carrier : member.carriers()) {
        for (Workload workload : carrier.workloads()) {
          Subject subject = new Subject(member.app().name(), workload, workload.platformRole());
          boolean pulls =
              workload.platformRole() == PlatformRole.NONE && Match.anyPicks(otherPullers, subject);
          subjects.add(
              pulls ? new Subject(subject.app(), workload, PlatformRole.OTHER_PULLER) : subject);
        }
      }
    }
  }

  /** With some apps missing, only conflicts between rules can be told for sure. */
  void findConflicts() {
    Resolver resolver =
        new Resolver(
            region, new Gating(region, subjects, List.of(), new Diagnostics()), diagnostics);
    subjects.forEach(resolver::place);
  }

  RegionEdits compile(List<Platform> platforms, DeployedObjects objects) {
    Ownership.check(members, diagnostics);
    RegionWorkloads regionWorkloads = new RegionWorkloads(region, members, subjects, diagnostics);
    List<Gatekeeper> keepers = new ArrayList<>();
    List<Gate> gates = new ArrayList<>();
    for (Platform platform : platforms) {
      platform.gatekeeper(regionWorkloads).ifPresent(keepers::add);
    }
    for (Gatekeeper keeper : keepers) {
      gates.addAll(keeper.gates());
    }
    Gating gating = new Gating(region, subjects, gates, diagnostics);
    Resolver resolver = new Resolver(region, gating, diagnostics);

    List<Placed> placed = new ArrayList<>();
    List<Judged> judged = new ArrayList<>();
    Map<String, List<Judged>> byApp = new HashMap<>();
    for (Subject subject : subjects) {
      Placed one = resolver.place(subject);
      Judged verdicts = Judged.of(one, gating.pools(), region, objects);
      placed.add(one);
      judged.add(verdicts);
      byApp.computeIfAbsent(subject.app(), app -> new ArrayList<>()).add(verdicts);
    }
    Map<Workload, Manifest> sources = new HashMap<>();
    members.forEach(member -> sources.putAll(member.objectOf()));
    JudgedRegion whole = new JudgedRegion(region, gating.pools(), judged, objects, sources);
    Function<Placed, List<Verdict>> judge =
        one -> Judged.of(one, gating.pools(), region, objects).verdicts();
    List<AppEdits> apps = new ArrayList<>();
    for (Member member : members) {
      apps.add(
          checkAndWrite(member, byApp.getOrDefault(member.app().name(), List.of()), gating, judge));
    }
    Findings findings = new Findings(diagnostics);
    PodChecks.check(whole, findings);
    CapacityChecks.check(whole, findings);
    KindChecks.check(whole, findings);
    GateChecks.check(judged, gating, diagnostics);
    Map<String, Object> documents = new TreeMap<>();
    for (Gatekeeper keeper : keepers) {
      documents.putAll(keeper.configure(gating, placed, judge, this::editsOf));
    }
    return new RegionEdits(loaded, gating, whole, findings, apps, documents);
  }

  private AppEdits checkAndWrite(
      Member member, List<Judged> workloads, Gating gating, Function<Placed, List<Verdict>> judge) {
    Map<Workload, Placed> results = new HashMap<>();
    for (Judged judged : workloads) {
      Placed placed = judged.placed();
      results.put(placed.workload(), placed);
      Exclusivity.check(judged, gating, diagnostics);
      diagnostics.within(placed.subject()::scope, () -> NodeAgents.check(placed, diagnostics));
      diagnostics.within(
          placed.subject()::scope,
          () -> PoolChecks.check(judged, gating.pools(), member.app().position(), diagnostics));
    }
    int errorsBefore = diagnostics.errorCount();
    Proof proof = new Proof(!gating.pools().isEmpty(), diagnostics);
    Delivery delivery =
        new Delivery(
            region,
            member.app(),
            gating,
            judge,
            results,
            editsOf(member.app().name()),
            proof,
            diagnostics);
    for (Carrier carrier : member.carriers()) {
      diagnostics.within(
          () -> Subject.scopeOf(member.app().name(), carrier.workloads()),
          () -> carrier.write(delivery));
    }
    for (Judged judged : gating.pools().isEmpty() ? List.<Judged>of() : workloads) {
      Workload workload = judged.placed().workload();
      if (workload.pod().isEmpty() && !workload.isDormant()) {
        proof.leaveOut(
            judged.placed().subject(),
            Diagnostic.of(
                Code.UNSEEN_PLACEMENT,
                member.app().position(),
                "where its pods run is decided only when they start, so it is not checked",
                "Give it a fixed choice of nodes."));
      } else if (!judged.surelyHasPool() && !workload.isDormant()) {
        proof.leaveOut(workload);
      }
    }
    return new AppEdits(
        member,
        workloads,
        proof.unproved(),
        delivery.edits(),
        diagnostics.errorCount() > errorsBefore);
  }

  private Edits editsOf(String app) {
    return Objects.requireNonNull(edits.get(app));
  }
}
