package berth.compile.platform.nidhogg;

import berth.compile.patch.Edits;
import berth.compile.platform.Gatekeeper;
import berth.compile.platform.RegionWorkloads;
import berth.compile.platform.nidhogg.NidhoggVersion.Feature;
import berth.compile.resolve.Gate;
import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.KubernetesShapes;
import berth.model.policy.Match.Subject;
import berth.model.policy.PrePuller;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A region's {@code prePuller.gate}: one taint for each continuous puller, and nidhogg's config.
 */
final class NidhoggGate implements Gatekeeper {
  private static final String FILE = "nidhogg-config.yaml";

  /** What nidhogg's own manifests hold for the operator to replace. */
  private static final String SAMPLE_DAEMON_SET = "daemonset.being.observed";

  private final PrePuller.Gate request;
  private final RegionWorkloads regionWorkloads;
  private final Optional<Install> install;
  private final Node existing;
  private final String prefix;
  private final List<Gate> gates = new ArrayList<>();

  private NidhoggGate(
      PrePuller.Gate request, RegionWorkloads regionWorkloads, List<Subject> pullers) {
    this.request = request;
    this.regionWorkloads = regionWorkloads;
    List<Install> installs = Install.in(regionWorkloads);
    if (installs.size() > 1) {
      refuse(
          "the region deploys nidhogg " + installs.size() + " times",
          "Keep one, or name the taint under `prePuller.extraTolerations` and configure them"
              + " yourself.");
    }
    install = installs.stream().findFirst();
    existing = install.map(Install::configuration).orElse(new Node.Missing(request.position()));
    prefix = request.prefix().isEmpty() ? prefixOfBase() : request.prefix();
    String effect =
        request.effect().isEmpty()
            ? install.map(Install::effect).orElse(Taint.NO_SCHEDULE)
            : request.effect();
    if (!effect.equals(Taint.NO_SCHEDULE)) {
      refuse(
          Gate.harmOf(effect) + (request.effect().isEmpty() ? ", as nidhogg's base has it" : ""),
          "Use `prePuller: {gate: {taintEffect: NoSchedule}}`.");
    }
    pullers.forEach(this::addGate);
  }

  static Optional<Gatekeeper> of(PrePuller.Gate request, RegionWorkloads regionWorkloads) {
    List<Subject> pullers = new ArrayList<>();
    boolean anyPuller = false;
    for (Subject subject : regionWorkloads.subjects()) {
      anyPuller |= subject.platformRole().isPuller();
      if (Gating.canHoldGate(subject)) {
        pullers.add(subject);
      }
    }
    if (pullers.isEmpty() && !anyPuller) {
      return Optional.empty();
    }
    NidhoggGate gate = new NidhoggGate(request, regionWorkloads, pullers);
    if (pullers.isEmpty()) {
      gate.refuse(
          "the gate has no continuous puller to wait for",
          "Enable JupyterHub's `prePuller.continuous`, or remove `gate`.");
    }
    return Optional.of(gate);
  }

