package berth.platform.nidhogg;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.patch.Edits;
import berth.platform.Gatekeeper;
import berth.platform.Roster;
import berth.policy.KubernetesShapes;
import berth.policy.Match.Subject;
import berth.policy.PrePuller;
import berth.resolve.Gate;
import berth.resolve.Gating;
import berth.resolve.Placed;
import berth.resolve.RegionPool;
import berth.scheduling.Taint;
import berth.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A region's {@code prePuller.gate}: one taint for each continuous puller, and nidhogg's config.
 */
final class NidhoggGate implements Gatekeeper {
  private static final String FILE = "nidhogg-config.yaml";

  /** What nidhogg's own manifests hold for the operator to replace. */
  private static final String SAMPLE_PREFIX = "required.node.taint.prefix.";

  private static final String SAMPLE_DAEMON_SET = "daemonset.being.observed";

  private final PrePuller.Gate request;
  private final Roster roster;
  private final Optional<Install> install;
  private final Node existing;
  private final String prefix;
  private final String effect;
  private final List<Gate> gates = new ArrayList<>();

  private NidhoggGate(PrePuller.Gate request, Roster roster, List<Subject> pullers) {
    this.request = request;
    this.roster = roster;
    List<Install> installs = Install.in(roster);
    if (installs.size() > 1) {
      refuse(
          "the region deploys nidhogg " + installs.size() + " times",
          "Keep one, or name the taint under `prePuller.extraTolerations` and configure them"
              + " yourself.");
    }
    install = installs.stream().findFirst();
    existing = install.map(Install::configuration).orElse(new Node.Missing(request.position()));
    prefix = request.prefix().isEmpty() ? prefixOfBase() : request.prefix();
    effect =
        request.effect().isEmpty()
            ? existing.get("taintEffect").textOr(Taint.NO_SCHEDULE)
            : request.effect();
    pullers.forEach(this::addGate);
  }

  static Optional<Gatekeeper> of(PrePuller.Gate request, Roster roster) {
    List<Subject> pullers = new ArrayList<>();
    boolean anyPuller = false;
    for (Subject subject : roster.subjects()) {
      anyPuller |= subject.duty().isPuller();
      if (Gating.canHoldGate(subject)) {
        pullers.add(subject);
      }
    }
    if (pullers.isEmpty() && !anyPuller) {
      return Optional.empty();
    }
    NidhoggGate gate = new NidhoggGate(request, roster, pullers);
    if (pullers.isEmpty()) {
      gate.refuse(
          "the gate has no continuous puller to wait for",
          "Enable JupyterHub's `prePuller.continuous`, or remove `gate`.");
    }
    return Optional.of(gate);
  }

  private String prefixOfBase() {
    String written = existing.get("taintNamePrefix").text();
    return written.isEmpty() || written.startsWith(SAMPLE_PREFIX)
        ? GateKeys.DEFAULT_PREFIX
        : written;
  }

  private void addGate(Subject puller) {
    WorkloadId id = puller.workload().id();
    String key = GateKeys.of(prefix, id);
    if (id.namespace().isEmpty()) {
      refuse(
          "the gate's key needs the namespace of " + puller + ", which nothing gives",
          "Set `namespace` on the app.");
    } else if (!KubernetesShapes.LABEL_KEY.accepts(key)) {
      refuse(
          "`" + key + "` is no valid taint key",
          "The part after the slash may have 63 characters: shorten the namespace or the puller's"
              + " name.");
    } else if (gates.stream().anyMatch(gate -> gate.taint().key().equals(key))) {
      refuse(
          "two pullers would share the gate `" + key + "`",
          "Deploy each hub to a namespace of its own.");
    } else {
      gates.add(new Gate(puller, new Taint(key, "", effect), request.giver(), request.position()));
    }
  }

  private void refuse(String message, String remedy) {
    roster.diagnostics().add(Diagnostic.of(Code.INVALID_GATE, request.position(), message, remedy));
  }

  @Override
  public List<Gate> gates() {
    return gates;
  }

  @Override
  public Map<String, Object> configure(
      Gating gating, List<Placed> placed, Function<String, Edits> editsOfApp) {
    List<Gate> used = new ArrayList<>(gates);
    used.removeIf(
        gate ->
            gating.pools().stream().noneMatch(pool -> pool.gateTaints().contains(gate.taint())));
    if (used.isEmpty()) {
      if (!request.shared() && !gates.isEmpty()) {
        roster
            .diagnostics()
            .add(
                Diagnostic.of(
                    Code.UNUSED_GATE,
                    request.position(),
                    "no pool is gated, so nidhogg gets no configuration",
                    "Declare the users' pool under `spec.pools`, with `gated: true`."));
      }
      return Map.of();
    }
    Map<String, Object> configuration = new TreeMap<>();
    Nodes.copyFields(existing, configuration);
    configuration.remove("nodeSelector");
    List<Object> daemonSets = otherDaemonSets(used, placed);
    GateSelector.of(used, gating.pools(), placed, !daemonSets.isEmpty(), this::refuse)
        // Of several entries, nidhogg heeds only the last.
        .ifPresent(selector -> configuration.put("nodeSelector", List.of(selector)));
    for (Gate gate : used) {
      WorkloadId id = gate.puller().workload().id();
      daemonSets.add(Nodes.map("name", id.name(), "namespace", id.namespace()));
    }
    configuration.put("daemonsets", daemonSets);
    configuration.put("taintNamePrefix", prefix);
    if (!effect.equals(Taint.NO_SCHEDULE) || configuration.containsKey("taintEffect")) {
      configuration.put("taintEffect", effect);
    }
    request
        .removalDelay()
        .ifPresent(seconds -> configuration.put("taintRemovalDelayInSeconds", seconds));
    if (install.isEmpty()) {
      return Map.of(FILE, configuration);
    }
    List<String> pools =
        gating.pools().stream().filter(RegionPool::isGated).map(RegionPool::name).toList();
    String reason = "the gate on " + String.join(", ", pools) + ", from " + request.giver();
    install.get().configure(configuration, reason, editsOfApp.apply(install.get().app().name()));
    return Map.of();
  }

  /** Those that the base's configuration watches, other than the pullers. */
  private List<Object> otherDaemonSets(List<Gate> used, List<Placed> placed) {
    List<Object> others = new ArrayList<>();
    for (Node entry : existing.get("daemonsets").items()) {
      WorkloadId id =
          new WorkloadId("DaemonSet", entry.get("namespace").text(), entry.get("name").text(), "");
      if (id.name().equals(SAMPLE_DAEMON_SET)
          || gates.stream().anyMatch(gate -> gate.taint().key().equals(GateKeys.of(prefix, id)))) {
        continue;
      }
      String watched =
          "nidhogg's base also watches the DaemonSet " + id.namespace() + "/" + id.name();
      if (!request.keepDaemonSets()) {
        refuse(
            watched + ", and its one selector would become that of the gated pools",
            "Remove it from the base, or set `gate.keepDaemonSets: true` to await it on the gated"
                + " pools only.");
      } else if (!prefix.equals(prefixOfBase())) {
        refuse(
            watched + ", whose taint another prefix would rename", "Leave out `taintNamePrefix`.");
      } else {
        Taint taint = new Taint(GateKeys.of(prefix, id), "", effect);
        used.forEach(gate -> MutualWait.check(gate, id, taint, placed, roster.diagnostics()));
      }
      others.add(Nodes.map("name", id.name(), "namespace", id.namespace()));
    }
    return others;
  }
}
