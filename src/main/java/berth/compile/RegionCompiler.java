package berth.compile;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Exclusivity;
import berth.compile.check.GateChecks;
import berth.compile.check.Judged;
import berth.compile.check.NodeAgents;
import berth.compile.check.Ownership;
import berth.compile.check.PoolChecks;
import berth.compile.patch.Edits;
import berth.compile.patch.PatchSet;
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
import berth.diagnostic.Failure;
import berth.model.policy.Match;
import berth.model.policy.Match.Subject;
import berth.model.policy.PrePuller;
import berth.model.policy.Region;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Compiles one region: find the gates, apply the rules, check the result, and work out the edits.
 */
final class RegionCompiler {
  private final Region region;
  private final List<Member> members;
  private final Diagnostics diagnostics;
  private final List<Subject> subjects = new ArrayList<>();
  private final Map<String, Edits> edits = new HashMap<>();

  RegionCompiler(Region region, List<Member> members, Diagnostics diagnostics) {
    this.region = region;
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

  RegionPlan compile(List<Platform> platforms) {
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
      Judged verdicts = Judged.of(one, gating.pools(), region.extendedResourceToleration());
      placed.add(one);
      judged.add(verdicts);
      byApp.computeIfAbsent(subject.app(), app -> new ArrayList<>()).add(verdicts);
    }
    Map<String, Set<Workload>> unproved = new HashMap<>();
    for (Member member : members) {
      String app = member.app().name();
      unproved.put(app, checkAndWrite(member, byApp.getOrDefault(app, List.of()), gating));
    }
    GateChecks.check(judged, gating, region.extendedResourceToleration(), diagnostics);
    Map<String, Object> documents = new TreeMap<>();
    for (Gatekeeper keeper : keepers) {
      documents.putAll(keeper.configure(gating, placed, this::editsOf));
    }
    List<AppPlan> apps = new ArrayList<>();
    for (Member member : members) {
      Edits made = editsOf(member.app().name());
      member.releases().forEach(release -> release.write(made));
      List<Judged> workloads = byApp.getOrDefault(member.app().name(), List.of());
      apps.add(
          new AppPlan(
              member.app(),
              member.base(),
              workloads,
              unproved.getOrDefault(member.app().name(), Set.of()),
              PatchSet.of(member.base(), made.finish()),
              made.configMaps()));
    }
    return new RegionPlan(region, gating, apps, documents);
  }

  /** Returns the unproved workloads. */
  private Set<Workload> checkAndWrite(Member member, List<Judged> workloads, Gating gating) {
    Map<Workload, Placed> results = new HashMap<>();
    for (Judged judged : workloads) {
      Placed placed = judged.placed();
      results.put(placed.workload(), placed);
      Exclusivity.check(placed, gating, diagnostics);
      NodeAgents.check(placed, diagnostics);
      PoolChecks.check(judged, gating.pools(), member.app().position(), diagnostics);
    }
    Proof proof = new Proof(!gating.pools().isEmpty(), diagnostics);
    Delivery delivery =
        new Delivery(
            region,
            member.app(),
            gating,
            results,
            editsOf(member.app().name()),
            proof,
            diagnostics);
    for (Carrier carrier : member.carriers()) {
      try {
        carrier.write(delivery);
      } catch (Failure failure) {
        diagnostics.addAll(failure.diagnostics());
      }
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
    return proof.unproved();
  }

  private Edits editsOf(String app) {
    return Objects.requireNonNull(edits.get(app));
  }
}