  private String prefixOfBase() {
    return install.map(Install::prefix).orElse(GateKeys.DEFAULT_PREFIX);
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
      gates.add(
          new Gate(
              puller, new Taint(key, "", Taint.NO_SCHEDULE), request.origin(), request.position()));
    }
  }

  private void refuse(String message, String remedy) {
    regionWorkloads
        .diagnostics()
        .add(Diagnostic.of(Code.INVALID_GATE, request.position(), message, remedy));
  }

  @Override
  public List<Gate> gates() {
    return gates;
  }

  @Override
  public Map<String, Object> configure(
      Gating gating,
      List<Placed> placed,
      Function<Placed, List<Verdict>> judge,
      Function<String, Edits> editsOfApp) {
    List<Gate> used = new ArrayList<>(gates);
    used.removeIf(
        gate ->
            gating.pools().stream().noneMatch(pool -> pool.gateTaints().contains(gate.taint())));
    if (used.isEmpty()) {
      if (!request.shared() && !gates.isEmpty()) {
        regionWorkloads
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
    Map<WorkloadId, Taint> others = otherDaemonSets();
    if (request.keepDaemonSets() && !others.isEmpty()) {
      OtherDaemonSets.check(
          used, others, gating.pools(), placed, judge, regionWorkloads.diagnostics());
    }
    checkPrefix(gating, others);
    int errors = regionWorkloads.diagnostics().errorCount();
    Optional<String> selector =
        GateSelector.of(used, gating.pools(), placed, !others.isEmpty(), this::refuse);
    if (regionWorkloads.diagnostics().errorCount() == errors) {
      checkVersion(selector.isPresent());
    }
    // Of several entries, nidhogg heeds only the last.
    selector.ifPresent(one -> configuration.put("nodeSelector", List.of(one)));
    List<WorkloadId> watched = new ArrayList<>(others.keySet());
    used.forEach(gate -> watched.add(gate.puller().workload().id()));
    configuration.put(
        "daemonsets",
        watched.stream()
            .map(id -> Nodes.map("name", id.name(), "namespace", id.namespace()))
            .toList());
    configuration.put("taintNamePrefix", prefix);
    configuration.replace("taintEffect", Taint.NO_SCHEDULE);
    request
        .removalDelay()
        .ifPresent(seconds -> configuration.put("taintRemovalDelayInSeconds", seconds));
    // After an error no configuration is written, so there is nothing to deploy yet.
    if (!regionWorkloads.diagnostics().hasErrors()) {
      Nidhogg.checkRuns(
          regionWorkloads,
          request.position(),
          install.isPresent()
              ? "Give nidhogg at least one replica."
              : "Add nidhogg to `apps`, or deploy it yourself with the region's generated "
                  + FILE
                  + ".");
    }
    if (install.isEmpty()) {
      return Map.of(FILE, configuration);
    }
    List<String> pools =
        gating.pools().stream().filter(RegionPool::isGated).map(RegionPool::name).toList();
    String reason = "the gate on " + String.join(", ", pools) + ", from " + request.origin();
    install.get().configure(configuration, reason, editsOfApp.apply(install.get().app().name()));
    return Map.of();
  }

  private void checkPrefix(Gating gating, Map<WorkloadId, Taint> others) {
    Set<String> own = new HashSet<>();
    gates.forEach(gate -> own.add(gate.taint().key()));
    others.values().forEach(taint -> own.add(taint.key()));
    // Under the prefix that it has already, a toleration is for a taint that is long gone.
    List<Subject> witnesses =
        prefix.equals(prefixOfBase()) ? List.of() : regionWorkloads.subjects();
    StrippedTaints.under(prefix, own, gating, witnesses)
        .ifPresent(
            taint ->
                refuse(
                    "with the prefix `" + prefix + "`, nidhogg would remove " + taint,
                    StrippedTaints.remedy(prefix)));
  }

  private void checkVersion(boolean hasSelector) {
    NidhoggVersion version = install.map(Install::version).orElse(NidhoggVersion.UNKNOWN);
    List<Feature> needed = new ArrayList<>();
    needed.add(hasSelector ? Feature.SELECTOR : Feature.PULLERS_SELECTORS);
    if (!prefix.equals(GateKeys.DEFAULT_PREFIX)) {
      needed.add(Feature.PREFIX);
    }
    if (request.removalDelay().orElse(0) > 0) {
      needed.add(Feature.DELAY);
    }
    for (Feature feature : needed) {
      if (!version.has(feature)) {
        regionWorkloads.diagnostics().add(version.lacks(feature, request.position()));
      }
    }
  }

  /** Those that the base's configuration watches, other than the pullers, with their taints. */
  private Map<WorkloadId, Taint> otherDaemonSets() {
    Map<WorkloadId, Taint> others = new LinkedHashMap<>();
    for (Node entry : existing.get("daemonsets").items()) {
      WorkloadId id = GateKeys.daemonSet(entry);
      if (id.name().equals(SAMPLE_DAEMON_SET)
          || gates.stream().anyMatch(gate -> gate.taint().key().equals(GateKeys.of(prefix, id)))) {
        continue;
      }
      String watched =
          "nidhogg's base also watches the DaemonSet " + id.namespace() + "/" + id.name();
      if (!request.keepDaemonSets()) {
        refuse(
            watched + ", and its one selector would become that of the gated pools",
            "Remove it from the base, or await it on the gated pools only, with `prePuller: {gate:"
                + " {keepDaemonSets: true}}`.");
      } else if (!prefix.equals(prefixOfBase())) {
        refuse(
            watched + ", whose taint another prefix would rename",
            "Leave out `taintNamePrefix`. To change the prefix, do so in nidhogg's base, and in"
                + " that DaemonSet's tolerations and startup taint.");
      }
      others.put(id, new Taint(GateKeys.of(prefix, id), "", Taint.NO_SCHEDULE));
    }
    return others;
  }
}
