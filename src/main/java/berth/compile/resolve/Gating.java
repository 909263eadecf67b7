package berth.compile.resolve;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Suggestions;
import berth.model.policy.Match.Subject;
import berth.model.policy.Pool;
import berth.model.policy.PrePuller;
import berth.model.policy.Region;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import berth.model.workload.PlatformRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A region's exclusive tolerations: what they are, who gets them, and which pools they open. */
public final class Gating {
  private final List<Subject> pullers = new ArrayList<>();
  private final List<SourcedSetting> extra = new ArrayList<>();
  private final List<PrePuller.Allowance> allowances = new ArrayList<>();
  private final List<Gate> gates;
  private final List<SourcedSetting> exclusive = new ArrayList<>();
  private final List<RegionPool> pools = new ArrayList<>();

  public Gating(Region region, List<Subject> subjects, List<Gate> gates, Diagnostics diagnostics) {
    this.gates = gates;
    for (Subject subject : subjects) {
      if (subject.platformRole().isPuller()) {
        pullers.add(subject);
      }
    }
    for (PrePuller block : region.prePullers()) {
      if (!pullers.isEmpty()) {
        extra.addAll(block.extraTolerations());
        allowances.addAll(block.alsoTolerated());
      }
    }
    exclusive.addAll(extra);
    for (Gate gate : gates) {
      exclusive.add(gate.toleration());
    }
    // A gate that was asked for and could not be made has its own error.
    boolean gatesMade = region.gate().isEmpty() || !gates.isEmpty() || pullers.isEmpty();
    for (Pool pool : region.pools()) {
      RegionPool worked = gate(pool);
      pools.add(worked);
      if (gatesMade && pool.gated()) {
        checkGated(worked, diagnostics);
      }
      if (gatesMade && !pullers.isEmpty()) {
        ListedTaints.check(worked, this, subjects, diagnostics);
        checkEffects(worked, diagnostics);
      }
    }
  }

  /**
   * Whether a gate can wait for this workload: it pulls on every node, for as long as it exists.
   */
  public static boolean canHoldGate(Subject subject) {
    return subject.platformRole() == PlatformRole.CONTINUOUS_PULLER
        || (subject.platformRole() == PlatformRole.OTHER_PULLER && subject.workload().isDaemon());
  }

  private RegionPool gate(Pool pool) {
    List<Taint> lasting = new ArrayList<>();
    List<Taint> gateTaints = new ArrayList<>();
    for (Taint taint : pool.nodes().taints()) {
      // People list the startup taint among a pool's taints, as their cloud's console does.
      if (isExclusive(taint)) {
        gateTaints.add(asDerived(taint));
      } else if ((!Taint.isKnownGate(taint.key()) && meantAs(taint).isEmpty())
          || pool.isLastingToKarpenter(taint)) {
        lasting.add(taint);
      }
    }
    for (Taint taint : pool.startupTaints()) {
      if (pool.provenance().lists(taint)
          && isExclusive(taint)
          && (pool.gated() || isSurelyGate(taint.key()))) {
        gateTaints.add(asDerived(taint));
      }
    }
    List<Taint> listed = List.copyOf(gateTaints);
    List<Subject> awaited = new ArrayList<>();
    for (Subject puller : pullers) {
      if (canHoldGate(puller) && (isAwaited(pool, puller) || holdsAny(puller, listed))) {
        awaited.add(puller);
      }
    }
    List<Taint> implied = new ArrayList<>();
    for (Gate gate : gates) {
      if (awaited.contains(gate.puller())) {
        implied.add(gate.taint());
      }
    }
    if (!awaited.isEmpty() && listed.isEmpty()) {
      for (SourcedSetting given : extra) {
        Taint taint = ((Toleration) given.setting()).taint();
        // Beside a sure gate, nothing is known to remove the others: no node should start with one.
        if (isSurelyGate(taint.key()) || !hasSureGate()) {
          implied.add(asDerived(taint));
        }
      }
    }
    for (Taint taint : implied) {
      if (!gateTaints.contains(taint)) {
        gateTaints.add(taint);
      }
    }
    return new RegionPool(pool, pool.impliedNodes().tainted(lasting), gateTaints, awaited);
  }

  /** nidhogg knows its taints by key, so a value that a cloud's console asks for is no matter. */
  private Taint asDerived(Taint taint) {
    for (Gate gate : gates) {
      if (gate.taint().toleration().tolerates(taint)) {
        return gate.taint();
      }
    }
    return taint;
  }

  /** The gate that this taint is meant to be, whatever its prefix and its effect. */
  Optional<Gate> meantAs(Taint taint) {
    for (Gate gate : gates) {
      String key = gate.taint().key();
      if (taint.key().endsWith(key.substring(key.indexOf('/')))) {
        return Optional.of(gate);
      }
    }
    return Optional.empty();
  }

  /** Whether an exclusive toleration's key is that of a taint that goes away. */
  public boolean isSurelyGate(String key) {
    return Taint.isKnownGate(key)
        || key.startsWith(Gate.AUTOSCALER_PREFIX + "/")
        || gates.stream().anyMatch(gate -> gate.taint().key().equals(key));
  }

  boolean hasSureGate() {
    for (SourcedSetting given : exclusive) {
      if (isSurelyGate(((Toleration) given.setting()).key())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAwaited(Pool pool, Subject puller) {
    return pool.gated() && (pool.waitsFor().isEmpty() || pool.waitsFor().contains(puller.app()));
  }

  /** Whether the taints include this puller's gate, or one that belongs to no puller alone. */
  private boolean holdsAny(Subject puller, List<Taint> taints) {
    for (Taint taint : taints) {
      List<Gate> owners = gates.stream().filter(gate -> gate.taint().equals(taint)).toList();
      if (owners.isEmpty() || owners.get(0).puller().equals(puller)) {
        return true;
      }
    }
    return false;
  }

  boolean isExclusive(Taint taint) {
    for (SourcedSetting given : exclusive) {
      if (((Toleration) given.setting()).tolerates(taint)) {
        return true;
      }
    }
    return false;
  }

  /** Another controller may set its taint only once, so that NoExecute evicts no one. */
  private static void checkEffects(RegionPool pool, Diagnostics diagnostics) {
    for (Taint taint : pool.gateTaints()) {
      if (!taint.keepsPodsOff()
          || (taint.effect().equals(Taint.NO_EXECUTE) && Gate.isNidhoggs(taint.key()))) {
        diagnostics.add(
            Diagnostic.of(
                    Code.INVALID_GATE,
                    pool.declared().position(),
                    Gate.harmOf(taint.effect()),
                    "Use NoSchedule, in the taint and in its toleration.")
                .note("pool " + pool.name() + " has the gate `" + taint + "`"));
      }
    }
  }

  private void checkGated(RegionPool pool, Diagnostics diagnostics) {
    Pool declared = pool.declared();
    List<String> apps =
        pullers.stream().filter(Gating::canHoldGate).map(Subject::app).distinct().toList();
    String start = "pool " + pool.name();
    if (declared.shared() && pool.awaited().isEmpty() && apps.isEmpty()) {
      return;
    }
    for (String app : declared.waitsFor()) {
      if (!apps.contains(app)
          && !apps.isEmpty()
          && (!declared.shared() || pool.awaited().isEmpty())) {
        String message = start + " waits for the app `" + app + "`, which has no continuous puller";
        diagnostics.add(
            Diagnostic.of(
                Code.INVALID_GATE,
                declared.position(),
                message,
                Suggestions.didYouMean(app, apps)));
      }
    }
    if (apps.isEmpty()) {
      diagnostics.add(
          Diagnostic.of(
              Code.GATE_NEVER_OPENS,
              declared.position(),
              start + " is gated, but the region has no continuous puller to open its nodes",
              "Enable JupyterHub's `prePuller.continuous`, name a DaemonSet under"
                  + " `prePuller.match`, or remove `gated`."));
    } else if (exclusive.isEmpty()) {
      diagnostics.add(
          Diagnostic.of(
              Code.INVALID_GATE,
              declared.position(),
              start + " is gated, but nothing says what the gate's taint is",
              "Add `prePuller: {gate: nidhogg}`, or the taint's toleration under"
                  + " `prePuller.extraTolerations`."));
    }
  }

  /** Its hub's gate, the other gates of the pools that it serves, and the extra tolerations. */
  public List<SourcedSetting> tolerationsFor(Subject subject) {
    if (!subject.platformRole().isPuller()) {
      return List.of();
    }
    List<SourcedSetting> given = new ArrayList<>(extra);
    for (Gate gate : gates) {
      boolean needed = sameInstall(gate.puller(), subject);
      for (RegionPool pool : pools) {
        needed |=
            pool.awaited().contains(gate.puller())
                && pool.awaited().stream().anyMatch(puller -> sameInstall(puller, subject));
      }
      if (needed) {
        given.add(gate.toleration());
      }
    }
    return given;
  }

  /** The exclusive tolerations whose taints this workload may not tolerate. */
  public List<SourcedSetting> forbiddenTo(Subject subject) {
    List<SourcedSetting> forbidden = new ArrayList<>();
    for (SourcedSetting given :
        subject.platformRole().isPuller() ? List.<SourcedSetting>of() : exclusive) {
      boolean allowed = false;
      for (PrePuller.Allowance allowance : allowances) {
        allowed |= allowance.covers(subject, ((Toleration) given.setting()).key());
      }
      if (!allowed) {
        forbidden.add(given);
      }
    }
    return forbidden;
  }

  public static boolean sameInstall(Subject one, Subject other) {
    return one.app().equals(other.app())
        && one.workload().release().equals(other.workload().release());
  }

  /** The tolerations that only pullers may hold. Empty in a region without pullers. */
  public List<SourcedSetting> exclusive() {
    return exclusive;
  }

  public List<Gate> gates() {
    return gates;
  }

  public List<Subject> pullers() {
    return pullers;
  }

  public List<RegionPool> pools() {
    return pools;
  }
}
